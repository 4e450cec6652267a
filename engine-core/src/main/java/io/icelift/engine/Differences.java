package io.icelift.engine;

import java.io.Serializable;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * How a target's rows differ from what its source gives.
 *
 * @param unjudged rows that only the target has, where that need not be wrong
 * @param columns in how many of the differing rows each column differs
 * @param samples of each kind, drift first
 */
public record Differences(
    long sourceRows,
    long targetRows,
    Count missing,
    Count extra,
    Count differing,
    long unjudged,
    Map<String, Long> columns,
    List<Sample> samples)
    implements Serializable {

  public enum Kind {
    MISSING,
    EXTRA,
    DIFFERING
  }

  /**
   * @param drift rows that no ordinary run will correct
   * @param pending rows that the next run will
   */
  public record Count(long drift, long pending) implements Serializable {
    public static final Count NONE = new Count(0, 0);

    public long all() {
      return drift + pending;
    }

    public Count plus(Count other) {
      return new Count(drift + other.drift, pending + other.pending);
    }
  }

  /**
   * @param row its key, or its first cells if there is none
   * @param columns those that differ
   */
  public record Sample(Kind kind, boolean pending, String row, List<String> columns)
      implements Serializable {}

  public static Differences none(long sourceRows, long targetRows) {
    return new Differences(
        sourceRows, targetRows, Count.NONE, Count.NONE, Count.NONE, 0, Map.of(), List.of());
  }

  public Count total() {
    return missing.plus(extra).plus(differing);
  }

  /** Keeps so many samples of each kind. */
  public Differences plus(Differences other, int shown) {
    Map<String, Long> bothColumns = new TreeMap<>(columns);
    other.columns.forEach((column, rows) -> bothColumns.merge(column, rows, Long::sum));
    // Shorter first puts whole numbers in order.
    Comparator<Sample> order =
        Comparator.comparing(Sample::pending)
            .thenComparingInt(sample -> sample.row().length())
            .thenComparing(Sample::row);
    List<Sample> bothSamples =
        Stream.of(Kind.values())
            .flatMap(
                kind ->
                    Stream.concat(samples.stream(), other.samples.stream())
                        .filter(sample -> sample.kind() == kind)
                        .sorted(order)
                        .limit(shown))
            .toList();
    return new Differences(
        sourceRows + other.sourceRows,
        targetRows + other.targetRows,
        missing.plus(other.missing),
        extra.plus(other.extra),
        differing.plus(other.differing),
        unjudged + other.unjudged,
        bothColumns,
        bothSamples);
  }
}
