package io.icelift.jdbc.dialect;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Outlines all tables of a schema. On MySQL and PostgreSQL that takes four queries, however many
 * they are.
 */
public final class Outlines {
  private Outlines() {}

  /** A column or an index of the table with this id. */
  record Part<T>(String table, T value) {}

  record Index(List<String> columns, boolean primary, boolean unique) {}

  /**
   * The tables and views of a schema.
   *
   * @param schema null for wherever the connection finds unqualified names
   * @param wanted others may be left without columns, where that saves queries
   */
  public static List<TableOutline> of(
      Dialect dialect, Queries queries, @Nullable String schema, Predicate<String> wanted)
      throws SQLException {
    if (dialect instanceof MySqlDialect mysql) {
      return MySqlOutlines.read(queries, schema, mysql.offset());
    }
    if (dialect instanceof PostgresDialect) {
      return PostgresOutlines.read(queries, schema);
    }
    Map<List<String>, TableOutline.Stamping> stamped =
        dialect instanceof H2Dialect ? stampedInH2(queries) : Map.of();
    Set<String> views = views(queries);
    List<TableOutline> tables = new ArrayList<>();
    for (Catalog.Entry entry : dialect.catalog().list(queries, schema)) {
      Optional<TableInfo> table =
          wanted.test(entry.table())
              ? dialect.catalog().describe(queries, entry.schema(), entry.table())
              : Optional.empty();
      boolean view = views.contains(entry.schema() + "." + entry.table());
      tables.add(
          table
              .map(
                  it ->
                      TableOutline.of(
                          entry,
                          it,
                          view,
                          column ->
                              stamped.getOrDefault(
                                  Arrays.asList(entry.schema(), entry.table(), column),
                                  TableOutline.Stamping.NONE)))
              .orElseGet(
                  () ->
                      new TableOutline(
                          entry.schema(), entry.table(), view, List.of(), List.of(), List.of())));
    }
    return tables;
  }

  static <T> Map<String, List<T>> byTable(List<Part<T>> parts) {
    return parts.stream().collect(groupingBy(Part::table, mapping(Part::value, toList())));
  }

  static boolean startsWith(List<Index> indexes, String column) {
    return indexes.stream().anyMatch(index -> index.columns().indexOf(column) == 0);
  }

  static TableOutline assemble(
      String schema,
      String name,
      boolean view,
      List<TableOutline.Column> columns,
      List<Index> indexes) {
    return new TableOutline(
        schema,
        name,
        view,
        columns,
        indexes.stream().filter(Index::primary).map(Index::columns).findFirst().orElse(List.of()),
        indexes.stream()
            .filter(index -> index.unique() && !index.primary())
            .map(Index::columns)
            .toList());
  }

  private static Set<String> views(Queries queries) throws SQLException {
    Set<String> views = new HashSet<>();
    try (ResultSet row =
        queries
            .connection()
            .getMetaData()
            .getTables(queries.connection().getCatalog(), null, "%", new String[] {"VIEW"})) {
      while (row.next()) {
        views.add(row.getString("TABLE_SCHEM") + "." + row.getString("TABLE_NAME"));
      }
    }
    return views;
  }

  private static Map<List<String>, TableOutline.Stamping> stampedInH2(Queries queries)
      throws SQLException {
    return queries
        .list(
            "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_DEFAULT FROM INFORMATION_SCHEMA.COLUMNS WHERE COLUMN_ON_UPDATE IS NOT NULL",
            row ->
                Map.entry(
                    List.of(row.getString(1), row.getString(2), row.getString(3)),
                    TableOutline.Stamping.of(row.getString(3), true, null, row.getString(4))))
        .stream()
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }
}
