package io.icelift.lake.merge;

import io.icelift.engine.Differences;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapper;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.util.ByteBuffers;

/**
 * Finds how one part of the keys differs between source and target, and what would repair that. It
 * holds that part's rows in memory. Equal rows cancel out one for one, so no key is needed.
 */
public final class Diff {
  private static final int CELLS_SHOWN_WITHOUT_A_KEY = 6;

  private final DiffRules rules;
  private final Schema columns;
  private final RowCodec all;
  private final UnaryOperator<ByteBuffer> comparedPart;
  private final Function<StructLike, Bytes> keyOf;
  private final Map<String, RowCodec> eachColumn = new LinkedHashMap<>();
  private final Map<ByteBuffer, Copies> byContent = new LinkedHashMap<>();
  private final Set<ByteBuffer> inNextWindow = new HashSet<>();
  private final Set<ByteBuffer> stillInSource = new HashSet<>();
  private final Map<Differences.Kind, Differences.Count> counts =
      new EnumMap<>(Differences.Kind.class);
  private final Map<String, Long> differingColumns = new TreeMap<>();
  private final List<Differences.Sample> samples = new ArrayList<>();
  private final Map<Integer, LongStream.Builder> deleted = new TreeMap<>();
  private final Bytes one = new Bytes();
  private final Bytes other = new Bytes();
  private long superseded;
  private long unjudged;

  /** The differences count as source rows only those to subtract: earlier versions of a key. */
  public record Result(Differences differences, List<Merge.Deletion> deletions) {}

  private record Place(int file, long position, boolean mustBeInSource) {}

  /** Rows that are equal in the compared columns. */
  private static final class Copies {
    private final ByteBuffer key;
    private final ByteBuffer row;
    private final List<Place> surplus = new ArrayList<>(0);
    private boolean inSource;
    private long lacking;

    Copies(ByteBuffer key, ByteBuffer row) {
      this.key = key;
      this.row = row;
    }
  }

  private Diff(DiffRules rules) {
    this.rules = rules;
    this.columns = rules.merge().columns();
    this.all = rules.allColumns();
    this.comparedPart = rules.comparedPart();
    this.keyOf = rules.merge().keyPacker(columns);
    rules.compared().forEach(name -> eachColumn.put(name, new RowCodec(columns, List.of(name))));
  }

  /**
   * Compares one part.
   *
   * @param source blocks of all that the source has of that part
   * @param others blocks of the target's rows, and of the entries that the next load would read
   * @param written receives the rows that a repair writes
   */
  public static Result run(
      DiffRules rules, List<byte[]> source, Iterator<byte[]> others, Consumer<StructLike> written) {
    Diff diff = new Diff(rules);
    diff.expect(source);
    Entries entries = Entries.of(others);
    for (Entry entry = entries.next(); entry != null; entry = entries.next()) {
      diff.meet(entry);
    }
    diff.judge(written);
    return diff.result();
  }

  private void expect(List<byte[]> source) {
    Entries rows = Entries.of(source.iterator()).filter(entry -> entry.kind() == Entry.Kind.ROW);
    for (Entry entry = rows.next(); entry != null; entry = rows.next()) {
      superseded++;
      if (!rules.latestPerKey()) {
        expect(entry.key(), entry.payload());
      }
    }
    if (rules.latestPerKey()) {
      // What a load into an empty target would write.
      var unused =
          Merge.run(
              rules.merge(),
              source.iterator(),
              Entries.of(Collections.emptyIterator()),
              row ->
                  expect(
                      ByteBuffer.wrap(keyOf.apply(row).toArray()),
                      ByteBuffer.wrap(all.write(row, one.clear()).toArray())));
    }
  }

  private void expect(ByteBuffer key, ByteBuffer row) {
    Copies copies = copiesOf(key, row);
    copies.inSource = true;
    copies.lacking++;
    superseded--;
  }

  private void meet(Entry entry) {
    if (entry.kind() != Entry.Kind.TARGET) {
      (entry.kind() == Entry.Kind.PRESENT ? stillInSource : inNextWindow).add(entry.key());
      return;
    }
    TargetRow row = TargetRow.read(entry.payload());
    Copies copies = copiesOf(entry.key(), row.version());
    if (copies.lacking > 0) {
      copies.lacking--;
    } else {
      copies.surplus.add(new Place(row.file(), row.position(), row.inScope()));
    }
  }

  private Copies copiesOf(ByteBuffer key, ByteBuffer row) {
    ByteBuffer content = comparedPart.apply(row);
    return byContent.computeIfAbsent(ByteBuffers.copy(content), unused -> new Copies(key, row));
  }

  private void judge(Consumer<StructLike> written) {
    Map<ByteBuffer, Deque<Copies>> lackingByKey = new HashMap<>();
    Set<ByteBuffer> sourceKeys = new HashSet<>();
    for (Copies copies : byContent.values()) {
      if (copies.inSource && !rules.merge().byContent()) {
        sourceKeys.add(copies.key);
      }
      if (copies.lacking > 0) {
        lackingByKey.computeIfAbsent(copies.key, key -> new ArrayDeque<>(1)).add(copies);
      }
    }
    for (Copies held : byContent.values()) {
      for (Place place : held.surplus) {
        Deque<Copies> lacking = lackingByKey.get(held.key);
        if (lacking == null || lacking.isEmpty()) {
          judgeExtra(held, place, sourceKeys.contains(held.key));
          continue;
        }
        Copies wanted = lacking.element();
        if (--wanted.lacking == 0) {
          lacking.remove();
        }
        found(
            Differences.Kind.DIFFERING,
            rules.upserts() && inNextWindow.contains(held.key),
            wanted,
            columnsThatDiffer(wanted, held));
        delete(place);
        written.accept(rowOf(wanted));
      }
    }
    for (Copies wanted : byContent.values()) {
      for (; wanted.lacking > 0; wanted.lacking--) {
        found(Differences.Kind.MISSING, inNextWindow.contains(wanted.key), wanted, List.of());
        written.accept(rowOf(wanted));
      }
    }
  }

  private void judgeExtra(Copies held, Place place, boolean repeatsKey) {
    boolean read = rules.upserts() && inNextWindow.contains(held.key);
    if (repeatsKey || (place.mustBeInSource() && (rules.judgesExtra() || read))) {
      boolean synced = rules.syncsDeletes() && !repeatsKey && !stillInSource.contains(held.key);
      found(Differences.Kind.EXTRA, read || synced, held, List.of());
      if (repeatsKey || read || rules.deletesExtra()) {
        delete(place);
      }
    } else if (place.mustBeInSource()) {
      unjudged++;
    }
  }

  private List<String> columnsThatDiffer(Copies wanted, Copies held) {
    StructLike source = rowOf(wanted);
    StructLike target = rowOf(held);
    List<String> names = new ArrayList<>();
    eachColumn.forEach(
        (name, codec) -> {
          if (!codec
              .write(source, one.clear())
              .view()
              .equals(codec.write(target, other.clear()).view())) {
            names.add(name);
            differingColumns.merge(name, 1L, Long::sum);
          }
        });
    return names;
  }

  private void found(
      Differences.Kind kind, boolean pending, Copies copies, List<String> differing) {
    Differences.Count count =
        counts.merge(
            kind, new Differences.Count(pending ? 0 : 1, pending ? 1 : 0), Differences.Count::plus);
    if ((pending ? count.pending() : count.drift()) <= rules.shown()) {
      List<String> key = rules.merge().key();
      int cells =
          rules.merge().byContent() ? Math.min(key.size(), CELLS_SHOWN_WITHOUT_A_KEY) : key.size();
      String row =
          RowMapper.describe(rowOf(copies), columns, key.subList(0, cells))
              + (cells < key.size() ? ", ..." : "");
      samples.add(new Differences.Sample(kind, pending, row, differing));
    }
  }

  private void delete(Place place) {
    deleted.computeIfAbsent(place.file(), file -> LongStream.builder()).add(place.position());
  }

  private StructLike rowOf(Copies copies) {
    return all.read(copies.row.duplicate(), new Row(columns.columns().size()));
  }

  private Result result() {
    Function<Differences.Kind, Differences.Count> count =
        kind -> counts.getOrDefault(kind, Differences.Count.NONE);
    return new Result(
        new Differences(
            -superseded,
            0,
            count.apply(Differences.Kind.MISSING),
            count.apply(Differences.Kind.EXTRA),
            count.apply(Differences.Kind.DIFFERING),
            unjudged,
            differingColumns,
            samples),
        deleted.entrySet().stream()
            .map(file -> new Merge.Deletion(file.getKey(), file.getValue().build().toArray()))
            .toList());
  }
}
