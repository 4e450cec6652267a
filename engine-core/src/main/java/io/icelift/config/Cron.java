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
import java.util.Optional;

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
    ZonedDateTime start = after.truncatedTo(ChronoUnit.SECONDS).atZone(zone);
    return times
        .nextExecution(start.withZoneSameLocal(ZoneOffset.UTC))
        .map(time -> ZonedDateTime.ofLocal(time.toLocalDateTime(), zone, start.getOffset()))
        .map(ZonedDateTime::toInstant);
  }

  /** The last firing up to and with a moment, by the wall clock. */
  public Optional<LocalDateTime> latest(Instant until, ZoneId zone) {
    ZonedDateTime end = until.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1).atZone(zone);
    return times
        .lastExecution(end.withZoneSameLocal(ZoneOffset.UTC))
        .map(ZonedDateTime::toLocalDateTime);
  }
}
