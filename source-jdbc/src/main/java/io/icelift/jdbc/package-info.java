/**
 * Reads database tables: describes them, sees how far they have got, and streams them in splits.
 */
@NullMarked
package io.icelift.jdbc;

import org.jspecify.annotations.NullMarked;
