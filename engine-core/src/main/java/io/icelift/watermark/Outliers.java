package io.icelift.watermark;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an integer watermark from following a few values that lie far above the others, such as a
 * test row with the id 999999999. The rows that come after it would stay behind the watermark for
 * good. Taking a value for an outlier by mistake only reads its row again.
 */
public final class Outliers {
  /**
   * How many of the largest values to look at. Where all lie above a gap, the counter has moved.
   */
  public static final int LOOKED_AT = 101;

  private static final double LEAST_GAP = 1000;
  private static final double LEAST_SHARE = 0.01;

  private Outliers() {}

  /**
   * Whether the largest values are worth a look.
   *
   * @param rows how many the window has; zero if that is not known
   */
  public static boolean arePossible(Mark largest, @Nullable Watermark previous, long rows) {
    if (largest.kind() != Mark.Kind.INTEGER) {
      return false;
    }
    Mark before = previous == null ? null : previous.largest();
    return before == null || isGap((double) largest.value() - (double) rows, before);
  }

  /**
   * The largest value that is no outlier.
   *
   * @param seen the largest of all at an earlier look. A query may read no further than that.
   * @param falling the window's largest values now
   */
  public static @Nullable Mark largestOther(
      Mark seen, List<Mark> falling, @Nullable Watermark previous) {
    Mark other = belowFirstGap(falling, previous == null ? null : previous.largest());
    return other != null && other.value() > seen.value() ? seen : other;
  }

  private static @Nullable Mark belowFirstGap(List<Mark> falling, @Nullable Mark before) {
    if (falling.isEmpty()) {
      return null;
    }
    Mark lowest = falling.get(falling.size() - 1);
    if (before != null && falling.size() < LOOKED_AT && isGap((double) lowest.value(), before)) {
      return before;
    }
    for (int i = falling.size() - 1; i > 0; i--) {
      Mark below = falling.get(i);
      Mark above = falling.get(i - 1);
      // A gap that the watermark has already passed is history.
      if ((before == null || above.value() > before.value())
          && isGap((double) above.value(), below)) {
        return before != null && before.value() > below.value() ? before : below;
      }
    }
    return falling.get(0);
  }

  private static boolean isGap(double above, Mark below) {
    double start = (double) below.value();
    return above - start > Math.max(LEAST_GAP, Math.abs(start) * LEAST_SHARE);
  }
}
