package io.icelift.lake.merge;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.shaded.org.apache.parquet.column.values.bloomfilter.XxHash;

/**
 * Sums of row hashes, in buckets by key. Where two sides' sums agree they have the same rows, but
 * for a chance of 2^-64, so only the rows of the other buckets need ever meet.
 */
public final class Tally implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final XxHash HASH = new XxHash();
  private static final int ROWS_PER_BUCKET = 2;
  private static final int FEWEST_BUCKETS = 1 << 10;
  private static final int MOST_BUCKETS = 1 << 21;
  private static final int MOST_BUCKETS_OF_A_JOB = 1 << 23;

  private final long[] sums;
  private long rows;
  private long bytes;

  /** The buckets in which two sides differ. */
  public record Suspects(BitSet buckets, int of) implements Serializable {
    public double share() {
      return (double) buckets.cardinality() / of;
    }

    public Entries among(Entries all) {
      return all.filter(entry -> include(entry.keyHash()));
    }

    boolean include(long keyHash) {
      return buckets.get(bucketOf(keyHash, of));
    }
  }

  /** For one of so many tasks, which each send theirs to the driver. */
  public Tally(long aboutHowManyRows, int tasks) {
    long most = Math.min(MOST_BUCKETS, MOST_BUCKETS_OF_A_JOB / Math.max(1, tasks));
    sums =
        new long
            [Integer.highestOneBit(
                (int)
                    Math.max(FEWEST_BUCKETS, Math.min(most, aboutHowManyRows / ROWS_PER_BUCKET)))];
  }

  /** Tallies of different sizes fold into the smallest. */
  public static Suspects differences(List<Tally> source, List<Tally> target) {
    int size =
        Stream.concat(source.stream(), target.stream())
            .mapToInt(tally -> tally.sums.length)
            .min()
            .orElse(1);
    long[] balance = new long[size];
    source.forEach(tally -> tally.foldInto(balance, 1));
    target.forEach(tally -> tally.foldInto(balance, -1));
    BitSet buckets = new BitSet(size);
    IntStream.range(0, size).filter(i -> balance[i] != 0).forEach(buckets::set);
    return new Suspects(buckets, size);
  }

  public long rows() {
    return rows;
  }

  /** The size of those rows, packed. */
  public long bytes() {
    return bytes;
  }

  /** The same entries, which are added as they pass. */
  public Entries of(Entries source, DiffRules rules) {
    UnaryOperator<ByteBuffer> compared = rules.comparedPart();
    // Only a merge can tell the latest version of a key, so such a bucket must never balance.
    boolean hasVersions = rules.latestPerKey() && !rules.merge().keyIsSourceKey();
    return source.filter(
        entry -> {
          if (entry.kind() == Entry.Kind.ROW) {
            add(entry.keyHash(), compared.apply(entry.payload()));
          }
          if (hasVersions) {
            sums[bucketOf(entry.keyHash(), sums.length)]++;
          }
          return true;
        });
  }

  void add(long keyHash, ByteBuffer row) {
    rows++;
    bytes += row.remaining();
    sums[bucketOf(keyHash, sums.length)] += HASH.hashByteBuffer(row);
  }

  private void foldInto(long[] balance, int sign) {
    for (int i = 0; i < sums.length; i++) {
      balance[bucketOf(i, balance.length)] += sign * sums[i];
    }
  }

  private static int bucketOf(long keyHash, int buckets) {
    return (int) keyHash & (buckets - 1);
  }
}
