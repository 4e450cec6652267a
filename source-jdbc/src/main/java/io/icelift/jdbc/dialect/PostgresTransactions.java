package io.icelift.jdbc.dialect;

import static java.util.Objects.requireNonNull;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;

/** Finds the oldest open transaction that may write in a PostgreSQL database. */
public final class PostgresTransactions {
  /**
   * See {@link Dialect#clock}. The driver hides the server's TimeZone; log_timezone starts out the
   * same.
   */
  public static final String CLOCK =
      "extract(epoch FROM now())::numeric(20, 6) AS icelift_clock, extract(epoch FROM (now() AT TIME ZONE current_setting('log_timezone')) - (now() AT TIME ZONE 'UTC'))::int AS icelift_ahead";

  // A transaction counts before its first write, because now() stays at its start. Prepared ones
  // are read last, so that one which is being prepared shows in one place or the other.
  public static final String LOOK =
      """
      SELECT extract(epoch FROM now())::numeric(20, 6) AS clock, extract(epoch FROM min(xact_start))::numeric(20, 6) AS began,
        coalesce(bool_or(state = 'disabled' OR query = '<insufficient privilege>'), false) AS some_hidden,
        pg_has_role('pg_read_all_stats', 'USAGE') AS sees_all,
        EXISTS (SELECT FROM pg_catalog.pg_prepared_xacts WHERE database = current_database()) AS prepared,
        pg_is_in_recovery() AS replica
      FROM pg_catalog.pg_stat_activity
      WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
        AND application_name <> '%s'
        AND coalesce(backend_type, '') NOT IN ('autovacuum worker', 'walsender', 'parallel worker')
      """
          .formatted(PostgresDialect.APPLICATION_NAME);

  private PostgresTransactions() {}

  static OpenWrites look(Queries queries) throws SQLException {
    return queries.one(LOOK, PostgresTransactions::read);
  }

  /** Takes the row of {@link #LOOK}. */
  public static OpenWrites read(ResultSet row) throws SQLException {
    Instant clock = requireNonNull(OpenWrites.instant(row, 1));
    Instant oldestStart = OpenWrites.instant(row, 2);
    boolean someHidden = row.getBoolean(3);
    boolean seesOtherRoles = row.getBoolean(4);
    if (row.getBoolean(5)) {
      // The server keeps when a transaction was prepared, not when it began.
      return OpenWrites.sinceUnknown(clock);
    }
    if (row.getBoolean(6)) {
      return OpenWrites.hidden(clock, OpenWrites.Obstacle.REPLICA);
    }
    // A missing privilege is reported even at a quiet moment, so that a plan can warn of it.
    return someHidden || (!seesOtherRoles && oldestStart == null)
        ? OpenWrites.hidden(
            clock, seesOtherRoles ? OpenWrites.Obstacle.UNTRACKED : OpenWrites.Obstacle.PRIVILEGE)
        : OpenWrites.since(clock, oldestStart);
  }
}
