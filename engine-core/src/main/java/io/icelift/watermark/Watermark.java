package io.icelift.watermark;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where an incremental load has got to.
 *
 * @param largest the largest value loaded, not counting values in the future
 * @param safeFrom no row that was uncommitted at that load has a smaller value; null if the next
 *     load must read everything. Its window starts {@code lookback} before this.
 * @param seenAt the database's clock when {@code largest} was first seen
 * @param lakePosition where a lake source stood
 */
public record Watermark(
    String column,
    @Nullable Mark largest,
    @Nullable Mark safeFrom,
    @Nullable Instant seenAt,
    @Nullable String lakePosition) {
  private static final Duration SMALLEST_GAIN = Duration.ofMinutes(1);

  /**
   * False if keeping the stored watermark costs next to nothing. The age of open transactions
   * varies from run to run, and that alone should not make a commit.
   */
  public boolean supersedes(Watermark stored) {
    if (!column.equals(stored.column)
        || !Objects.equals(largest, stored.largest)
        || !Objects.equals(lakePosition, stored.lakePosition)) {
      return true;
    }
    if (safeFrom == null || stored.safeFrom == null || safeFrom.kind() == Mark.Kind.INTEGER) {
      return !Objects.equals(safeFrom, stored.safeFrom);
    }
    return safeFrom.value() < stored.safeFrom.value()
        || safeFrom.minus(SMALLEST_GAIN).value() >= stored.safeFrom.value();
  }
}
