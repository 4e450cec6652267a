package io.icelift.engine;

import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What the engine found out about a query without running it.
 *
 * @param passedThrough for each output column that is a column of the source unchanged, that
 *     column's name in the source
 * @param combinesSourceRows what merges or picks among source rows, such as "an aggregate"; null
 *     when every source row is treated on its own
 * @param leavesRowsOut whether it has a filter or join, which can drop a source row
 * @param readsOtherTables whether rows also depend on tables that are not windowed
 * @param repeatable false if it calls the clock or a random function
 */
public record QueryShape(
    Schema schema,
    Map<String, String> passedThrough,
    @Nullable String combinesSourceRows,
    boolean leavesRowsOut,
    boolean readsOtherTables,
    boolean repeatable) {
  public QueryShape {
    passedThrough = Map.copyOf(passedThrough);
  }
}
