package io.icelift.jdbc.dialect;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * One look at a server's open transactions.
 *
 * @param clock the server's time as the look began
 * @param oldest no open transaction that may write began longer than this before the clock. Zero if
 *     there is none; null if they cannot be seen.
 * @param obstacle why they cannot, where the database tells
 */
public record OpenWrites(Instant clock, @Nullable Duration oldest, @Nullable Obstacle obstacle) {
  private static final Duration LEAST_AGE = Duration.ofMillis(1);

  public enum Obstacle {
    /** The transactions are another server's. */
    REPLICA,
    PRIVILEGE,
    /** PostgreSQL's track_activities is off. */
    UNTRACKED
  }

  public OpenWrites(Instant clock, @Nullable Duration oldest) {
    this(clock, oldest, null);
  }

  static OpenWrites hidden(Instant clock, Obstacle obstacle) {
    return new OpenWrites(clock, null, obstacle);
  }

  /** Something is or may be open, and nothing tells since when. This holds a watermark in place. */
  static OpenWrites sinceUnknown(Instant clock) {
    return since(clock, Instant.EPOCH);
  }

  /** For a start of null, nothing is open. */
  static OpenWrites since(Instant clock, @Nullable Instant start) {
    return new OpenWrites(
        clock,
        start == null
            ? Duration.ZERO
            : Collections.max(List.of(Duration.between(start, clock), LEAST_AGE)));
  }

  /** Reads seconds since 1970, with their fraction. */
  public static @Nullable Instant instant(ResultSet row, int column) throws SQLException {
    BigDecimal seconds = row.getBigDecimal(column);
    return seconds == null
        ? null
        : DateTimeUtil.timestamptzFromMicros(seconds.movePointRight(6).longValue()).toInstant();
  }
}
