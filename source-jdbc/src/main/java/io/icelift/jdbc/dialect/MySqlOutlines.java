package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Outlines the tables of a MySQL database. Joined in Java: the server joins its catalog views
 * slowly.
 */
final class MySqlOutlines {
  private record IndexColumn(String index, @Nullable String column, boolean unique) {}

  private MySqlOutlines() {}

  static List<TableOutline> read(Queries queries, @Nullable String schema, ZoneOffset offset)
      throws SQLException {
    String database = MySqlCatalog.schemaSql(schema);
    Map<String, List<Outlines.Index>> indexes = indexes(queries, database);
    Map<String, List<String>> triggers =
        Outlines.byTable(
            queries.list(
                """
            SELECT event_object_table, action_statement FROM information_schema.triggers
            WHERE event_object_schema = %s AND event_manipulation = 'UPDATE' AND action_timing = 'BEFORE'"""
                    .formatted(database),
                row -> new Outlines.Part<>(row.getString(1), row.getString(2))));
    Map<String, List<TableOutline.Column>> columns =
        Outlines.byTable(
            queries.list(
                """
            SELECT table_name, column_name, data_type, column_type, is_nullable, numeric_precision,
              numeric_scale, character_set_name, extra, column_default
            FROM information_schema.columns WHERE table_schema = %s ORDER BY ordinal_position"""
                    .formatted(database),
                row -> {
                  String table = row.getString("table_name");
                  return new Outlines.Part<>(
                      table,
                      column(
                          row,
                          offset,
                          indexes.getOrDefault(table, List.of()),
                          triggers.get(table)));
                }));
    return queries.list(
        "SELECT table_schema, table_name, table_type, engine FROM information_schema.tables WHERE table_schema = "
            + database,
        row -> {
          String table = row.getString(2);
          // A MERGE table's keys are unique only within each of its parts.
          boolean keyed = !"MRG_MYISAM".equalsIgnoreCase(row.getString(4));
          return Outlines.assemble(
              row.getString(1),
              table,
              row.getString(3).endsWith("VIEW"),
              columns.getOrDefault(table, List.of()),
              keyed ? indexes.getOrDefault(table, List.of()) : List.of());
        });
  }

  private static TableOutline.Column column(
      ResultSet row,
      ZoneOffset offset,
      List<Outlines.Index> indexes,
      @Nullable List<String> triggers)
      throws SQLException {
    String name = row.getString("column_name");
    MySqlType type = MySqlCatalog.type(row, name);
    ColumnMapping mapping = type.mapping(offset);
    return new TableOutline.Column(
        name,
        type.name(),
        mapping == null ? null : mapping.type(),
        row.getString("is_nullable").equals("NO"),
        Outlines.startsWith(indexes, name),
        TableOutline.Stamping.of(
            name,
            requireNonNullElse(row.getString("extra"), "")
                .toLowerCase(Locale.ROOT)
                .contains("on update"),
            triggers == null ? null : String.join(";\n", triggers),
            row.getString("column_default")));
  }

  private static Map<String, List<Outlines.Index>> indexes(Queries queries, String database)
      throws SQLException {
    Map<String, List<Outlines.Index>> indexes = new HashMap<>();
    Outlines.byTable(
            queries.list(
                """
            SELECT table_name, index_name, column_name, non_unique FROM information_schema.statistics
            WHERE table_schema = %s ORDER BY seq_in_index"""
                    .formatted(database),
                row ->
                    new Outlines.Part<>(
                        row.getString(1),
                        new IndexColumn(row.getString(2), row.getString(3), row.getInt(4) == 0))))
        .forEach(
            (table, parts) ->
                indexes.put(
                    table,
                    parts.stream()
                        .collect(groupingBy(IndexColumn::index, TreeMap::new, toList()))
                        .values()
                        .stream()
                        .map(MySqlOutlines::index)
                        .toList()));
    return indexes;
  }

  /** A part that is an expression has no column. */
  private static Outlines.Index index(List<IndexColumn> parts) {
    List<String> columns =
        parts.stream().map(part -> requireNonNullElse(part.column(), "")).toList();
    return new Outlines.Index(
        columns,
        parts.get(0).index().equals("PRIMARY"),
        parts.get(0).unique() && !columns.contains(""));
  }
}
