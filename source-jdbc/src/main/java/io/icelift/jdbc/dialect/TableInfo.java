package io.icelift.jdbc.dialect;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table or view as the catalog has it.
 *
 * @param name its schema, where there is one, and its name, as the database spells them
 * @param sql its quoted name
 * @param primaryKey empty unless it is unique over everything that a SELECT returns
 * @param size null for a view, or where the database keeps no estimate
 * @param writtenElsewhere whether its rows come from another server's transactions
 */
public record TableInfo(
    List<String> name,
    String sql,
    @Nullable String comment,
    List<ColumnInfo> columns,
    List<String> primaryKey,
    @Nullable Size size,
    boolean writtenElsewhere) {
  public TableInfo {
    name = List.copyOf(name);
    columns = List.copyOf(columns);
    primaryKey = List.copyOf(primaryKey);
  }

  /** Estimates, either of which may be stale or zero. */
  public record Size(long rows, long bytes) {}
}
