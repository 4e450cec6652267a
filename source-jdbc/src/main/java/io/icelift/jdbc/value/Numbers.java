package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Parses numbers from ASCII without making a String. */
final class Numbers {
  static final int DIGITS_IN_LONG = 18;
  private static final long NOT_PLAIN = Long.MIN_VALUE;

  private Numbers() {}

  static long parseLong(byte[] text, int from, int to) {
    if (to - from > DIGITS_IN_LONG || to == from) {
      return Long.parseLong(ascii(text, from, to));
    }
    boolean negative = text[from] == '-';
    long value = 0;
    for (int i = negative ? from + 1 : from; i < to; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        throw InvalidValue.of(text, from, to, "is not an integer");
      }
      value = value * 10 + digit;
    }
    return negative ? -value : value;
  }

  /** For a precision of up to {@link #DIGITS_IN_LONG}. */
  static long parseUnscaled(byte[] text, int from, int to, int precision, int scale) {
    long plain = parsePlain(text, from, to, precision, scale);
    return plain != NOT_PLAIN
        ? plain
        : parseDecimal(text, from, to, precision, scale).unscaledValue().longValueExact();
  }

  static BigDecimal parseDecimal(byte[] text, int from, int to, int precision, int scale) {
    long plain = parsePlain(text, from, to, precision, scale);
    if (plain != NOT_PLAIN) {
      return BigDecimal.valueOf(plain, scale);
    }
    try {
      return fit(new BigDecimal(ascii(text, from, to)), precision, scale);
    } catch (NumberFormatException e) {
      throw InvalidValue.of(text, from, to, "is not a number");
    }
  }

  /** The same number at a column's scale. */
  static BigDecimal fit(BigDecimal value, int precision, int scale) {
    BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
    if (scaled.precision() > precision || scaled.compareTo(value) != 0) {
      throw InvalidValue.of(value, "does not fit decimal(" + precision + "," + scale + ")");
    }
    return scaled;
  }

  /** The unscaled value of a number that is written at its column's scale, and fits a long. */
  private static long parsePlain(byte[] text, int from, int to, int precision, int scale) {
    boolean negative = from < to && text[from] == '-';
    int start = negative ? from + 1 : from;
    int point = scale == 0 ? -1 : to - scale - 1;
    int digits = to - start - (scale == 0 ? 0 : 1);
    if (digits < 1
        || digits > Math.min(precision, DIGITS_IN_LONG)
        || (scale > 0 && (point < start || text[point] != '.'))) {
      return NOT_PLAIN;
    }
    long unscaled = 0;
    for (int i = start; i < to; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        unscaled = unscaled * 10 + digit;
      } else if (i != point) {
        return NOT_PLAIN;
      }
    }
    return negative ? -unscaled : unscaled;
  }

  private static String ascii(byte[] text, int from, int to) {
    return new String(text, from, to - from, ISO_8859_1);
  }
}
