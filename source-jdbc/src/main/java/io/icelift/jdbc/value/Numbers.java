package io.icelift.jdbc.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;

/** Parses numbers from ASCII without making a String. */
final class Numbers {
  private static final int DIGITS_IN_LONG = 18;

  private Numbers() {}

  static long parseLong(byte[] text) {
    if (text.length > DIGITS_IN_LONG) {
      return Long.parseLong(new String(text, ISO_8859_1));
    }
    boolean negative = text[0] == '-';
    long value = 0;
    for (int i = negative ? 1 : 0; i < text.length; i++) {
      int digit = text[i] - '0';
      if (digit < 0 || digit > 9) {
        throw InvalidValue.of(text, "is not an integer");
      }
      value = value * 10 + digit;
    }
    return negative ? -value : value;
  }

  static BigDecimal parseDecimal(byte[] text, int precision, int scale) {
    boolean negative = text[0] == '-';
    int point = scale == 0 ? -1 : text.length - scale - 1;
    int digits = text.length - (negative ? 1 : 0) - (scale == 0 ? 0 : 1);
    if (digits > Math.min(precision, DIGITS_IN_LONG)
        || (scale > 0 && (point < 0 || text[point] != '.'))) {
      return parseAnyDecimal(text, precision, scale);
    }
    long unscaled = 0;
    for (int i = negative ? 1 : 0; i < text.length; i++) {
      int digit = text[i] - '0';
      if (digit >= 0 && digit <= 9) {
        unscaled = unscaled * 10 + digit;
      } else if (i != point) {
        return parseAnyDecimal(text, precision, scale);
      }
    }
    return BigDecimal.valueOf(negative ? -unscaled : unscaled, scale);
  }

  /** The same number at a column's scale. */
  static BigDecimal fit(BigDecimal value, int precision, int scale) {
    BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
    if (scaled.precision() > precision || scaled.compareTo(value) != 0) {
      throw InvalidValue.of(value, "does not fit decimal(" + precision + "," + scale + ")");
    }
    return scaled;
  }

  private static BigDecimal parseAnyDecimal(byte[] text, int precision, int scale) {
    try {
      return fit(new BigDecimal(new String(text, ISO_8859_1)), precision, scale);
    } catch (NumberFormatException e) {
      throw InvalidValue.of(text, "is not a number");
    }
  }
}
