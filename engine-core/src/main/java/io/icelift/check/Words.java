package io.icelift.check;

import java.time.Duration;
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

  /** As {@code 4.2s}, {@code 3m07s} or {@code 2h05m}. */
  public static String duration(long milliseconds) {
    Duration span = Duration.ofMillis(milliseconds);
    if (span.toMinutes() == 0) {
      return String.format(Locale.ROOT, "%.1fs", milliseconds / 1000.0);
    }
    return span.toHours() == 0
        ? String.format(Locale.ROOT, "%dm%02ds", span.toMinutes(), span.toSecondsPart())
        : String.format(Locale.ROOT, "%dh%02dm", span.toHours(), span.toMinutesPart());
  }

  /** In powers of 1,000. */
  public static String size(long bytes) {
    int power = (Long.toString(bytes).length() - 1) / 3;
    return bytes < 1000
        ? bytes + " B"
        : String.format(
            Locale.ROOT, "%.1f %cB", bytes / Math.pow(1000, power), "kMGTPE".charAt(power - 1));
  }

  /** Never 0% or 100% unless it is. */
  public static String percent(long part, long whole) {
    double share = 100.0 * part / whole;
    return part == 0 || part == whole
        ? (part == 0 ? "0%" : "100%")
        : String.format(Locale.ROOT, "%.1f%%", Math.max(0.1, Math.min(99.9, share)));
  }
}
