package io.icelift.trino.source;

import io.icelift.config.Cells;
import io.icelift.config.Datasource;
import io.icelift.load.Columns;
import io.icelift.sql.SqlSyntax;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Session;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** MySQL behind Trino's connector. */
final class MySql extends Database {
  private static final Pattern DATABASE_IN_URL =
      Pattern.compile("jdbc:\\w+:[^/]*//[^/]*/([^?]+).*");
  private static final String MICROS = "CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED)";
  private static final int LOOKS = 4;

  /** The server renews its list of transactions only once nobody has read it for 100 ms. */
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(120);

  private static final String COLUMNS =
      """
      SELECT c.table_schema AS db, c.table_name AS name, t.table_comment AS remark, \
      t.table_type LIKE '%%VIEW' AS is_view, @@session.time_zone AS zone, c.column_name AS col, \
      CONVERT(c.data_type USING utf8mb4) AS type, c.column_type LIKE '%%unsigned%%' AS is_unsigned, \
      CAST(c.numeric_precision AS SIGNED) AS digits, CAST(c.numeric_scale AS SIGNED) AS scale, \
      c.character_set_name AS charset, c.is_nullable = 'NO' AS not_null, \
      CONVERT(c.column_comment USING utf8mb4) AS col_remark, CAST(c.ordinal_position AS SIGNED) AS place, \
      (SELECT CAST(MAX(k.seq_in_index) AS SIGNED) FROM information_schema.statistics k \
      WHERE k.table_schema = c.table_schema AND k.table_name = c.table_name AND k.index_name = 'PRIMARY' \
      AND k.column_name = c.column_name AND t.engine <> 'MRG_MYISAM') AS key_place \
      FROM information_schema.tables t JOIN information_schema.columns c \
      ON c.table_schema = t.table_schema AND c.table_name = t.table_name \
      WHERE LOWER(t.table_name) = LOWER(%s) AND %s""";

  // Reading the table gives this statement a transaction, and finding that in the list shows that
  // the list is fresh. trx_started is in the zone of the server's operating system, in which an
  // hour may have come twice. A statement that waits for a table lock has no transaction yet.
  private static final String TRANSACTIONS =
      """
      SELECT %1$s AS clock, (SELECT 1 FROM %2$s LIMIT 1) AS touched, \
      (SELECT CAST(MAX(time) AS SIGNED) FROM information_schema.processlist WHERE id <> CONNECTION_ID() \
      AND UPPER(LEFT(LTRIM(info), 3)) NOT IN ('SEL', 'SHO', 'SET', 'STA', 'BEG', 'COM', 'ROL')) AS statement_age, \
      (SELECT MAX(TIMESTAMPDIFF(SECOND, LEAST(CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'), \
      CONVERT_TZ(trx_started - INTERVAL 1 HOUR, 'SYSTEM', '+00:00') + INTERVAL 1 HOUR), UTC_TIMESTAMP())) \
      FROM information_schema.innodb_trx WHERE trx_is_read_only = 0 AND trx_mysql_thread_id <> CONNECTION_ID()) AS age, \
      (SELECT COUNT(*) FROM information_schema.innodb_trx WHERE trx_mysql_thread_id = CONNECTION_ID()) AS fresh, \
      @@global.read_only OR @@global.innodb_read_only OR EXISTS (SELECT 1 FROM information_schema.processlist \
      WHERE user = 'system user' AND command <> 'Daemon') AS replica""";

  private static final Set<String> UNICODE =
      Set.of("utf8mb4", "utf8mb3", "utf8", "latin1", "utf16", "utf16le");

  /** A bound outside the type's range would find nothing. */
  private static final String ZERO_INSTANT = "(@ < '1970-01-02' AND UNIX_TIMESTAMP(@) = 0)";

  private static final String TEXT = "CONVERT(@ USING utf8mb4)";
  private static final String CHECKED_UTF8 = "IF(to_utf8(from_utf8(@)) = @, from_utf8(@))";

  private final @Nullable String defaultDatabase;

  MySql(Session session, Datasource datasource) {
    super(session, datasource.name());
    Matcher url = DATABASE_IN_URL.matcher(datasource.jdbcUrl());
    this.defaultDatabase = url.matches() ? url.group(1) : null;
  }

  @Override
  SqlSyntax syntax() {
    return SqlSyntax.MYSQL;
  }

  @Override
  List<RemoteTable> find(@Nullable String schema, String table) {
    String database = schema == null ? defaultDatabase : schema;
    String within =
        database == null
            ? "t.table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
            : "LOWER(t.table_schema) = LOWER(" + syntax().quoteText(database) + ")";
    return tables(table, COLUMNS.formatted(syntax().quoteText(table), within));
  }

  /** The session's zone is not ours to set: a day's margin serves the index, and seconds decide. */
  @Override
  String compare(String column, String operator, Mark mark) {
    if (mark.kind() != Mark.Kind.INSTANT) {
      return super.compare(column, operator, mark);
    }
    Mark loose = mark.minus(Duration.ofDays(operator.startsWith(">") ? 1 : -1));
    return "(%s AND UNIX_TIMESTAMP(%s) %s %s)"
        .formatted(
            super.compare(column, operator, loose),
            column,
            operator,
            BigDecimal.valueOf(mark.value(), 6).toPlainString());
  }

  @Override
  String clock() {
    return MICROS
        + " AS clock, TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone)) AS ahead";
  }

  @Override
  Look openTransactions(String table) {
    for (int attempt = 1; ; attempt++) {
      Optional<Look> look;
      try {
        look =
            ask(
                    "look for open transactions in " + catalog(),
                    TRANSACTIONS.formatted(MICROS, table),
                    MySql::look)
                .get(0);
      } catch (QueryFailure e) {
        if (!e.getMessage().contains("PROCESS privilege")) {
          throw e;
        }
        break;
      }
      if (look.isPresent()) {
        return look.get();
      } else if (attempt == LOOKS) {
        break;
      }
      session().cancellation().sleep(BETWEEN_LOOKS.multipliedBy(attempt));
    }
    return new Look(
        ask("read the clock of " + catalog(), "SELECT " + clock(), row -> instant(row.getLong(1)))
            .get(0),
        null);
  }

  private static Optional<Look> look(ResultSet row) throws SQLException {
    Instant clock = instant(row.getLong("clock"));
    if (row.getLong("replica") > 0) {
      return Optional.of(new Look(clock, null));
    }
    boolean open = row.getObject("age") != null || row.getObject("statement_age") != null;
    // Both ages are in whole seconds.
    long seconds =
        open ? Math.max(0, Math.max(row.getLong("age"), row.getLong("statement_age"))) + 1 : 0;
    return row.getLong("fresh") > 0
        ? Optional.of(new Look(clock, Duration.ofSeconds(seconds)))
        : Optional.empty();
  }

  @Override
  RemoteTable describe(ResultSet row) throws SQLException {
    boolean view = row.getLong("is_view") > 0;
    String name = row.getString("col");
    String type = Columns.fold(row.getString("type"));
    String quoted = syntax().quoteName(name);
    Carrier text = text(type, row.getString("charset"));
    boolean dated = type.equals("date") || type.equals("datetime");
    String zero =
        dated
            ? quoted + " < '0001-01-01'"
            : type.equals("timestamp") ? ZERO_INSTANT.replace("@", quoted) : null;
    RemoteTable.Column column =
        new RemoteTable.Column(
            name,
            type,
            row.getLong("not_null") > 0 && !view,
            Cells.text(row.getString("col_remark")),
            row.getInt("key_place"),
            carrier(
                type,
                row.getLong("is_unsigned") > 0,
                row.getInt("digits"),
                row.getInt("scale"),
                text),
            text,
            type.equals("timestamp"),
            dated
                ? "COALESCE(DAYOFMONTH(@) NOT BETWEEN 1 AND DAYOFMONTH(LAST_DAY(@)), TRUE)"
                    .replace("@", quoted)
                : zero,
            zero);
    return new RemoteTable(
        List.of(row.getString("db"), row.getString("name")),
        view ? null : Cells.text(row.getString("remark")),
        List.of(column),
        row.getString("zone"));
  }

  private static @Nullable Carrier carrier(
      String type, boolean unsigned, int digits, int scale, Carrier text) {
    if (isBinary(type) || isGeometry(type)) {
      // A geometry starts with its SRID.
      return Carrier.of(Types.BinaryType.get(), isBinary(type) ? "@" : "SUBSTRING(@, 5)");
    }
    Carrier wide = Carrier.of(Types.DecimalType.of(20, 0), "CAST(@ + 0 AS DECIMAL(20, 0))");
    return switch (type) {
      case "tinyint", "smallint", "mediumint", "year" -> whole(Types.IntegerType.get());
      case "int" -> whole(unsigned ? Types.LongType.get() : Types.IntegerType.get());
      case "bigint" -> unsigned ? wide : whole(Types.LongType.get());
      case "bit" ->
          digits == Long.SIZE
              ? wide
              : whole(
                  digits == 1
                      ? Types.BooleanType.get()
                      : digits < Integer.SIZE ? Types.IntegerType.get() : Types.LongType.get());
      case "decimal" ->
          Carrier.decimal(digits, scale).map(decimal -> Carrier.of(decimal, "@")).orElse(text);
      // The server prints a product in full.
      case "float" -> Carrier.of(Types.FloatType.get(), "@ * 1e0");
      case "double" -> Carrier.of(Types.DoubleType.get(), "@ * 1e0");
      case "date" -> Carrier.parsed(Types.DateType.get(), TEXT);
      case "datetime" -> Carrier.parsed(Types.TimestampType.withoutZone(), TEXT);
      case "timestamp" ->
          Carrier.micros(
              Types.TimestampType.withZone(),
              "CASE WHEN UNIX_TIMESTAMP(@) > 0 THEN CONCAT(CAST(UNIX_TIMESTAMP(@) * 1000000 AS SIGNED)) WHEN CONCAT(@) IS NOT NULL THEN 'zero' END");
      case "char",
          "varchar",
          "tinytext",
          "text",
          "mediumtext",
          "longtext",
          "enum",
          "set",
          "json",
          "time" ->
          text;
      default -> null;
    };
  }

  private static Carrier whole(Type type) {
    return Carrier.of(type, "CAST(@ + 0 AS SIGNED)");
  }

  private static Carrier text(String type, @Nullable String charset) {
    Type string = Types.StringType.get();
    if (isBinary(type) || "binary".equals(charset)) {
      return Carrier.checked(string, "CAST(@ AS BINARY)", CHECKED_UTF8);
    }
    if (charset != null && !UNICODE.contains(charset)) {
      // A character that Unicode lacks would arrive as '?', so such a text is sent as no UTF-8.
      return Carrier.checked(
          string,
          "IF(CHAR_LENGTH(REPLACE(%1$s, '?', '')) < CHAR_LENGTH(REPLACE(@, '?', '')), X'FF', CAST(%1$s AS BINARY))"
              .formatted(TEXT),
          CHECKED_UTF8);
    }
    return Carrier.of(
        string,
        isGeometry(type)
            ? "ST_AsText(ST_GeomFromWKB(SUBSTRING(@, 5)))"
            : type.equals("bit") ? "CONVERT(@ + 0 USING utf8mb4)" : TEXT);
  }

  private static boolean isBinary(String type) {
    return type.matches("(var)?binary|\\w*blob");
  }

  private static boolean isGeometry(String type) {
    return type.matches("geom\\w+|(multi)?(point|linestring|polygon)");
  }
}
