package io.icelift.config;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as users write them: {@code 90s}, {@code 5m}, {@code 1h30m}, {@code 2 days}. */
public final class Durations {
  private static final Pattern TERM = Pattern.compile("\\G\\s*(\\d{1,7})\\s*([a-z]+)");
  // Longer ones overflow as nanoseconds.
  private static final Duration LONGEST = Duration.ofDays(100_000);

  private Durations() {}

  /**
   * Parses a duration.
   *
   * @throws IllegalArgumentException saying what to write instead
   */
  public static Duration parse(String text) {
    String lower = text.strip().toLowerCase(Locale.ROOT);
    Matcher term = TERM.matcher(lower);
    Duration total = Duration.ZERO;
    int end = 0;
    while (term.find()) {
      total =
          total.plus(unit(term.group(2)).getDuration().multipliedBy(Long.parseLong(term.group(1))));
      end = term.end();
      if (total.compareTo(LONGEST) > 0) {
        throw new IllegalArgumentException(
            "longer than the limit of "
                + LONGEST.toDays()
                + " days. Check the number and its unit.");
      }
    }
    if (!lower.equals("0") && (end == 0 || end < lower.length())) {
      throw notADuration();
    }
    return total;
  }

  public static Duration parsePositive(String text) {
    Duration duration = parse(text);
    if (duration.isZero()) {
      throw new IllegalArgumentException("must be longer than zero. Write it like 30s, 5m or 2h.");
    }
    return duration;
  }

  private static ChronoUnit unit(String name) {
    return switch (name) {
      case "ms" -> ChronoUnit.MILLIS;
      case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
      case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
      case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
      case "d", "day", "days" -> ChronoUnit.DAYS;
      case "w", "week", "weeks" -> ChronoUnit.WEEKS;
      default -> throw notADuration();
    };
  }

  private static IllegalArgumentException notADuration() {
    return new IllegalArgumentException(
        "not a duration. Write a whole number and a unit, like 30s, 5m, 2h or 1d.");
  }
}
