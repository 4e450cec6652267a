package io.icelift.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Fault;
import io.icelift.jdbc.value.TextReader;
import io.icelift.jdbc.value.ValueReader;
import io.icelift.watermark.Mark;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * MySQL and MariaDB.
 *
 * @param offset the connection's zone. It is a fixed offset because servers often lack zone tables,
 *     and because in a named zone the text of a TIMESTAMP is ambiguous for an hour each year.
 */
record MySqlDialect(ZoneOffset offset, boolean missesClockChanges, boolean mariaDbDriver)
    implements Dialect {
  private static final List<String> MODES_KEPT =
      List.of("PIPES_AS_CONCAT", "HIGH_NOT_PRECEDENCE", "NO_UNSIGNED_SUBTRACTION", "IGNORE_SPACE");
  private static final Set<TextReader.Format> BINARY_FORMATS =
      Set.of(
          TextReader.Format.BYTES, TextReader.Format.CHECKED_TEXT, TextReader.Format.SRID_AND_WKB);

  private static final Map<String, String> PROPERTIES =
      Map.ofEntries(
          // A silent reconnect would lose the settings below.
          Map.entry("autoReconnect", ""),
          Map.entry("autoReconnectForPools", ""),
          Map.entry("allowMultiQueries", "false"),
          Map.entry("allowLoadLocalInfile", "false"),
          Map.entry("allowLocalInfile", "false"),
          Map.entry("characterEncoding", "UTF-8"),
          Map.entry("characterSetResults", "UTF-8"),
          Map.entry("connectionCollation", ""),
          Map.entry("connectionTimeZone", ""),
          Map.entry("serverTimezone", ""),
          Map.entry("forceConnectionTimeZoneToSession", "false"),
          Map.entry("defaultFetchSize", ""),
          Map.entry("enableEscapeProcessing", "false"),
          Map.entry("maxRows", ""),
          Map.entry("padCharsWithSpace", ""),
          Map.entry("useCursorFetch", ""),
          Map.entry("useServerPrepStmts", ""),
          // Or each row takes two reads from the TLS socket, with its locks.
          Map.entry("useUnbufferedInput", "false"),
          Map.entry("useReadAheadInput", "false"),
          // Or each row reads the clock twice.
          Map.entry("maintainTimeStats", "false"),
          // Each of these saves a round trip or two per connection or statement.
          Map.entry("jdbcCompliantTruncation", "false"),
          Map.entry("netTimeoutForStreamingResults", "0"),
          Map.entry("useLocalSessionState", "true"));

  @Override
  public Catalog catalog() {
    return new MySqlCatalog(offset);
  }

  @Override
  public Map<String, String> fixedProperties() {
    return PROPERTIES;
  }

  @Override
  public void prepare(Queries queries) throws SQLException {
    String kept =
        MODES_KEPT.stream()
            .map(mode -> "IF(FIND_IN_SET('" + mode + "', @@sql_mode), '" + mode + "', NULL)")
            .collect(joining(", "));
    // net_write_timeout is how long the server waits for a reader that is busy writing files.
    queries.execute(
        """
        SET sql_mode = CONCAT_WS(',', 'ALLOW_INVALID_DATES', %s), time_zone = '%s', autocommit = 1,
          character_set_client = utf8mb4, character_set_results = utf8mb4, sql_auto_is_null = 0,
          sql_select_limit = 18446744073709551615, net_write_timeout = 3600
          /*!80003 , information_schema_stats_expiry = 0 */
        """
            .formatted(kept, offset.getId().replace("Z", "+00:00")));
    queries.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  }

  @Override
  public boolean streamsRows() {
    return !mariaDbDriver;
  }

  /** MariaDB's driver gives the bytes of strings only. */
  @Override
  public String select(String sql, ValueReader reader) {
    boolean binary = reader instanceof TextReader text && BINARY_FORMATS.contains(text.format());
    return mariaDbDriver && !binary ? "CONVERT(" + sql + " USING utf8mb4)" : sql;
  }

  /** A bare MAX is sent as NULL if the largest date is invalid, as if there were no rows. */
  @Override
  public String largest(String sql) {
    return "CONCAT(MAX(" + sql + "))";
  }

  @Override
  public Optional<String> literal(Mark value) {
    return TimeText.within(0, 9999, value, offset).map(text -> "'" + text + "'");
  }

  @Override
  public Optional<String> clock() {
    return Optional.of(MySqlTransactions.CLOCK);
  }

  @Override
  public OpenWrites openWrites(Queries queries) throws SQLException {
    return MySqlTransactions.look(queries);
  }

  @Override
  public Optional<Fault> fault(SQLException failure) {
    return Optional.ofNullable(
        switch (failure.getErrorCode()) {
          // Too many connections; shutdown; lock wait; killed; table rebuilt; idle too long.
          case 1040, 1203, 1226, 1053, 1205, 1317, 1927, 3024, 1412, 4031 -> Fault.PASSING;
          // Access denied; a view that no longer works.
          case 1044, 1045, 1142, 1143, 1227, 1370, 1356 -> Fault.EXTERNAL;
          // Unknown database; then what a condition can get wrong under SQLSTATE HY000.
          case 1049, 1111, 1191, 1267, 1270, 1271, 1525, 1052, 3141, 3143, 3593 -> Fault.CONFIG;
          default -> null;
        });
  }

  @Override
  public Splitting splitting() {
    return Splitting.KEY_INDEX;
  }
}
