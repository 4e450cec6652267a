package io.icelift.jdbc.dialect;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Outlines the tables of a PostgreSQL schema. Partitions are left out: their parent has their rows.
 */
final class PostgresOutlines {
  // The children of an inheritance parent can repeat its keys.
  private static final String TABLES =
      """
      WITH rel AS MATERIALIZED (
        SELECT c.oid, nspname, relname, relkind IN ('v', 'm') AS is_view,
          relkind = 'p' OR NOT relhassubclass AS constrained
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE %s AND NOT relispartition AND %s)
      """;

  private static final String INDEXES =
      """
      SELECT rel.oid, indisprimary AND constrained,
        indisunique AND constrained AND indpred IS NULL AND indexprs IS NULL,
        ARRAY(SELECT coalesce((SELECT attname::text FROM pg_attribute WHERE attrelid = indrelid AND attnum = indkey[n]), '')
          FROM generate_series(0, indnkeyatts - 1) n ORDER BY n)
      FROM rel JOIN pg_index ON indrelid = rel.oid WHERE indisvalid ORDER BY indexrelid""";

  // 19: for each row, before, update. moddatetime is written in C, and takes its column as an
  // argument.
  private static final String TRIGGERS =
      """
      SELECT rel.oid, CASE proname
        WHEN 'moddatetime' THEN 'BEGIN NEW.' || split_part(encode(tgargs, 'escape'), E'\\\\000', 1) || ' ='
        ELSE prosrc END
      FROM rel JOIN pg_trigger ON tgrelid = rel.oid JOIN pg_proc p ON p.oid = tgfoid
      WHERE tgtype & 19 = 19 AND tgenabled IN ('O', 'A') AND tgattr = ''""";

  // Every type has a mapping. Only times matter here, so a domain is followed one step.
  private static final String COLUMNS =
      """
      SELECT rel.oid, attname, format_type(atttypid, atttypmod), attnotnull AND constrained,
        pg_get_expr(adbin, adrelid), b.typname, b.typnamespace::regnamespace::text
      FROM rel JOIN pg_attribute ON attrelid = rel.oid AND attnum > 0 AND NOT attisdropped
      JOIN pg_type t ON t.oid = atttypid
      JOIN pg_type b ON b.oid = CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.oid END
      LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
      WHERE has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum""";

  private PostgresOutlines() {}

  static List<TableOutline> read(Queries queries, @Nullable String schema) throws SQLException {
    String tables = TABLES.formatted(PostgresCatalog.READABLE, PostgresCatalog.inSchema(schema));
    Map<String, List<Outlines.Index>> indexes =
        Outlines.byTable(
            queries.list(
                tables + INDEXES,
                row ->
                    new Outlines.Part<>(
                        row.getString(1),
                        new Outlines.Index(
                            List.of((String[]) row.getArray(4).getArray()),
                            row.getBoolean(2),
                            row.getBoolean(3)))));
    Map<String, List<String>> triggers =
        Outlines.byTable(
            queries.list(
                tables + TRIGGERS, row -> new Outlines.Part<>(row.getString(1), row.getString(2))));
    Map<String, List<TableOutline.Column>> columns =
        Outlines.byTable(
            queries.list(
                tables + COLUMNS,
                row -> {
                  String table = row.getString(1);
                  return new Outlines.Part<>(
                      table,
                      column(row, indexes.getOrDefault(table, List.of()), triggers.get(table)));
                }));
    return queries.list(
        tables + "SELECT oid, nspname, relname, is_view FROM rel",
        row ->
            Outlines.assemble(
                row.getString(2),
                row.getString(3),
                row.getBoolean(4),
                columns.getOrDefault(row.getString(1), List.of()),
                indexes.getOrDefault(row.getString(1), List.of())));
  }

  private static TableOutline.Column column(
      ResultSet row, List<Outlines.Index> indexes, @Nullable List<String> triggers)
      throws SQLException {
    String name = row.getString(2);
    return new TableOutline.Column(
        name,
        row.getString(3),
        new PostgresType(name, row.getString(7), row.getString(6), -1, 0, ',', false)
            .mapping()
            .type(),
        row.getBoolean(4),
        Outlines.startsWith(indexes, name),
        TableOutline.Stamping.of(
            name, false, triggers == null ? null : String.join(";\n", triggers), row.getString(5)));
  }
}
