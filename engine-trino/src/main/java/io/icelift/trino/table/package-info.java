/** A lake table as Trino shows it: its state, its schema, its commits and its upkeep. */
@NullMarked
package io.icelift.trino.table;

import org.jspecify.annotations.NullMarked;
