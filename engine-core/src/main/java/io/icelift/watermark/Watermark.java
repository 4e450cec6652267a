package io.icelift.watermark;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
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
 * @param shards each shard's own, by name. The marks here then only sum those up.
 */
public record Watermark(
    String column,
    @Nullable Mark largest,
    @Nullable Mark safeFrom,
    @Nullable Instant seenAt,
    @Nullable String lakePosition,
    Map<String, Watermark> shards) {
  private static final Duration SMALLEST_GAIN = Duration.ofMinutes(1);

  public Watermark {
    shards = Map.copyOf(shards);
  }

  /** Of a single table. */
  public Watermark(
      String column,
      @Nullable Mark largest,
      @Nullable Mark safeFrom,
      @Nullable Instant seenAt,
      @Nullable String lakePosition) {
    this(column, largest, safeFrom, seenAt, lakePosition, Map.of());
  }

  public static Watermark ofShards(String column, Map<String, Watermark> shards) {
    return new Watermark(
        column,
        Mark.largest(shards.values().stream().map(Watermark::largest)),
        Mark.smallest(shards.values().stream().map(Watermark::safeFrom)),
        null,
        null,
        shards);
  }

  /** Null for a new shard. A watermark that was set by hand, and so never seen, holds for all. */
  public @Nullable Watermark of(String shard) {
    return shards.isEmpty() && seenAt == null ? this : shards.get(shard);
  }

  /**
   * False if keeping the stored watermark costs next to nothing. The age of open transactions
   * varies from run to run, and that alone should not make a commit.
   */
  public boolean supersedes(Watermark stored) {
    if (!shards.isEmpty() || !stored.shards.isEmpty()) {
      return !shards.keySet().equals(stored.shards.keySet())
          || shards.entrySet().stream()
              .anyMatch(
                  shard ->
                      shard
                          .getValue()
                          .supersedes(requireNonNull(stored.shards.get(shard.getKey()))));
    }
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
