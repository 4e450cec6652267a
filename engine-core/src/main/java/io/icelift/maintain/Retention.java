package io.icelift.maintain;

import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long rows are kept: {@code 36h}, {@code 90d}, {@code 6w}, {@code 18mo} or {@code 7y}. */
public record Retention(int amount, ChronoUnit unit) {
  private static final Pattern FORM = Pattern.compile("0*([1-9]\\d{0,4})\\s*([a-z]+)");

  /**
   * Parses a retention. There is no unit m: taking months for minutes would empty a table.
   *
   * @throws IllegalArgumentException saying what to write instead
   */
  public static Retention parse(String text) {
    Matcher form = FORM.matcher(text.strip().toLowerCase(Locale.ROOT));
    ChronoUnit unit =
        switch (form.matches() ? form.group(2) : "") {
          case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
          case "d", "day", "days" -> ChronoUnit.DAYS;
          case "w", "week", "weeks" -> ChronoUnit.WEEKS;
          case "mo", "month", "months" -> ChronoUnit.MONTHS;
          case "y", "yr", "year", "years" -> ChronoUnit.YEARS;
          default ->
              throw new IllegalArgumentException(
                  "not a retention. Write a number above zero and h, d, w, mo or y, like 90d or 18mo.");
        };
    int amount = Integer.parseInt(form.group(1));
    if (unit.getDuration().multipliedBy(amount).compareTo(ChronoUnit.MILLENNIA.getDuration()) > 0) {
      throw new IllegalArgumentException("longer than 1000 years. To keep all rows, leave it out.");
    }
    return new Retention(amount, unit);
  }

  /** The earliest time that is kept: the start of a day, or for hours of an hour. */
  public ZonedDateTime cutoff(ZonedDateTime now) {
    return unit == ChronoUnit.HOURS
        ? now.minusHours(amount).truncatedTo(ChronoUnit.HOURS)
        : now.toLocalDate().minus(amount, unit).atStartOfDay(now.getZone());
  }
}
