package io.icelift.lake.merge;

import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.write.TargetRows;
import io.icelift.load.Columns;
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
import org.apache.iceberg.expressions.Evaluator;
import org.apache.iceberg.expressions.Expressions;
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
  private final Evaluator withinEqualRows;
  private final RowCodec allColumns;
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
    names.addAll(rules.incr());
    if (rules.scope() != null) {
      names.addAll(rules.scope().columns());
    }
    this.identifying = new Layout(Columns.project(rules.columns(), names), rules);
    this.withinEqualRows = new Evaluator(identifying.columns().asStruct(), sieve.equalRows());
    this.whole = new Layout(rules.columns(), rules);
    this.allColumns = new RowCodec(rules.columns(), Columns.names(rules.columns()));
  }

  @Override
  @Nullable Entry next() {
    while (true) {
      if (pass == null) {
        if (!files.hasNext()) {
          return null;
        }
        boolean comparesAll = !sieve.isSelective() && !rules.byContent();
        pass = new Pass(files.next(), comparesAll ? whole : identifying, null);
      }
      Entry next = pass.next();
      if (next != null) {
        return next;
      }
      Pass ended = pass;
      close();
      long[] toCompare = ended.toCompare.build().toArray();
      pass = toCompare.length == 0 ? null : new Pass(ended.file, whole, toCompare);
    }
  }

  @Override
  public void close() {
    try {
      if (pass != null) {
        pass.source.close();
        pass = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * How to read rows that have these columns.
   *
   * @param isWhole whether they are all that an upsert compares
   */
  private record Layout(
      Schema columns,
      Function<StructLike, Bytes> key,
      RowCodec incr,
      Predicate<StructLike> inScope,
      boolean isWhole) {
    Layout(Schema columns, MergeRules rules) {
      this(
          columns,
          rules.keyPacker(columns),
          new RowCodec(columns, rules.incr()),
          rules.scope() == null ? row -> true : rules.scope().tester(columns),
          !rules.byContent() && columns.columns().equals(rules.columns().columns()));
    }
  }

  /** One reading of one file. */
  private final class Pass {
    private final NumberedFile file;
    private final Layout layout;
    private final long @Nullable [] wanted;
    private final CloseableIterable<StructLike> source;
    private final Iterator<StructLike> rows;
    private final LongStream.Builder toCompare = LongStream.builder();
    private int found;

    /** Takes ascending positions to look at, or null for all. */
    Pass(NumberedFile file, Layout layout, long @Nullable [] wanted) {
      this.file = file;
      this.layout = layout;
      this.wanted = wanted;
      this.source =
          TargetRows.read(
              table,
              file.task(),
              layout.columns(),
              wanted == null ? Expressions.alwaysTrue() : sieve.equalRows());
      this.rows = source.iterator();
    }

    @Nullable Entry next() {
      while ((wanted == null || found < wanted.length) && rows.hasNext()) {
        StructLike row = rows.next();
        long position = TargetRows.position(row, layout.columns());
        if (wanted != null && position < wanted[found]) {
          continue;
        }
        Bytes key = layout.key().apply(row);
        if (wanted != null) {
          found++;
        } else if (!sieve.mayHave(key.hash())) {
          if (!rules.deletesAbsent()) {
            continue;
          }
        } else if (!layout.isWhole() && mayBeEqual(row, key)) {
          toCompare.add(position);
          continue;
        }
        return entry(row, key, position);
      }
      return null;
    }

    /** The bounds make sure that the second pass does not skip the row's group. */
    private boolean mayBeEqual(StructLike row, Bytes key) {
      return !rules.byContent()
          && sieve.mayHave(layout.incr().write(row, packed.clear().put(key)).hash())
          && withinEqualRows.eval(row);
    }

    private Entry entry(StructLike row, Bytes key, long position) {
      byte[] content = NO_DIGEST;
      if (layout.isWhole()) {
        allColumns.write(row, packed.clear());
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
  }
}
