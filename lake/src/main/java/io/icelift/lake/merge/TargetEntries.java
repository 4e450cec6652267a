package io.icelift.lake.merge;

import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.write.PickedRows;
import io.icelift.lake.write.TargetRows;
import io.icelift.load.Columns;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a target's files that incoming rows may concern, as entries. A file's key columns are
 * read first; its other columns only where key and incr_field both match an incoming row.
 */
public final class TargetEntries extends Entries {
  private static final byte[] NO_DIGEST = {};

  /** A data file and its number among those being matched. */
  public record NumberedFile(int number, FileScanTask task) implements Serializable {}

  private final Table table;
  private final MergeRules rules;
  private final Sieve sieve;
  private final Iterator<NumberedFile> files;
  private final Layout identifying;
  private final Layout whole;
  private final RowCodec compared;
  private final MessageDigest digest = Entry.newDigest();
  private final Bytes packed = new Bytes();
  private final Bytes entry = new Bytes();
  private @Nullable Pass pass;

  public TargetEntries(Table table, MergeRules rules, Sieve sieve, Iterator<NumberedFile> files) {
    this.table = table;
    this.rules = rules;
    this.sieve = sieve;
    this.files = files;
    List<String> names = new ArrayList<>(rules.key());
    names.addAll(rules.tracked());
    if (rules.scope() != null) {
      names.addAll(rules.scope().columns());
    }
    this.identifying = new Layout(Columns.project(rules.columns(), names), rules, false);
    this.whole = new Layout(rules.columns(), rules, true);
    this.compared = new RowCodec(rules.columns(), rules.compared());
  }

  @Override
  @Nullable Entry next() {
    while (pass != null || files.hasNext()) {
      Pass current =
          pass != null
              ? pass
              : new Scan(
                  files.next(), sieve.isSelective() || rules.byContent() ? identifying : whole);
      pass = current;
      Entry next = current.next();
      if (next != null) {
        return next;
      }
      close();
      pass = current.following();
    }
    return null;
  }

  @Override
  public void close() {
    try (Pass unused = pass) {
      pass = null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Entry entry(NumberedFile file, Layout layout, StructLike row, Bytes key, long position) {
    byte[] content = NO_DIGEST;
    if (layout.compared()) {
      compared.write(row, packed.clear());
      content = Entry.digest(packed.array(), 0, packed.size(), digest);
    }
    TargetRow.write(
        Entry.begin(entry, Entry.Kind.TARGET, key),
        file.number(),
        position,
        layout.inScope().test(row),
        content);
    return Entry.of(layout.incr().write(row, entry));
  }

  /**
   * How to read rows that have these columns.
   *
   * @param compared whether the rows are whole, and get a digest
   */
  private record Layout(
      Schema columns,
      Function<StructLike, Bytes> key,
      RowCodec incr,
      Predicate<StructLike> inScope,
      boolean compared) {
    Layout(Schema columns, MergeRules rules, boolean compared) {
      this(
          columns,
          rules.keyPacker(columns),
          new RowCodec(columns, rules.tracked()),
          rules.scope() == null ? row -> true : rules.scope().tester(columns),
          compared);
    }
  }

  /** One reading of one file. */
  private interface Pass extends Closeable {
    @Nullable Entry next();

    @Nullable Pass following();
  }

  /** Goes through all live rows, and puts off those that must be compared whole. */
  private final class Scan implements Pass {
    private final NumberedFile file;
    private final Layout layout;
    private final CloseableIterable<StructLike> source;
    private final Iterator<StructLike> rows;
    private final LongStream.Builder toCompare = LongStream.builder();

    Scan(NumberedFile file, Layout layout) {
      this.file = file;
      this.layout = layout;
      this.source = TargetRows.read(table, file.task(), layout.columns());
      this.rows = source.iterator();
    }

    @Override
    public @Nullable Entry next() {
      while (rows.hasNext()) {
        StructLike row = rows.next();
        Bytes key = layout.key().apply(row);
        boolean incoming = sieve.mayHave(key.hash());
        if (incoming && mayBeEqual(row, key)) {
          toCompare.add(TargetRows.position(row, layout.columns()));
        } else if (incoming || rules.deletesAbsent()) {
          return entry(file, layout, row, key, TargetRows.position(row, layout.columns()));
        }
      }
      return null;
    }

    @Override
    public @Nullable Pass following() {
      long[] positions = toCompare.build().toArray();
      return positions.length == 0 ? null : new Comparison(file, positions);
    }

    @Override
    public void close() throws IOException {
      source.close();
    }

    private boolean mayBeEqual(StructLike row, Bytes key) {
      return !layout.compared()
          && !rules.byContent()
          && sieve.mayHave(layout.incr().write(row, packed.clear().put(key)).hash());
    }
  }

  private final class Comparison implements Pass {
    private final NumberedFile file;
    private final long[] positions;
    private final PickedRows rows;
    private int done;

    Comparison(NumberedFile file, long[] positions) {
      this.file = file;
      this.positions = positions;
      this.rows = new PickedRows(table, file.task(), whole.columns(), positions);
    }

    @Override
    public @Nullable Entry next() {
      if (done == positions.length) {
        return null;
      }
      StructLike row = rows.next();
      return entry(file, whole, row, whole.key().apply(row), positions[done++]);
    }

    @Override
    public @Nullable Pass following() {
      return null;
    }

    @Override
    public void close() throws IOException {
      rows.close();
    }
  }
}
