package io.icelift.lineage;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a table or column is made from, and what is made from it, nearest first.
 *
 * @param column null for the table as a whole
 */
public record LineageGraph(
    String table, @Nullable String column, List<Link> upstream, List<Link> downstream) {
  public LineageGraph {
    upstream = List.copyOf(upstream);
    downstream = List.copyOf(downstream);
  }

  /**
   * One step. Between tables it has no columns.
   *
   * @param depth how many steps away from the graph's subject it ends, from 1
   * @param sourceTable null for a column that is added
   * @param targetColumn null where the source column decides on whole rows
   * @param how null between tables, and where the engine does not tell columns
   */
  public record Link(
      int depth,
      @Nullable String sourceTable,
      @Nullable String sourceColumn,
      String targetTable,
      @Nullable String targetColumn,
      @Nullable Derivation how,
      String mainCode,
      String subCode) {}
}
