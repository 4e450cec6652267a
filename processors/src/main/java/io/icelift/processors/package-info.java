/** The built-in processors. */
@NullMarked
package io.icelift.processors;

import org.jspecify.annotations.NullMarked;
