package io.icelift.watermark;

import io.icelift.config.Lookback;
import io.icelift.engine.Observation;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where a window starts, and how a watermark moves so that no late commit falls behind it. */
public final class WatermarkRules {
  // A column may keep whole seconds, and so date a write before its transaction began.
  private static final Duration ROUNDING = Duration.ofSeconds(1);

  private WatermarkRules() {}

  /** The window of a database source that follows a watermark. */
  public static Window windowAfter(Watermark watermark, String column, Lookback lookback) {
    Mark from = watermark.safeFrom();
    if (from == null) {
      return new Window(column, null, null);
    }
    if (from.kind() != Mark.Kind.INTEGER) {
      return new Window(column, from.minus(lookback.time()), null);
    }
    long start = from.value() - lookback.values();
    return new Window(column, start > from.value() ? null : new Mark(from.kind(), start), null);
  }

  /** The watermark to store once the rows of this load are published. */
  public static Watermark next(
      String column, @Nullable Watermark previous, Observation observed, Lookback lookback) {
    Watermark last = previous == null ? new Watermark(column, null, null, null, null) : previous;
    Mark largest = larger(last.largest(), observed.largest());
    if (observed instanceof Observation.Lake lake) {
      return new Watermark(column, lake.largest(), lake.largest(), null, lake.position());
    }
    Observation.Database database = (Observation.Database) observed;
    if (largest == null) {
      return new Watermark(column, null, null, null, null);
    }
    Mark safeFrom =
        largest.kind() == Mark.Kind.INTEGER
            ? safeInteger(last, largest, database, lookback)
            : safeTime(largest, database.oldestTransaction(), lookback);
    boolean seenBefore = last.seenAt() != null && largest.equals(last.largest());
    return new Watermark(
        column,
        largest,
        larger(last.safeFrom(), safeFrom),
        seenBefore ? last.seenAt() : database.clock(),
        null);
  }

  /** An age is subtracted, not a start time compared, because the column's zone is unknown. */
  private static Mark safeTime(
      Mark largest, @Nullable Duration oldestTransaction, Lookback lookback) {
    Duration margin =
        oldestTransaction == null || oldestTransaction.isZero()
            ? Duration.ZERO
            : oldestTransaction.plus(ROUNDING);
    if (largest.kind() == Mark.Kind.LOCAL_TIME) {
      LocalDateTime last = largest.toLocalDateTime();
      margin = margin.plus(clockChange(last.minus(margin).minus(lookback.time()), last));
    }
    return largest.minus(margin);
  }

  /** An open transaction may hold any value that was handed out since it began. */
  private static @Nullable Mark safeInteger(
      Watermark last, Mark largest, Observation.Database database, Lookback lookback) {
    Duration age = Objects.requireNonNullElse(database.oldestTransaction(), lookback.time());
    if (age.isZero()) {
      return largest;
    }
    Instant seenAt = last.seenAt();
    return seenAt != null && seenAt.isBefore(database.clock().minus(age)) ? last.largest() : null;
  }

  /** The most that any zone's clocks show twice at the end of this span, or skip within it. */
  private static Duration clockChange(LocalDateTime from, LocalDateTime to) {
    // Loading every zone's rules takes long, and clocks are changed only at night.
    if (from.toLocalDate().equals(to.toLocalDate()) && from.getHour() >= 5 && to.getHour() < 21) {
      return Duration.ZERO;
    }
    Duration longest = Duration.ZERO;
    for (String id : ZoneId.getAvailableZoneIds()) {
      ZoneId zone = ZoneId.of(id);
      ZoneOffsetTransition last =
          zone.getRules()
              .previousTransition(
                  to.atZone(zone).withLaterOffsetAtOverlap().toInstant().plusSeconds(1));
      boolean matters =
          last != null
              && (last.isGap()
                  ? !last.getDateTimeAfter().isBefore(from)
                  : to.isBefore(last.getDateTimeBefore()));
      if (matters && last != null && last.getDuration().abs().compareTo(longest) > 0) {
        longest = last.getDuration().abs();
      }
    }
    return longest;
  }

  private static @Nullable Mark larger(@Nullable Mark one, @Nullable Mark other) {
    return one == null || (other != null && other.value() > one.value()) ? other : one;
  }
}
