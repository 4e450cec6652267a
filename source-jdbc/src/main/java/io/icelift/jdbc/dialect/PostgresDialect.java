package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNullElse;

import io.icelift.error.Fault;
import io.icelift.sql.SqlSyntax;
import io.icelift.watermark.Mark;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Optional;

/** PostgreSQL 12 and later. */
record PostgresDialect(ZoneId zone) implements Dialect {
  /** Tells our read-only connections from those that may write. */
  static final String APPLICATION_NAME = "icelift reader";

  // Simple queries cannot stream, and a prepared one would switch to the binary format.
  private static final Map<String, String> PROPERTIES =
      Map.of(
          "ApplicationName", APPLICATION_NAME,
          "preferQueryMode", "extended",
          "binaryTransfer", "false",
          "binaryTransferEnable", "",
          "prepareThreshold", "0",
          "adaptiveFetch", "",
          "autosave", "");

  // A reader that is busy writing files, and the holder of a snapshot, look idle to the server.
  private static final String SETTINGS =
      """
      SET standard_conforming_strings = on;
      SET TIME ZONE %s;
      SET IntervalStyle = postgres;
      SET bytea_output = hex;
      SET extra_float_digits = 3;
      SET idle_in_transaction_session_timeout = 0;
      SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY
      """;

  private static final LocalDateTime EARLIEST = LocalDate.of(-4713, 11, 24).atStartOfDay();
  private static final int LAST_YEAR = 5_874_897;

  @Override
  public Catalog catalog() {
    return new PostgresCatalog();
  }

  @Override
  public Map<String, String> fixedProperties() {
    return PROPERTIES;
  }

  @Override
  public void prepare(Queries queries) throws SQLException {
    // As a name, '+08:00' would mean eight hours west of Greenwich.
    String zoneSql =
        zone.normalized() instanceof ZoneOffset offset
            ? "INTERVAL '" + offset.getId().replace("Z", "+00:00") + "' HOUR TO MINUTE"
            : SqlSyntax.STANDARD.quoteText(zone.getId());
    queries.execute(SETTINGS.formatted(zoneSql));
  }

  /** The driver's {@code Statement.cancel} does nothing while a later batch is being fetched. */
  @Override
  public void interrupt(Connection connection, Statement statement) throws SQLException {
    try {
      connection.getClass().getMethod("cancelQuery").invoke(connection);
    } catch (ReflectiveOperationException e) {
      statement.cancel();
    }
  }

  @Override
  public Optional<String> literal(Mark value) {
    LocalDateTime time = TimeText.local(value, ZoneOffset.UTC);
    int year = time.getYear();
    if (time.isBefore(EARLIEST) || year > LAST_YEAR) {
      return Optional.empty();
    }
    String text = TimeText.format(year < 1 ? 1 - year : year, time, value.kind());
    return Optional.of(TimeText.typed(value.kind(), text, year < 1 ? " BC" : ""));
  }

  @Override
  public Optional<String> clock() {
    return Optional.of(PostgresTransactions.CLOCK);
  }

  @Override
  public OpenWrites openWrites(Queries queries) throws SQLException {
    return PostgresTransactions.look(queries);
  }

  @Override
  public Optional<Fault> fault(SQLException failure) {
    return Optional.ofNullable(
        switch (requireNonNullElse(failure.getSQLState(), "")) {
          // Too many connections; lock wait; cancelled; shutdown or start-up; idle too long.
          case "53300", "55P03", "57014", "57P01", "57P02", "57P03", "57P05", "25P03", "25P04" ->
              Fault.PASSING;
          // Access denied; a password is wanted.
          case "42501", "08004" -> Fault.EXTERNAL;
          // Bytes that are no text in the database's encoding, or have no equivalent in UTF-8.
          case "22021", "22P05" -> Fault.DATA;
          default -> null;
        });
  }

  @Override
  public Splitting splitting() {
    return Splitting.SAMPLES_AND_SNAPSHOTS;
  }
}
