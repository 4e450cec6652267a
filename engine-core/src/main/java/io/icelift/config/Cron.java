package io.icelift.config;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** A schedule in Quartz's form, which starts with seconds, or in crontab's five fields. */
public final class Cron {
  private static final int LONGEST = 255;
  private static final String REMEDY =
      "Write five fields, like '0 2 * * *', or Quartz's six or seven, like '0 0 2 * * ?'.";

  private final ExecutionTime times;

  private Cron(ExecutionTime times) {
    this.times = times;
  }

  /**
   * Parses a schedule.
   *
   * @throws IllegalArgumentException saying what to write instead
   */
  public static Cron parse(String text) {
    if (text.length() > LONGEST) {
      throw new IllegalArgumentException("longer than " + LONGEST + " characters. " + REMEDY);
    }
    CronType form = text.strip().split("\\s+").length == 5 ? CronType.UNIX : CronType.QUARTZ;
    try {
      return new Cron(
          ExecutionTime.forCron(
              new CronParser(CronDefinitionBuilder.instanceDefinitionFor(form)).parse(text)));
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "'%s' is not a cron schedule (%s). %s".formatted(text, e.getMessage(), REMEDY), e);
    }
  }

  /**
   * The first firing after a moment. It goes by the wall clock, so a time that daylight saving
   * repeats fires once, and one that it skips fires an hour later.
   */
  public Optional<Instant> next(Instant after, ZoneId zone) {
    Instant start = after.truncatedTo(ChronoUnit.SECONDS);
    LocalDateTime wall = LocalDateTime.ofInstant(start, zone);
    ZoneOffsetTransition change = zone.getRules().previousTransition(start.plusSeconds(1));
    if (change == null || !start.isBefore(change.getInstant().plus(change.getDuration().abs()))) {
      return nextByWallClock(wall, zone);
    }
    if (change.isOverlap()) {
      // The times that are being repeated have had their turn.
      return nextByWallClock(change.getDateTimeBefore().minusSeconds(1), zone);
    }
    // Some of the times that were skipped are still to fire.
    return Stream.of(wall, wall.minus(change.getDuration()))
        .flatMap(from -> nextByWallClock(from, zone).stream())
        .filter(start::isBefore)
        .min(Comparator.naturalOrder());
  }

  /** The last firing up to and with a moment, by the wall clock. */
  public Optional<LocalDateTime> latest(Instant until, ZoneId zone) {
    ZonedDateTime end = until.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1).atZone(zone);
    return times
        .lastExecution(end.withZoneSameLocal(ZoneOffset.UTC))
        .map(ZonedDateTime::toLocalDateTime);
  }

  private Optional<Instant> nextByWallClock(LocalDateTime after, ZoneId zone) {
    return times
        .nextExecution(after.atZone(ZoneOffset.UTC))
        .map(time -> time.toLocalDateTime().atZone(zone).toInstant());
  }
}
