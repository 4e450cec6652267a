package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the oldest open transaction that may write on a MySQL server. */
public final class MySqlTransactions {
  /** See {@link Dialect#clock}. */
  public static final String CLOCK =
      "UNIX_TIMESTAMP(NOW(6)) AS icelift_clock, TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', @@global.time_zone)) AS icelift_ahead";

  /** The earliest time in UTC that a transaction's start can mean, where clocks went back. */
  public static final String EARLIEST_START =
      "LEAST(CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'), CONVERT_TZ(trx_started - INTERVAL 1 HOUR, 'SYSTEM', '+00:00') + INTERVAL 1 HOUR)";

  private static final int NEEDS_PROCESS_PRIVILEGE = 1227;
  private static final int ATTEMPTS = 8;

  /** innodb_trx is a copy, which the server renews only after this long without any reader. */
  private static final Duration CACHE_IDLE = Duration.ofMillis(105);

  // A statement that waits for a table lock has its NOW() but no InnoDB transaction yet.
  public static final String STATEMENTS =
      """
      SELECT UNIX_TIMESTAMP(NOW(6)) AS clock,
        @@global.read_only OR @@global.innodb_read_only
          OR COALESCE(MAX(user = 'system user' AND command <> 'Daemon'), 0) AS replica,
        MAX(CASE WHEN UPPER(LEFT(LTRIM(info), 3)) NOT IN ('SEL', 'SHO', 'SET', 'STA', 'BEG', 'COM', 'ROL')
          THEN time END) AS statement_age
      FROM information_schema.processlist
      """;

  // trx_started is in the zone of the server's operating system, so it is measured against that of
  // our own transaction. Where clocks went back, ours is taken at its latest and theirs at its
  // earliest. The mark, seen in our own row, proves that the copy was made during this look.
  private static final String TRANSACTIONS =
      """
      SELECT /* %1$s */ TIMESTAMPDIFF(SECOND, MIN(IF(may_write, earliest, NULL)), MAX(IF(ours, latest, NULL))),
        COALESCE(MAX(ours), 0)
      FROM (SELECT trx_is_read_only = 0 AND trx_mysql_thread_id <> CONNECTION_ID() AS may_write,
          trx_mysql_thread_id = CONNECTION_ID() AND trx_query LIKE '%%%1$s%%' AS ours,
          %2$s AS earliest,
          GREATEST(CONVERT_TZ(trx_started, 'SYSTEM', '+00:00'),
            CONVERT_TZ(trx_started + INTERVAL 1 HOUR, 'SYSTEM', '+00:00') - INTERVAL 1 HOUR) AS latest
        FROM information_schema.innodb_trx) open_transactions
      """;

  private record Statements(Instant clock, boolean replica, @Nullable BigDecimal oldestSeconds) {}

  private record Transactions(@Nullable BigDecimal oldestSeconds, boolean fresh) {}

  private MySqlTransactions() {}

  static OpenWrites look(Queries queries) throws SQLException {
    // Statements first: one that ends in between has by then a transaction, or has committed.
    Statements statements =
        queries.one(
            STATEMENTS,
            row ->
                new Statements(
                    requireNonNull(OpenWrites.instant(row, 1)),
                    row.getBoolean(2),
                    row.getBigDecimal(3)));
    Instant clock = statements.clock();
    if (statements.replica()) {
      return OpenWrites.hidden(clock, OpenWrites.Obstacle.REPLICA);
    }
    queries.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT");
    OpenWrites seen;
    try {
      Transactions transactions = transactions(queries);
      seen =
          transactions.fresh()
              ? new OpenWrites(
                  clock, oldest(statements.oldestSeconds(), transactions.oldestSeconds()))
              : OpenWrites.sinceUnknown(clock);
    } catch (SQLException e) {
      if (e.getErrorCode() != NEEDS_PROCESS_PRIVILEGE) {
        throw e;
      }
      seen = OpenWrites.hidden(clock, OpenWrites.Obstacle.PRIVILEGE);
    }
    queries.execute("COMMIT");
    return seen;
  }

  private static Transactions transactions(Queries queries) throws SQLException {
    String sql = TRANSACTIONS.formatted(UUID.randomUUID(), EARLIEST_START);
    for (int attempt = 1; ; attempt++) {
      Transactions seen =
          queries.one(sql, row -> new Transactions(row.getBigDecimal(1), row.getBoolean(2)));
      if (seen.fresh() || attempt == ATTEMPTS) {
        return seen;
      }
      // At random, or two runs would keep the copy stale for each other.
      queries.pause(
          CACHE_IDLE.plusMillis(ThreadLocalRandom.current().nextLong(1 + 60L * (attempt - 1))));
    }
  }

  /** Both ages are in whole seconds, so the truth may be a second more. */
  public static Duration oldest(
      @Nullable BigDecimal statementAge, @Nullable BigDecimal transactionAge) {
    return Stream.of(statementAge, transactionAge)
        .filter(Objects::nonNull)
        .map(seconds -> Duration.ofSeconds(Math.max(0, seconds.longValue()) + 1))
        .max(Comparator.naturalOrder())
        .orElse(Duration.ZERO);
  }
}
