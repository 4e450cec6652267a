package io.icelift.lake.merge;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** What is known of incoming entries without holding them: how many, and roughly which. */
public final class Census implements Serializable {
  private static final long serialVersionUID = 1L;

  /** Up to this many entries in a load, the hashes of their keys are kept. */
  public static final int MOST_HASHES = 2_000_000;

  // What a map entry and its objects add to the packed bytes.
  private static final int BYTES_PER_ENTRY = 128;

  private final List<Range> keyRanges;

  private final int mostHashes;
  private long[] hashes = new long[0];
  private int hashCount;
  private long rows;
  private long leftOut;
  private long present;
  private long aged;
  private long bytes;
  private long invalidValues;

  public Census(MergeRules rules, int mostHashes) {
    this.keyRanges = Range.of(rules.columns(), rules.key(), !rules.byContent());

    this.mostHashes = mostHashes;
  }

  public long rows() {
    return rows;
  }

  public long leftOut() {
    return leftOut;
  }

  /** Rows that lay before the target's cutoff. */
  public long aged() {
    return aged;
  }

  public long present() {
    return present;
  }

  public long invalidValues() {
    return invalidValues;
  }

  /** The heap that a merge of all these entries would take. */
  public long memory() {
    return bytes + (rows + leftOut + present) * BYTES_PER_ENTRY;
  }

  /** True of every target row that can have the key of an incoming or left-out row. */
  public Expression keyBounds() {
    return rows + leftOut == 0 ? Expressions.alwaysFalse() : Range.allOf(keyRanges);
  }

  public void add(Census other) {
    boolean complete = hasAllHashes() && other.hasAllHashes();
    for (int i = 0; i < keyRanges.size(); i++) {
      keyRanges.get(i).add(other.keyRanges.get(i));
    }

    for (int i = 0; complete && i < other.hashCount; i += 2) {
      keep(other.hashes[i], other.hashes[i + 1]);
    }
    rows += other.rows;
    leftOut += other.leftOut;
    present += other.present;
    aged += other.aged;
    bytes += other.bytes;
    invalidValues += other.invalidValues;
  }

  /** What a task needs to pass over target rows that no incoming row can concern. */
  public Sieve sieve() {
    return new Sieve(hasAllHashes() ? Arrays.copyOf(hashes, hashCount) : null);
  }

  void addAged() {
    aged++;
  }

  void addPresent(int size) {
    present++;
    bytes += size;
  }

  void add(Entry.Kind kind, StructLike row, int size, long keyHash, long versionHash) {
    keyRanges.forEach(range -> range.add(row));
    if (kind == Entry.Kind.ROW) {

      rows++;
    } else {
      leftOut++;
    }
    bytes += size;
    keep(keyHash, kind == Entry.Kind.ROW ? versionHash : keyHash);
  }

  void setInvalidValues(long count) {
    invalidValues = count;
  }

  private boolean hasAllHashes() {
    return hashCount == 2 * (rows + leftOut);
  }

  private void keep(long keyHash, long versionHash) {
    if (hashCount < 2 * mostHashes) {
      if (hashCount == hashes.length) {
        hashes = Arrays.copyOf(hashes, Math.min(2 * mostHashes, Math.max(64, 2 * hashCount)));
      }
      hashes[hashCount++] = keyHash;
      hashes[hashCount++] = versionHash;
    }
  }
}
