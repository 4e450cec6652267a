package io.icelift.engine;

/**
 * The first rows that a load would write, made without writing anything.
 *
 * @param rows with the loaded columns, converted and masked as they would be stored
 * @param table answers as if the target would hold just these rows
 */
public record Rehearsal(Sample rows, Prospect table) {
  /** Whether a query would go through all of its source before it gave its first row. */
  public static boolean cutsSource(Rows rows) {
    return rows instanceof Rows.Query query
        && query.source() != null
        && (query.shape().combinesSourceRows() != null || query.shape().readsOtherTables());
  }
}
