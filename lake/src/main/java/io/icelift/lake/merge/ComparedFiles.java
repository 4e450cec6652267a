package io.icelift.lake.merge;

import static java.util.Objects.requireNonNull;

import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.PickedRows;
import io.icelift.lake.write.TargetRows;
import io.icelift.load.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/**
 * Some of a target's files in a comparison: first tallied, and then read where that found a
 * difference. For one thread.
 */
public final class ComparedFiles {
  private static final byte[] NO_DIGEST = {};

  private final Table table;
  private final DiffRules rules;
  private final Schema columns;
  private final Function<StructLike, Bytes> keyOf;
  private final Predicate<StructLike> inBounds;
  private final Predicate<StructLike> mustBeInSource;
  private final Bytes packed = new Bytes();

  public ComparedFiles(Table table, DiffRules rules) {
    this.table = table;
    this.rules = rules;
    this.columns = rules.merge().columns();
    this.keyOf = rules.merge().keyPacker(columns);
    this.inBounds = tester(rules.bounds(), true);
    this.mustBeInSource =
        tester(rules.merge().scope(), true).and(tester(rules.merge().aged(), false).negate());
  }

  /** Adds the rows that the source must have too. */
  public Tally tally(List<TargetEntries.NumberedFile> files, Tally tally) {
    RowCodec compared = new RowCodec(columns, rules.compared());
    for (TargetEntries.NumberedFile file : files) {
      forEachRow(
          file,
          columns,
          row -> {
            if (mustBeInSource.test(row)) {
              tally.add(keyOf.apply(row).hash(), compared.write(row, packed.clear()).view());
            }
          });
    }
    return tally;
  }

  /**
   * The rows of suspect keys. Each is a {@link TargetRow} with all of its cells in place of a
   * version.
   */
  public Entries entries(List<TargetEntries.NumberedFile> files, Tally.Suspects suspects) {
    Iterator<TargetEntries.NumberedFile> unread = files.iterator();
    RowCodec all = rules.allColumns();
    return new Entries() {
      private @Nullable PickedRows picked;
      private long[] positions = {};
      private int done;
      private int number;

      @Override
      @Nullable Entry next() {
        while (done < positions.length || unread.hasNext()) {
          if (done == positions.length) {
            open(unread.next());
            continue;
          }
          StructLike row = requireNonNull(picked).next();
          long position = positions[done++];
          if (inBounds.test(row)) {
            Entry.begin(packed, Entry.Kind.TARGET, keyOf.apply(row));
            return Entry.of(
                all.write(
                    row,
                    TargetRow.write(
                        packed, number, position, mustBeInSource.test(row), NO_DIGEST)));
          }
        }
        return null;
      }

      @Override
      public void close() {
        try (PickedRows unused = picked) {
          picked = null;
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      private void open(TargetEntries.NumberedFile file) {
        close();
        number = file.number();
        positions = positionsOf(file, suspects);
        done = 0;
        picked =
            positions.length == 0 ? null : new PickedRows(table, file.task(), columns, positions);
      }
    };
  }

  private long[] positionsOf(TargetEntries.NumberedFile file, Tally.Suspects suspects) {
    // Row groups are skipped by the columns of the bounds, which must be read for that.
    Stream<String> ofBounds =
        Stream.ofNullable(rules.bounds()).flatMap(bounds -> bounds.columns().stream());
    Schema keyColumns =
        Columns.project(columns, Stream.concat(rules.merge().key().stream(), ofBounds).toList());
    Function<StructLike, Bytes> key = rules.merge().keyPacker(keyColumns);
    LongStream.Builder positions = LongStream.builder();
    forEachRow(
        file,
        keyColumns,
        row -> {
          if (suspects.include(key.apply(row).hash())) {
            positions.add(TargetRows.position(row, keyColumns));
          }
        });
    return positions.build().toArray();
  }

  private void forEachRow(
      TargetEntries.NumberedFile file, Schema read, Consumer<StructLike> action) {
    try (CloseableIterable<StructLike> rows = TargetRows.read(table, file.task(), read)) {
      rows.forEach(action);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Predicate<StructLike> tester(@Nullable RowScope rows, boolean otherwise) {
    return rows == null ? row -> otherwise : rows.tester(columns);
  }
}
