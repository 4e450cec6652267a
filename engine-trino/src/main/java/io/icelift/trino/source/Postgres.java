package io.icelift.trino.source;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.sql.SqlLexer;
import io.icelift.sql.SqlSyntax;
import io.icelift.trino.sql.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** PostgreSQL behind Trino's connector. */
final class Postgres extends Database {
  private static final Pattern SCHEMA_IN_URL = Pattern.compile(".*[?&]currentSchema=([^&,]+).*");
  private static final String MICROS = "(extract(epoch FROM now()) * 1000000)::int8";
  private static final int MODIFIER_HEADER = 4;

  // "leaf" is the type of a single value, under any domains and arrays. The children of an
  // inheritance parent can repeat its key.
  private static final String COLUMNS =
      """
      SELECT nspname::text AS db, relname::text AS name, obj_description(c.oid, 'pg_class') AS remark, \
      current_setting('TimeZone') AS zone, current_setting('IntervalStyle') = 'postgres' AS usual_style, attname::text AS col, attnum::int AS place, \
      col_description(c.oid, attnum) AS col_remark, attnotnull, \
      relkind = 'p' OR (relkind = 'r' AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid)) AS constrained, \
      (SELECT array_position(conkey, attnum) FROM pg_constraint WHERE conrelid = c.oid AND contype = 'p') AS key_place, \
      leaf.* FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace \
      JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped, \
      LATERAL (WITH RECURSIVE step(id, modifier, arrays) AS (VALUES (atttypid, atttypmod, 0) UNION ALL \
      SELECT CASE WHEN typtype = 'd' THEN typbasetype ELSE typelem END, \
      CASE WHEN typtype = 'd' THEN typtypmod ELSE modifier END, arrays + (typtype <> 'd')::int \
      FROM step JOIN pg_type t ON t.oid = id WHERE typtype = 'd' OR typinput = 'array_in'::regproc) \
      SELECT typname::text AS type, typnamespace::regnamespace::text AS type_schema, typtype = 'c' AS composite, modifier, arrays \
      FROM step JOIN pg_type t ON t.oid = id WHERE typtype <> 'd' AND typinput <> 'array_in'::regproc) leaf \
      WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND lower(relname) = lower(%s) AND %s""";

  // A prepared transaction does not tell when it began, so it holds the watermark where it is.
  private static final String TRANSACTIONS =
      """
      SELECT %s AS clock, CASE WHEN EXISTS (SELECT FROM pg_prepared_xacts WHERE database = current_database()) \
      THEN 0 ELSE (extract(epoch FROM min(xact_start)) * 1000000)::int8 END AS began, \
      pg_is_in_recovery() OR NOT pg_has_role('pg_read_all_stats', 'USAGE') \
      OR coalesce(bool_or(state = 'disabled'), false) OR EXISTS (SELECT FROM pg_class WHERE oid = to_regclass(%s) \
      AND (relkind = 'f' OR oid IN (SELECT srrelid FROM pg_subscription_rel))) AS hidden \
      FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() \
      AND backend_type = 'client backend'""";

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
    String named = schema == null ? defaultSchema : schema;
    String within =
        named == null
            ? "pg_table_is_visible(c.oid) AND nspname <> 'pg_catalog'"
            : "lower(nspname) = lower(" + syntax().quoteText(named) + ")";
    return tables(table, COLUMNS.formatted(syntax().quoteText(table), within));
  }

  @Override
  String clock() {
    return MICROS
        + " AS clock, extract(epoch FROM (now() AT TIME ZONE current_setting('log_timezone')) - (now() AT TIME ZONE 'UTC'))::int8 AS ahead";
  }

  @Override
  Look openTransactions(String table) {
    return ask(
            "look for open transactions in " + catalog(),
            TRANSACTIONS.formatted(MICROS, syntax().quoteText(table)),
            row -> {
              long clock = row.getLong("clock");
              long age =
                  row.getObject("began") == null ? 0 : Math.max(1, clock - row.getLong("began"));
              return new Look(
                  instant(clock),
                  row.getBoolean("hidden") ? null : Duration.of(age, ChronoUnit.MICROS));
            })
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
  RemoteTable describe(ResultSet row) throws SQLException {
    String name = row.getString("col");
    String typeSchema = row.getString("type_schema");
    String type = typeSchema.equals("pg_catalog") ? row.getString("type") : "";
    int arrays = row.getInt("arrays");
    boolean constrained = row.getBoolean("constrained");
    Carrier text = text(arrays == 0 ? type : "");
    Carrier single =
        Set.of("geometry", "geography").contains(row.getString("type")) && arrays == 0
            ? Carrier.of(Types.BinaryType.get(), typeSchema + ".ST_AsBinary(@)")
            : single(type, row.getInt("modifier"));
    Carrier value = arrays == 0 ? single : arrays == 1 ? list(single) : text;
    String quoted = syntax().quoteName(name);
    boolean timed = Set.of("date", "timestamp", "timestamptz").contains(type);
    boolean textShowsZone = row.getBoolean("composite") || type.matches("timestamptz|tstz\\w+");
    RemoteTable.Column column =
        new RemoteTable.Column(
            name,
            row.getString("type"),
            row.getBoolean("attnotnull") && constrained,
            row.getString("col_remark"),
            constrained ? row.getInt("key_place") : 0,
            type.equals("interval") && !row.getBoolean("usual_style") ? null : value,
            text,
            textShowsZone,
            timed
                ? "NOT isfinite(" + quoted + ")"
                : type.equals("numeric") ? quoted + " = 'NaN'" : null,
            timed ? quoted + " = '-infinity'" : null);
    return new RemoteTable(
        List.of(row.getString("db"), row.getString("name")),
        row.getString("remark"),
        List.of(column),
        row.getString("zone"));
  }

  private static Carrier single(String type, int modifier) {
    return switch (type) {
      case "bool" -> Carrier.of(Types.BooleanType.get(), "@::bool");
      case "int2", "int4" -> Carrier.of(Types.IntegerType.get(), "@::int4");
      case "int8", "oid" -> Carrier.of(Types.LongType.get(), "@::int8");
      case "float4" -> Carrier.of(Types.FloatType.get(), "@::float4");
      case "float8" -> Carrier.of(Types.DoubleType.get(), "@::float8");
      case "numeric" ->
          numeric(modifier).map(decimal -> Carrier.parsed(decimal, "@::text")).orElse(text(type));
      case "money" -> Carrier.of(Types.DecimalType.of(22, 3), "@::numeric::text");
      case "bytea" ->
          new Carrier(
              Types.BinaryType.get(),
              Carrier.around("encode(@, 'base64')"),
              Carrier.around("from_base64(replace(@, chr(10)))"),
              false);
      case "date" ->
          Carrier.checked(
              Types.DateType.get(),
              finite("@ - DATE '1970-01-01'"),
              "date_add('day', TRY_CAST(@ AS integer), DATE '1970-01-01')");
      case "timestamp" -> Carrier.micros(Types.TimestampType.withoutZone(), micros("@"));
      case "timestamptz" ->
          Carrier.micros(Types.TimestampType.withZone(), micros("(@ AT TIME ZONE 'UTC')"));
      default -> text(type);
    };
  }

  /** Empty if it has no bounds, or too many digits. */
  private static Optional<Type> numeric(int modifier) {
    int packed = modifier - MODIFIER_HEADER;
    int precision = packed >> 16;
    // Eleven bits with a sign.
    int scale = ((packed & 0x7ff) ^ 0x400) - 0x400;
    return packed < 0
        ? Optional.empty()
        : Carrier.decimal(Math.max(precision - Math.min(scale, 0), scale), Math.max(scale, 0));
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
