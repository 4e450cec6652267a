package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNull;

import io.icelift.error.Fault;
import io.icelift.sql.SqlSyntax;
import io.icelift.watermark.Mark;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;

/** H2 2.x, embedded or as a server. */
record H2Dialect(ZoneId zone) implements Dialect {
  // H2 does not say when a transaction began, only that it was not before its connection.
  private static final String OPEN_WRITES =
      """
      SELECT EXTRACT(EPOCH FROM CURRENT_TIMESTAMP),
        (SELECT EXTRACT(EPOCH FROM MIN(SESSION_START)) FROM INFORMATION_SCHEMA.SESSIONS
          WHERE CONTAINS_UNCOMMITTED OR UPPER(LEFT(LTRIM(EXECUTING_STATEMENT), 3)) NOT IN ('SEL', 'SET')),
        EXISTS (SELECT 1 FROM INFORMATION_SCHEMA.USERS WHERE IS_ADMIN AND UPPER(USER_NAME) = UPPER(CURRENT_USER))
      """;

  @Override
  public Catalog catalog() {
    return new H2Catalog();
  }

  @Override
  public void prepare(Queries queries) throws SQLException {
    queries.execute("SET TIME ZONE " + SqlSyntax.STANDARD.quoteText(zone.normalized().getId()));
    queries.execute("SET LAZY_QUERY_EXECUTION TRUE");
    queries.connection().setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
  }

  /** Cancelling a statement does not reach a view whose rows are being produced lazily. */
  @Override
  public void interrupt(Connection connection, Statement statement) throws SQLException {
    statement.cancel();
    try {
      Object session = connection.getClass().getMethod("getSession").invoke(connection);
      session.getClass().getMethod("cancel").invoke(session);
    } catch (ReflectiveOperationException e) {
      throw new SQLException("Cannot cancel H2's work", e);
    }
  }

  @Override
  public Optional<String> literal(Mark value) {
    return TimeText.within(Year.MIN_VALUE, Year.MAX_VALUE, value, ZoneOffset.UTC)
        .map(text -> TimeText.typed(value.kind(), text, ""));
  }

  @Override
  public Optional<String> clock() {
    return Optional.of("EXTRACT(EPOCH FROM CURRENT_TIMESTAMP), NULL");
  }

  @Override
  public OpenWrites openWrites(Queries queries) throws SQLException {
    return queries.one(
        OPEN_WRITES,
        row -> {
          Instant clock = requireNonNull(OpenWrites.instant(row, 1));
          return row.getBoolean(3)
              ? OpenWrites.since(clock, OpenWrites.instant(row, 2))
              : OpenWrites.hidden(clock, OpenWrites.Obstacle.PRIVILEGE);
        });
  }

  @Override
  public Optional<Fault> fault(SQLException failure) {
    return Optional.ofNullable(
        switch (failure.getErrorCode()) {
          // A broken connection; a file that another process has open.
          case 90067, 90020 -> Fault.PASSING;
          // An unknown function, schema or database.
          case 90022, 90079, 90146, 90149 -> Fault.CONFIG;
          default -> null;
        });
  }

  @Override
  public Splitting splitting() {
    return Splitting.KEY_INDEX;
  }
}
