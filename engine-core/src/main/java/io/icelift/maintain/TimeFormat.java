package io.icelift.maintain;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How a column of text or numbers spells a time: a pattern such as {@code yyyyMMdd}, or {@code
 * epoch_seconds} or {@code epoch_millis}.
 */
public final class TimeFormat {
  private static final String SECONDS = "epoch_seconds";
  private static final String MILLIS = "epoch_millis";
  private static final List<String> FIELDS = List.of("yyyy", "MM", "dd", "HH", "mm", "ss", "SSS");
  private static final List<String> USUAL =
      List.of(
          "yyyyMMdd",
          "yyyy-MM-dd",
          "yyyy/MM/dd",
          "yyyyMM",
          "yyyy-MM",
          "yyyyMMddHH",
          "yyyyMMddHHmmss",
          "yyyy-MM-dd HH:mm:ss",
          "yyyy-MM-dd'T'HH:mm:ss");

  private final String text;
  private final @Nullable DateTimeFormatter pattern;

  private TimeFormat(String text, @Nullable DateTimeFormatter pattern) {
    this.text = text;
    this.pattern = pattern;
  }

  /**
   * Parses a format.
   *
   * @throws IllegalArgumentException saying what to write instead
   */
  public static TimeFormat parse(String text) {
    if (text.equalsIgnoreCase(SECONDS) || text.equalsIgnoreCase(MILLIS)) {
      return new TimeFormat(text.toLowerCase(Locale.ROOT), null);
    }
    List<String> fields = fields(text);
    if (fields.isEmpty()
        || fields.size() > FIELDS.size()
        || !fields.containsAll(FIELDS.subList(0, fields.size()))
        || text.chars().filter(c -> c == '\'').count() % 2 == 1
        || text.matches("(?s).*[\\[\\]{}#].*")) {
      throw new IllegalArgumentException(
          "not a time format. Write one like yyyyMMdd or yyyy-MM-dd HH:mm:ss, in which case counts, or epoch_seconds or epoch_millis.");
    }
    return new TimeFormat(
        text,
        new DateTimeFormatterBuilder()
            .appendPattern(text.replace("yyyy", "uuuu"))
            .parseDefaulting(ChronoField.MONTH_OF_YEAR, 1)
            .parseDefaulting(ChronoField.DAY_OF_MONTH, 1)
            .parseDefaulting(ChronoField.HOUR_OF_DAY, 0)
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT));
  }

  /** The usual format in which this value is a time of the years 1900 to 2199. */
  public static Optional<TimeFormat> of(String value) {
    return USUAL.stream()
        .filter(unused -> value.matches("(19|20|21).*"))
        .map(TimeFormat::parse)
        .filter(format -> format.read(value) != null)
        .findFirst();
  }

  public boolean isEpoch() {
    return pattern == null;
  }

  /** Whether an earlier time is always the smaller text. */
  public boolean sortsAsText() {
    List<String> fields = fields(text);
    return pattern != null && fields.equals(FIELDS.subList(0, fields.size()));
  }

  /** Whether every time is a number, and an earlier one the smaller. */
  public boolean sortsAsNumber() {
    return pattern == null || (sortsAsText() && text.matches("[a-zA-Z]+"));
  }

  /** The value that stands for the day, month or other span in which this time lies. */
  public String write(ZonedDateTime time) {
    if (pattern != null) {
      return pattern.format(time);
    }
    return Long.toString(
        text.equals(SECONDS) ? time.toEpochSecond() : time.toInstant().toEpochMilli());
  }

  /** A number that is smaller for an earlier time; null if the value is no time in this format. */
  public @Nullable Long read(String value) {
    try {
      return pattern == null
          ? Long.parseLong(value)
          : LocalDateTime.parse(value, pattern).toInstant(ZoneOffset.UTC).toEpochMilli();
    } catch (NumberFormatException | DateTimeException | ArithmeticException notATime) {
      return null;
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimeFormat format && text.equals(format.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  @Override
  public String toString() {
    return text;
  }

  private static List<String> fields(String pattern) {
    return Pattern.compile("([a-zA-Z])\\1*")
        .matcher(pattern.replaceAll("'[^']*'", " "))
        .results()
        .map(match -> match.group())
        .toList();
  }
}
