package io.icelift.check;

import java.util.Locale;

/** Numbers in sentences. */
public final class Words {
  private Words() {}

  public static String number(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** Takes a noun whose plural ends in s. */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  public static String rows(long count) {
    return count(count, "row");
  }

  /** Never 0% or 100% unless it is. */
  public static String percent(long part, long whole) {
    double share = 100.0 * part / whole;
    return part == 0 || part == whole
        ? (part == 0 ? "0%" : "100%")
        : String.format(Locale.ROOT, "%.1f%%", Math.max(0.1, Math.min(99.9, share)));
  }
}
