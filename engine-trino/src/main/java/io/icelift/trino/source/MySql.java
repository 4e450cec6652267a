package io.icelift.trino.source;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Datasource;
import io.icelift.jdbc.dialect.Catalog;
import io.icelift.jdbc.dialect.CatalogRow;
import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.dialect.MySqlCatalog;
import io.icelift.jdbc.dialect.MySqlTransactions;
import io.icelift.jdbc.dialect.MySqlType;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.sql.SqlSyntax;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.trino.sql.TrinoTypes;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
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

  private static final String TEXT = "CONVERT(@ USING utf8mb4)";
  private static final int LOOKS = 4;

  /** The server renews its list of transactions only once nobody has read it for 100 ms. */
  private static final Duration BETWEEN_LOOKS = Duration.ofMillis(120);

  // The connector hides or garbles the catalog's own types.
  private static final String COLUMNS =
      Sql.list(
              List.of(
                  "table_schema table_name table_type engine table_comment column_name data_type column_type is_nullable column_comment character_set_name column_key"
                      .split(" ")),
              name -> TEXT.replace("@", name) + " AS " + name)
          + ", "
          + Sql.list(
              List.of(
                  "table_rows data_length numeric_precision numeric_scale seq_in_index sub_part"
                      .split(" ")),
              name -> "CAST(" + name + " AS SIGNED) AS " + name)
          + ", CAST(ordinal_position AS SIGNED) AS place, @@session.time_zone AS zone";

  // Trino passes on one statement at a time. Reading the table gives this one a transaction, and
  // finding that in the list shows that the list is fresh.
  private static final String TRANSACTIONS =
      """
      SELECT statements.*, (SELECT 1 FROM %s LIMIT 1) AS touched,
        (SELECT MAX(TIMESTAMPDIFF(SECOND, %s, UTC_TIMESTAMP())) FROM information_schema.innodb_trx
         WHERE trx_is_read_only = 0 AND trx_mysql_thread_id <> CONNECTION_ID()) AS age,
        (SELECT COUNT(*) FROM information_schema.innodb_trx WHERE trx_mysql_thread_id = CONNECTION_ID()) AS fresh
      FROM (%s) statements""";

  /** Types of MariaDB and of MySQL 9, which the connector is not known to pass on unchanged. */
  private static final Set<String> UNPROVEN = Set.of("vector", "uuid", "inet4", "inet6");

  /** A bound outside the type's range would find nothing. */
  private static final String ZERO_INSTANT = "(@ < '1970-01-02' AND UNIX_TIMESTAMP(@) = 0)";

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
    List<RemoteTable> exact = database == null ? List.of() : named(database, table);
    if (!exact.isEmpty()) {
      return exact;
    }
    String within =
        database == null
            ? "table_schema NOT IN ('mysql', 'sys', 'information_schema', 'performance_schema')"
            : "LOWER(table_schema) = LOWER(" + syntax().quoteText(database) + ")";
    List<Catalog.Entry> alike =
        ask(
            "look for " + table + " in " + catalog(),
            "SELECT table_schema AS db, table_name AS name FROM information_schema.tables WHERE LOWER(table_name) = LOWER(%s) AND %s"
                .formatted(syntax().quoteText(table), within),
            row -> new Catalog.Entry(row.getString(1), row.getString(2)));
    return alike.stream().flatMap(entry -> named(entry.schema(), entry.table()).stream()).toList();
  }

  private List<RemoteTable> named(@Nullable String database, String table) {
    return tables(
        table,
        "SELECT " + COLUMNS + " FROM (" + MySqlCatalog.describing(database, table) + ") described");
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
    return MySqlTransactions.CLOCK;
  }

  @Override
  OpenWrites openTransactions(String table) {
    for (int attempt = 1; ; attempt++) {
      Optional<OpenWrites> look;
      try {
        look =
            ask(
                    "look for open transactions in " + catalog(),
                    TRANSACTIONS.formatted(
                        table, MySqlTransactions.EARLIEST_START, MySqlTransactions.STATEMENTS),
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
    return new OpenWrites(
        ask(
                "read the clock of " + catalog(),
                "SELECT " + clock(),
                row -> requireNonNull(OpenWrites.instant(row, 1)))
            .get(0),
        null);
  }

  private static Optional<OpenWrites> look(ResultSet row) throws SQLException {
    Instant clock = requireNonNull(OpenWrites.instant(row, 1));
    if (row.getLong("replica") > 0) {
      return Optional.of(new OpenWrites(clock, null));
    }

    return row.getLong("fresh") > 0
        ? Optional.of(
            new OpenWrites(
                clock,
                MySqlTransactions.oldest(
                    row.getBigDecimal("statement_age"), row.getBigDecimal("age"))))
        : Optional.empty();
  }

  @Override
  RemoteTable.Row describe(ResultSet row) throws SQLException {
    CatalogRow described = new MySqlCatalog(ZoneOffset.UTC).read(row);
    MySqlType type = MySqlCatalog.type(row, "@");
    String quoted = described.column().sql();
    boolean dated = type.name().equals("date") || type.name().equals("datetime");
    boolean instant = type.name().equals("timestamp");
    String zero =
        dated ? quoted + " < '0001-01-01'" : instant ? ZERO_INSTANT.replace("@", quoted) : null;
    String invalid =
        dated
            ? "COALESCE(DAYOFMONTH(@) NOT BETWEEN 1 AND DAYOFMONTH(LAST_DAY(@)), TRUE)"
                .replace("@", quoted)
            : zero;
    return new RemoteTable.Row(
        described,
        new RemoteTable.Column(
            described.column(), carrier(type), text(type), instant, invalid, zero),
        row.getString("zone"));
  }

  private static @Nullable Carrier carrier(MySqlType column) {
    ColumnMapping mapping = column.mapping(ZoneOffset.UTC);
    if (mapping == null || UNPROVEN.contains(column.name())) {
      return null;
    }
    Type type = mapping.type();
    return switch (type.typeId()) {
      // A geometry starts with its SRID.
      case BINARY -> Carrier.of(type, column.isGeometry() ? "SUBSTRING(@, 5)" : "@");
      case BOOLEAN, INTEGER, LONG -> Carrier.of(type, "CAST(@ + 0 AS SIGNED)");
      case DECIMAL ->
          Carrier.of(type, column.name().equals("decimal") ? "@" : "CAST(@ + 0 AS DECIMAL(20, 0))");
      case FLOAT, DOUBLE -> Carrier.of(type, mapping.sql());
      case DATE, TIMESTAMP ->
          TrinoTypes.isInstant(type)
              ? Carrier.micros(
                  Types.TimestampType.withZone(),
                  "CASE WHEN UNIX_TIMESTAMP(@) > 0 THEN CONCAT(CAST(UNIX_TIMESTAMP(@) * 1000000 AS SIGNED)) WHEN CONCAT(@) IS NOT NULL THEN 'zero' END")
              : Carrier.parsed(type, TEXT);
      default -> text(column);
    };
  }

  private static Carrier text(MySqlType column) {
    ColumnMapping text = column.asText();
    return text.invalid() == null
        ? Carrier.of(text.type(), TEXT.replace("@", text.sql()))
        : Carrier.checked(text.type(), "CAST(" + text.sql() + " AS BINARY)", CHECKED_UTF8);
  }
}
