package io.icelift.lake.merge;

import static java.util.Objects.requireNonNull;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapper;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decides, for one part of the keys, which incoming rows to write and which target rows to delete.
 * It holds that part's incoming entries in memory; the target's stream past.
 */
public final class Merge {
  private final MergeRules rules;
  private final RowCodec all;
  private final RowCodec tracked;
  private final RowCodec compared;
  private final Bytes packed = new Bytes();
  private final Comparator<StructLike> byVersion;
  private final Comparator<StructLike> byIncr;
  private final Comparator<StructLike> bySourceKey;
  private final MessageDigest digest = Entry.newDigest();
  private final Map<Entry, Candidate> candidates = new LinkedHashMap<>();
  private final Map<Integer, LongStream.Builder> deleted = new TreeMap<>();

  /** Rows to delete from a numbered data file. */
  public record Deletion(int file, long[] positions) implements Serializable {}

  private static final class Candidate {
    private Entry entry;
    private long copiesToWrite = 1;
    private boolean tied;

    // In an append: further rows that agree with this one in the compared columns only.
    private @Nullable List<Entry> alike;
    private long copiesLoaded;

    Candidate(Entry entry) {
      this.entry = entry;
    }
  }

  private Merge(MergeRules rules) {
    this.rules = rules;
    this.all = new RowCodec(rules.columns(), Columns.names(rules.columns()));
    this.tracked = new RowCodec(rules.columns(), rules.tracked());
    this.compared = new RowCodec(rules.columns(), rules.compared());
    this.byVersion = order(rules.columns(), rules.version());
    this.byIncr = order(rules.columns(), rules.incr());
    this.bySourceKey = order(rules.columns(), rules.sourceKey());
  }

  /**
   * Merges one part.
   *
   * @param incoming blocks of all the incoming entries of that part
   * @param written receives the rows to write
   */
  public static List<Deletion> run(
      MergeRules rules, Iterator<byte[]> incoming, Entries target, Consumer<StructLike> written) {
    Merge merge = new Merge(rules);
    Entries entries = Entries.of(incoming);
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      merge.add(entry);
    }
    merge.refuseTies();
    for (Entry entry = target.next(); entry != null; entry = target.next()) {
      merge.meet(entry);
    }
    merge.write(written);
    List<Deletion> deletions = new ArrayList<>();
    merge.deleted.forEach(
        (file, positions) -> deletions.add(new Deletion(file, positions.build().toArray())));
    return deletions;
  }

  private void add(Entry entry) {
    Candidate held = candidates.putIfAbsent(entry, new Candidate(entry));
    if (held == null) {
      return;
    }
    boolean same =
        entry.kind() == held.entry.kind() && entry.payload().equals(held.entry.payload());
    if (rules.byContent()) {
      if (same) {
        held.copiesToWrite++;
      } else {
        held.alike = held.alike == null ? new ArrayList<>() : held.alike;
        held.alike.add(entry);
      }
      return;
    }
    if (rules.shardColumn() != null
        && entry.kind() != Entry.Kind.PRESENT
        && held.entry.kind() != Entry.Kind.PRESENT) {
      refuseOtherShard(rowOf(held.entry), entry, "");
    }
    int later = same ? -1 : compare(entry, held.entry);
    if (later > 0) {
      held.entry = entry;
      held.tied = false;
    } else if (later == 0 && entry.kind() == Entry.Kind.ROW) {
      held.tied = true;
    }
  }

  private int compare(Entry one, Entry other) {
    int kinds = other.kind().compareTo(one.kind());
    boolean undated = one.kind() == Entry.Kind.PRESENT || other.kind() == Entry.Kind.PRESENT;
    if (undated || (kinds != 0 && rules.keyIsSourceKey())) {
      return kinds;
    }
    int versions = byVersion.compare(rowOf(one), rowOf(other));
    return versions != 0 ? versions : kinds;
  }

  private void refuseTies() {
    for (Candidate candidate : candidates.values()) {
      if (candidate.tied) {
        StructLike row = rowOf(candidate.entry);
        String version =
            rules.version().isEmpty()
                ? ""
                : " and " + RowMapper.describe(row, rules.columns(), rules.incr());
        throw new IceliftException(
            Fault.DATA,
            "Cannot load "
                + rules.table()
                + ": different rows have "
                + RowMapper.describe(row, rules.columns(), rules.key())
                + version
                + ", and nothing tells which is the latest. Add the columns that tell them apart to key_fields.");
      }
    }
  }

  private void meet(Entry entry) {
    Candidate candidate = candidates.get(entry);
    if (rules.byContent()) {
      if (candidate != null) {
        candidate.copiesLoaded++;
      }
      return;
    }
    TargetRow row = TargetRow.read(entry.payload());
    if (rules.keysPerScope() && !row.inScope()) {
      return;
    }
    // Where all was read, the other shard has shown that it lost the key.
    if (rules.shardColumn() != null
        && !rules.readsAll()
        && candidate != null
        && candidate.entry.kind() != Entry.Kind.PRESENT) {
      refuseOtherShard(
          trackedOf(row), candidate.entry, " If the row has moved, run once with --full-refresh.");
    }
    boolean goes;
    if (candidate == null) {
      goes = rules.deletesAbsent() && row.inScope();
    } else if (candidate.entry.kind() == Entry.Kind.PRESENT) {
      goes = false;
    } else if (candidate.copiesToWrite > 0
        && (equal(row, candidate.entry) || staysAsNewer(row, candidate.entry))) {
      candidate.copiesToWrite = 0;
      goes = false;
    } else {
      goes = candidate.entry.kind() == Entry.Kind.ROW || row.inScope();
    }
    if (goes) {
      deleted.computeIfAbsent(row.file(), file -> LongStream.builder()).add(row.position());
    }
  }

  private boolean equal(TargetRow row, Entry incoming) {
    return incoming.kind() == Entry.Kind.ROW
        && row.digest().length > 0
        && Arrays.equals(row.digest(), digestOf(incoming));
  }

  private byte[] digestOf(Entry incoming) {
    if (rules.labels().isEmpty()) {
      return incoming.payloadDigest(digest);
    }
    compared.write(rowOf(incoming), packed.clear());
    return Entry.digest(packed.array(), 0, packed.size(), digest);
  }

  private void refuseOtherShard(StructLike known, Entry incoming, String otherRemedy) {
    int position = Columns.position(rules.columns(), requireNonNull(rules.shardColumn()));
    StructLike row = rowOf(incoming);
    Object one = known.get(position, Object.class);
    Object other = row.get(position, Object.class);
    if (one != null && !one.equals(other)) {
      throw new IceliftException(
          Fault.DATA,
          "Cannot load "
              + rules.table()
              + ": the key "
              + RowMapper.describe(row, rules.columns(), rules.key())
              + " comes from both shard "
              + one
              + " and shard "
              + other
              + ". If keys are unique only within a shard, set the option shard_column, add that column to any key_fields, and run with --full-refresh."
              + otherRemedy);
    }
  }

  private StructLike trackedOf(TargetRow row) {
    return tracked.read(row.version().duplicate(), newRow());
  }

  private boolean staysAsNewer(TargetRow row, Entry incoming) {
    if (rules.newerRow() == MergeRules.NewerRow.NEVER) {
      return false;
    }
    StructLike incomingRow = rowOf(incoming);
    boolean undated = byIncr.compare(incomingRow, newRow()) == 0;
    StructLike held = trackedOf(row);
    // What the source gives for a row is that row's present state, however it is dated.
    boolean sameRow =
        undated && !rules.sourceKey().isEmpty() && bySourceKey.compare(held, incomingRow) == 0;
    return (undated || rules.newerRow() == MergeRules.NewerRow.ALWAYS)
        && !sameRow
        && byIncr.compare(held, incomingRow) > 0;
  }

  private void write(Consumer<StructLike> written) {
    Row row = newRow();
    for (Candidate candidate : candidates.values()) {
      List<Entry> alike = Objects.requireNonNullElse(candidate.alike, List.of());
      long missing = candidate.copiesToWrite + alike.size() - candidate.copiesLoaded;
      if (candidate.entry.kind() != Entry.Kind.ROW || missing <= 0) {
        continue;
      }
      if (!alike.isEmpty() && candidate.copiesLoaded > 0) {
        throw new IceliftException(
            Fault.DATA,
            "Cannot append to "
                + rules.table()
                + ": several rows have "
                + RowMapper.describe(rowOf(candidate.entry), rules.columns(), rules.key())
                + ", and nothing tells which of them are already loaded. Load a source column that tells them apart, and run with --full-refresh.");
      }
      for (long copy = alike.size(); copy < missing; copy++) {
        written.accept(all.read(candidate.entry.payload(), row));
      }
      alike.forEach(entry -> written.accept(all.read(entry.payload(), row)));
    }
  }

  private StructLike rowOf(Entry entry) {
    return all.read(entry.payload(), newRow());
  }

  private Row newRow() {
    return new Row(rules.columns().columns().size());
  }

  /** NULL is older than every value. */
  private static Comparator<StructLike> order(Schema rows, List<String> columns) {
    Comparator<StructLike> order = Comparator.comparingInt(unused -> 0);
    for (String name : columns) {
      int position = Columns.position(rows, name);
      Type type = rows.columns().get(position).type();
      if (type.isPrimitiveType()) {
        Comparator<Object> values = Comparators.forType(type.asPrimitiveType());
        order =
            order.thenComparing(
                row -> row.get(position, Object.class), Comparator.nullsFirst(values));
      }
    }
    return order;
  }
}
