package io.icelift.trino.source;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.jdbc.dialect.CatalogRow;
import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.jdbc.dialect.PostgresCatalog;
import io.icelift.jdbc.dialect.PostgresTransactions;
import io.icelift.jdbc.dialect.PostgresType;
import io.icelift.sql.SqlLexer;
import io.icelift.sql.SqlSyntax;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.TrinoTypes;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** PostgreSQL behind Trino's connector. */
final class Postgres extends Database {
  private static final Pattern SCHEMA_IN_URL = Pattern.compile(".*[?&]currentSchema=([^&,]+).*");

  // The connector hides the catalog's own types.
  private static final String COLUMNS =
      """
      SELECT nspname::text, relname::text, relkind::text, table_comment, row_count, bytes, written_elsewhere, constrained,
        attname::text, attnum::int AS place, attnotnull, type_name, column_comment, key_position, indexed,
        typname::text, type_schema, typtype::text, typdelim::text, modifier, arrays,
        current_setting('TimeZone') AS zone, current_setting('IntervalStyle') = 'postgres' AS usual_style
      FROM (%s) described""";

  private final @Nullable String defaultSchema;

  Postgres(Session session, Datasource datasource) {
    super(session, datasource.name());
    Matcher url = SCHEMA_IN_URL.matcher(datasource.jdbcUrl());
    this.defaultSchema = url.matches() ? url.group(1) : null;
  }

  @Override
  SqlSyntax syntax() {
    return SqlSyntax.STANDARD;
  }

  @Override
  List<RemoteTable> find(@Nullable String schema, String table) {
    String tables =
        "lower(relname) = lower(%s) AND %s"
            .formatted(
                syntax().quoteText(table),
                PostgresCatalog.inSchema(schema == null ? defaultSchema : schema));
    return tables(table, COLUMNS.formatted(PostgresCatalog.describing(tables)));
  }

  @Override
  String clock() {
    return PostgresTransactions.CLOCK;
  }

  @Override
  OpenWrites openTransactions(String table) {
    return ask(
            "look for open transactions in " + catalog(),
            PostgresTransactions.LOOK,
            PostgresTransactions::read)
        .get(0);
  }

  /** The driver would take the operator for a parameter. */
  @Override
  String escape(String condition) {
    return SqlLexer.tokens(condition, syntax()).stream()
        .map(token -> token.is("?") ? "??" : token.text())
        .collect(joining());
  }

  @Override
  RemoteTable.Row describe(ResultSet row) throws SQLException {
    CatalogRow described = PostgresCatalog.read(row);
    PostgresType type = PostgresCatalog.type(row, "@");
    String name = type.builtIn();
    String quoted = described.column().sql();
    boolean timed = Set.of("date", "timestamp", "timestamptz").contains(name);
    return new RemoteTable.Row(
        described,
        new RemoteTable.Column(
            described.column(),
            name.equals("interval") && !row.getBoolean("usual_style") ? null : carrier(type),
            text(type.arrays() == 0 ? name : ""),
            row.getString("typtype").equals("c") || name.matches("timestamptz|tstz\\w+"),
            timed
                ? "NOT isfinite(" + quoted + ")"
                : name.equals("numeric") ? quoted + " = 'NaN'" : null,
            timed ? quoted + " = '-infinity'" : null),
        row.getString("zone"));
  }

  private static Carrier carrier(PostgresType column) {
    ColumnMapping mapping = column.mapping();
    if (column.isGeometry()) {
      return Carrier.of(mapping.type(), mapping.sql());
    }
    return switch (column.arrays()) {
      case 0 -> single(mapping.type(), column.builtIn());
      case 1 -> list(single(mapping.type().asListType().elementType(), column.builtIn()));
      default -> text("");
    };
  }

  private static Carrier single(Type type, String name) {
    return switch (type.typeId()) {
      case BOOLEAN -> Carrier.of(type, "@::bool");
      case INTEGER -> Carrier.of(type, "@::int4");
      case LONG -> Carrier.of(type, "@::int8");
      case FLOAT -> Carrier.of(type, "@::float4");
      case DOUBLE -> Carrier.of(type, "@::float8");
      case DECIMAL ->
          name.equals("money")
              ? Carrier.of(type, "@::numeric::text")
              : Carrier.parsed(type, "@::text");
      case BINARY ->
          new Carrier(
              type,
              Carrier.around("encode(@, 'base64')"),
              Carrier.around("from_base64(replace(@, chr(10)))"),
              false);
      case DATE ->
          Carrier.checked(
              type,
              finite("@ - DATE '1970-01-01'"),
              "date_add('day', TRY_CAST(@ AS integer), DATE '1970-01-01')");
      case TIMESTAMP ->
          Carrier.micros(
              (Types.TimestampType) type,
              micros(TrinoTypes.isInstant(type) ? "(@ AT TIME ZONE 'UTC')" : "@"));
      default -> text(name);
    };
  }

  /** In two parts, as older servers compute an epoch in floating point. */
  private static String micros(String local) {
    return finite(
        "(%1$s::date - DATE '1970-01-01')::numeric * 86400000000 + round(extract(epoch FROM %1$s::time) * 1000000)::int8"
            .formatted(local));
  }

  private static String finite(String number) {
    return "CASE WHEN isfinite(@) THEN (" + number + ")::text ELSE @::text END";
  }

  /** What the server prints, which for some types is not what a cast gives. */
  private static Carrier text(String type) {
    return Carrier.of(
        Types.StringType.get(),
        Set.of("text", "varchar", "bpchar", "bytea", "bool").contains(type)
            ? "@::text"
            : "CASE WHEN num_nulls(@) = 0 THEN format('%s', @) END");
  }

  /** As a JSON array of its elements' texts. */
  private static Carrier list(Carrier element) {
    String texts = "TRY_CAST(TRY(json_parse(@)) AS array(varchar))";
    String value = element.receive().apply("e");
    return new Carrier(
        Types.ListType.ofOptional(0, element.type()),
        Carrier.around(
            """
            CASE WHEN array_ndims(@) > 1 OR array_lower(@, 1) <> 1 THEN 'no list' WHEN @ IS NOT NULL THEN \
            to_json(ARRAY(SELECT (%s)::text FROM (SELECT unnest(@) AS icelift_element) elements))::text END"""
                .formatted(element.send().apply("icelift_element"))),
        Carrier.around(
            "IF(none_match(%1$s, e -> e IS NOT NULL AND %2$s IS NULL), transform(%1$s, e -> %2$s))"
                .formatted(texts, value)),
        true);
  }
}
