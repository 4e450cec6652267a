/** Talking to Trino: its connection, its types, and reading and writing its SQL. */
@NullMarked
package io.icelift.trino.sql;

import org.jspecify.annotations.NullMarked;
