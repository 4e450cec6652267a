/** Masks and added columns: what they mean on every engine, and how Java applies them to rows. */
@NullMarked
package io.icelift.column;

import org.jspecify.annotations.NullMarked;
