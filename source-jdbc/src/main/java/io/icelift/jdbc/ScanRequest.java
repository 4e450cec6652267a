package io.icelift.jdbc;

import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * What to read from a table.
 *
 * @param columns in the order of the cells; none to count rows
 * @param window unbound, and applied exactly
 * @param hint unbound; the caller checks it again, so only its safe parts are applied
 * @param condition the user's, in the source's dialect
 * @param conditionAsFlag true to keep the rows that fail the condition, and to add a last Boolean
 *     cell, never null, that says whether it held
 */
public record ScanRequest(
    List<String> columns,
    Expression window,
    Expression hint,
    @Nullable String condition,
    boolean conditionAsFlag) {
  public ScanRequest {
    columns = List.copyOf(columns);
  }
}
