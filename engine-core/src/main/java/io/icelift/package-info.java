/**
 * What a processor is written against: the extension point, its session and a sub-task's config.
 */
@NullMarked
package io.icelift;

import org.jspecify.annotations.NullMarked;
