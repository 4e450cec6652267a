/** Failures that are reported to users, and what must never show in them. */
@NullMarked
package io.icelift.error;

import org.jspecify.annotations.NullMarked;
