package io.icelift.jdbc.dialect;

import io.icelift.sql.SqlSyntax;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes a PostgreSQL table in one query. */
public final class PostgresCatalog implements Catalog {
  static final String READABLE = "relkind IN ('r', 'p', 'v', 'm', 'f')";

  // Constraints hold only for a plain or partitioned table: the children of an inheritance parent
  // can repeat its key. "base" follows domains and arrays down to the type of a single value.
  private static final String DESCRIBE =
      """
      WITH RECURSIVE rel AS (
        SELECT c.oid, nspname, relname, relkind, obj_description(c.oid, 'pg_class') AS table_comment,
          relkind = 'p' OR (relkind = 'r' AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)) AS constrained,
          relkind = 'f' OR EXISTS (SELECT FROM pg_subscription_rel WHERE srrelid = c.oid) AS written_elsewhere
        FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE %s AND %s),
      family(oid) AS (SELECT oid FROM rel UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid),
      size AS MATERIALIZED (
        SELECT sum(greatest(reltuples, 0))::bigint AS row_count, sum(pg_table_size(oid))::bigint AS bytes
        FROM pg_class WHERE oid = ANY (ARRAY(SELECT oid FROM family)) AND relkind <> 'p')
      SELECT rel.*, size.*, attnum, attname, attnotnull, format_type(atttypid, atttypmod) AS type_name,
        col_description(attrelid, attnum) AS column_comment, base.*,
        (SELECT array_position(conkey, attnum) FROM pg_constraint WHERE conrelid = attrelid AND contype = 'p') AS key_position,
        EXISTS (SELECT FROM pg_index WHERE indrelid = attrelid AND indkey[0] = attnum) AS indexed
      FROM rel CROSS JOIN size JOIN pg_attribute ON attrelid = rel.oid AND attnum > 0 AND NOT attisdropped
      CROSS JOIN LATERAL (
        WITH RECURSIVE chain(type, modifier, arrays, depth) AS (
          SELECT atttypid, atttypmod, 0, 0
          UNION ALL
          SELECT CASE typtype WHEN 'd' THEN typbasetype ELSE typelem END,
            CASE typtype WHEN 'd' THEN typtypmod ELSE modifier END, arrays + (typtype <> 'd')::int, depth + 1
          FROM chain, LATERAL (SELECT * FROM pg_type WHERE oid = type LIMIT 1) t
          WHERE typtype = 'd' OR typinput = 'array_in'::regproc)
        SELECT typname, typnamespace::regnamespace::text AS type_schema, typtype, typdelim, modifier, arrays
        FROM (SELECT * FROM chain ORDER BY depth DESC LIMIT 1) deepest JOIN pg_type ON oid = type) base
      ORDER BY attnum
      """;

  @Override
  public Optional<TableInfo> describe(Queries queries, @Nullable String schema, String table)
      throws SQLException {
    String name =
        SqlSyntax.STANDARD.quoteName(schema == null ? List.of(table) : List.of(schema, table));
    return CatalogRow.assemble(
        queries.list(
            describing("c.oid = to_regclass(" + SqlSyntax.STANDARD.quoteText(name) + ")"),
            PostgresCatalog::read));
  }

  @Override
  public List<Entry> list(Queries queries, @Nullable String schema) throws SQLException {
    return queries.list(
        "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE "
            + READABLE
            + " AND "
            + inSchema(schema),
        row -> new Entry(row.getString(1), row.getString(2)));
  }

  /** The query of the columns of the tables that meet a condition like {@link #inSchema}. */
  public static String describing(String tables) {
    return DESCRIBE.formatted(tables, READABLE);
  }

  /** Takes a row of {@link #describing}. */
  public static CatalogRow read(ResultSet row) throws SQLException {
    return new CatalogRow(
        table(row), column(row), row.getBoolean("constrained") ? row.getInt("key_position") : 0);
  }

  /** Takes a row of {@link #describing}. */
  public static PostgresType type(ResultSet row, String column) throws SQLException {
    return new PostgresType(
        column,
        row.getString("type_schema"),
        row.getString("typname"),
        row.getInt("modifier"),
        row.getInt("arrays"),
        row.getString("typdelim").charAt(0),
        row.getString("typtype").equals("e"));
  }

  /** A condition on pg_class c and its pg_namespace. */
  public static String inSchema(@Nullable String schema) {
    return schema == null
        ? "pg_table_is_visible(c.oid) AND nspname <> 'pg_catalog'"
        : "lower(nspname) = lower(" + SqlSyntax.STANDARD.quoteText(schema) + ")";
  }

  private static TableInfo table(ResultSet row) throws SQLException {
    List<String> name = List.of(row.getString("nspname"), row.getString("relname"));
    boolean stored = !Set.of("v", "f").contains(row.getString("relkind"));
    return new TableInfo(
        name,
        SqlSyntax.STANDARD.quoteName(name),
        row.getString("table_comment"),
        List.of(),
        List.of(),
        stored ? new TableInfo.Size(row.getLong("row_count"), row.getLong("bytes")) : null,
        row.getBoolean("written_elsewhere"));
  }

  private static ColumnInfo column(ResultSet row) throws SQLException {
    String name = row.getString("attname");
    PostgresType type = type(row, SqlSyntax.STANDARD.quoteName(name));
    return new ColumnInfo(
        name,
        type.column(),
        row.getString("type_name"),
        row.getBoolean("attnotnull") && row.getBoolean("constrained"),
        row.getBoolean("indexed"),
        row.getString("column_comment"),
        type.mapping(),
        type.asText(),
        type.keyLiteral());
  }
}
