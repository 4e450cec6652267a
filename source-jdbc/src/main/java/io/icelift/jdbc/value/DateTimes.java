package io.icelift.jdbc.value;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;

/**
 * Parses {@code yyyy-MM-dd[ HH:mm:ss[.ffffff][+HH[:mm[:ss]]]][ BC]} in the proleptic Gregorian
 * calendar, which MySQL, PostgreSQL and Iceberg share. A year may have more than four digits.
 */
final class DateTimes {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long SECONDS_PER_DAY = 86_400;
  private static final int SHORTEST_YEAR = 4;
  private static final int MONTH_AND_DAY = "-MM-dd".length();
  private static final int TIME_OF_DAY = " HH:mm:ss".length();

  private DateTimes() {}

  static int parseDays(byte[] text, int from, int to) {
    return Math.toIntExact(days(text, from, to, yearEnd(text, from, to)));
  }

  /** Microseconds since 1970. An offset in the text wins over the given one. */
  static long parseMicros(byte[] text, int from, int to, int offsetSeconds) {
    int yearEnd = yearEnd(text, from, to);
    int at = yearEnd + MONTH_AND_DAY;
    if (at + TIME_OF_DAY > to) {
      throw InvalidValue.of(text, from, to, "is not a timestamp");
    }
    long seconds =
        days(text, from, to, yearEnd) * SECONDS_PER_DAY
            + pair(text, at + 1) * 3600L
            + pair(text, at + 4) * 60L
            + pair(text, at + 7);
    at += TIME_OF_DAY;
    int micros = 0;
    if (at < to && text[at] == '.') {
      at++;
      for (int unit = 100_000; at < to && isDigit(text[at]); unit /= 10) {
        micros += (text[at++] - '0') * unit;
      }
    }
    boolean hasOffset = at < to && (text[at] == '+' || text[at] == '-');
    seconds -= hasOffset ? offset(text, at, to) : offsetSeconds;
    try {
      return Math.addExact(Math.multiplyExact(seconds, MICROS_PER_SECOND), micros);
    } catch (ArithmeticException e) {
      throw InvalidValue.of(text, from, to, "lies beyond the last timestamp");
    }
  }

  private static int yearEnd(byte[] text, int from, int to) {
    int end = from + SHORTEST_YEAR;
    while (end < to && text[end] != '-') {
      end++;
    }
    if (end + MONTH_AND_DAY > to || !isDigit(text[from])) {
      throw InvalidValue.of(text, from, to, "is not a date");
    }
    return end;
  }

  private static long days(byte[] text, int from, int to, int yearEnd) {
    int year = 0;
    for (int i = from; i < yearEnd; i++) {
      year = year * 10 + text[i] - '0';
    }
    if (text[to - 1] == 'C') {
      year = 1 - year;
    }
    int month = pair(text, yearEnd + 1);
    int day = pair(text, yearEnd + 4);
    if (month < 1
        || month > 12
        || day < 1
        || (day > 28 && day > Month.of(month).length(Year.isLeap(year)))) {
      throw InvalidValue.of(text, from, to, "is not a date");
    }
    return LocalDate.of(year, month, day).toEpochDay();
  }

  private static int offset(byte[] text, int sign, int to) {
    int seconds = pair(text, sign + 1) * 3600;
    for (int at = sign + 3, unit = 60; at < to && text[at] == ':'; at += 3, unit /= 60) {
      seconds += pair(text, at + 1) * unit;
    }
    return text[sign] == '-' ? -seconds : seconds;
  }

  private static int pair(byte[] text, int at) {
    return (text[at] - '0') * 10 + text[at + 1] - '0';
  }

  private static boolean isDigit(byte character) {
    return character >= '0' && character <= '9';
  }
}
