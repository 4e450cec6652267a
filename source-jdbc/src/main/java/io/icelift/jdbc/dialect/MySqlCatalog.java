package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;

import io.icelift.sql.SqlSyntax;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Describes a MySQL table in one query. Unlike {@code SELECT *}, it shows invisible columns. */
public record MySqlCatalog(ZoneOffset offset) implements Catalog {
  // Each part names the table, and LIMIT keeps it apart, so that no server opens every table.
  private static final String DESCRIBE =
      """
      SELECT c.column_name, c.data_type, c.column_type, c.is_nullable, c.column_comment,
        c.numeric_precision, c.numeric_scale, c.character_set_name, c.column_key, c.ordinal_position,
        k.seq_in_index, k.sub_part, t.*
      FROM information_schema.columns c
      CROSS JOIN (SELECT table_schema, table_name, table_type, engine, table_comment, table_rows, data_length
        FROM information_schema.tables WHERE table_schema = %1$s AND table_name = %2$s LIMIT 1) t
      LEFT JOIN (SELECT column_name, seq_in_index, sub_part FROM information_schema.statistics
        WHERE table_schema = %1$s AND table_name = %2$s AND index_name = 'PRIMARY' LIMIT 64) k
        ON CAST(k.column_name AS BINARY) = CAST(c.column_name AS BINARY)
      WHERE c.table_schema = %1$s AND c.table_name = %2$s
      ORDER BY c.ordinal_position
      """;

  @Override
  public Optional<TableInfo> describe(Queries queries, @Nullable String schema, String table)
      throws SQLException {

    return CatalogRow.assemble(queries.list(describing(schema, table), this::read));
  }

  @Override
  public List<Entry> list(Queries queries, @Nullable String schema) throws SQLException {
    String inSchema =
        schema == null
            ? "table_schema = DATABASE()"
            : "LOWER(table_schema) = LOWER(" + schemaSql(schema) + ")";
    return queries.list(
        "SELECT table_schema, table_name FROM information_schema.tables WHERE " + inSchema,
        row -> new Entry(row.getString(1), row.getString(2)));
  }

  /** The query of a table's columns. */
  public static String describing(@Nullable String schema, String table) {
    return DESCRIBE.formatted(schemaSql(schema), SqlSyntax.MYSQL.quoteText(table));
  }

  /** Takes a row of {@link #describing}. */
  public CatalogRow read(ResultSet row) throws SQLException {
    return new CatalogRow(table(row), column(row), keyPosition(row));
  }

  static String schemaSql(@Nullable String schema) {
    return schema == null ? "DATABASE()" : SqlSyntax.MYSQL.quoteText(schema);
  }

  private static TableInfo table(ResultSet row) throws SQLException {
    List<String> name = List.of(row.getString("table_schema"), row.getString("table_name"));
    boolean view = isView(row);
    return new TableInfo(
        name,
        SqlSyntax.MYSQL.quoteName(name),
        view ? null : CatalogRow.comment(row.getString("table_comment")),
        List.of(),
        List.of(),
        view ? null : new TableInfo.Size(row.getLong("table_rows"), row.getLong("data_length")),
        "FEDERATED".equalsIgnoreCase(row.getString("engine")));
  }

  /** From a row of information_schema.columns. */
  public static MySqlType type(ResultSet row, String column) throws SQLException {
    return new MySqlType(
        column,
        row.getString("data_type").toLowerCase(Locale.ROOT),
        row.getString("column_type").contains("unsigned"),
        row.getInt("numeric_precision"),
        row.getInt("numeric_scale"),
        row.getString("character_set_name"));
  }

  private ColumnInfo column(ResultSet row) throws SQLException {
    String name = row.getString("column_name");
    MySqlType type = type(row, SqlSyntax.MYSQL.quoteName(name));
    return new ColumnInfo(
        name,
        type.column(),
        type.name(),
        // What a view says of its columns is a guess.
        row.getString("is_nullable").equals("NO") && !isView(row),
        row.getInt("seq_in_index") == 1
            || Set.of("MUL", "UNI").contains(requireNonNullElse(row.getString("column_key"), "")),
        CatalogRow.comment(row.getString("column_comment")),
        type.mapping(offset),
        type.asText(),
        // An index on a prefix cannot give the column's order.
        row.getInt("sub_part") > 0 ? null : type.keyLiteral());
  }

  /** A MERGE table's key is unique only within each of its parts. */
  private static int keyPosition(ResultSet row) throws SQLException {
    return "MRG_MYISAM".equalsIgnoreCase(row.getString("engine")) ? 0 : row.getInt("seq_in_index");
  }

  private static boolean isView(ResultSet row) throws SQLException {
    return row.getString("table_type").endsWith("VIEW");
  }
}
