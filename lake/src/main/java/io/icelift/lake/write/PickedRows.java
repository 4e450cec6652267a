package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.iceberg.shaded.org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.iceberg.shaded.org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.iceberg.shaded.org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads a data file's rows at given positions, and decodes only the pages that hold them. A window
 * brings back a few unchanged rows from all over a table, and Iceberg's reader can skip no less
 * than a row group.
 */
public final class PickedRows implements Closeable {
  private final ParquetFileReader file;
  private final List<ColumnPath> paths;
  private final ParquetValueReader<StructLike> reader;
  private final long[] positions;
  private int next;
  private int group = -1;
  private long groupStart;
  private long groupEnd;
  private long[] stretches = {};
  private @Nullable OffsetIndex anyIndex;
  private long position;
  private long runEnd;
  private @Nullable RowSkipper skipper;
  private @Nullable StructLike row;

  /** Takes ascending positions. Deletes are not applied. */
  public PickedRows(Table table, FileScanTask task, Schema columns, long[] positions) {
    this.positions = positions;
    file = ParquetFiles.open(table, task);
    MessageType schema = ParquetFiles.schemaOf(file, table);
    MessageType projection = ParquetSchemaUtil.pruneColumns(schema, columns);
    file.setRequestedSchema(projection);
    paths = projection.getPaths().stream().map(ColumnPath::get).toList();
    reader = InternalReader.create(columns, schema, PartitionUtil.constantsMap(task));
  }

  /** The row at the next position, valid until the next call. */
  public StructLike next() {
    long wanted = positions[next];
    if (wanted >= runEnd) {
      startRun();
    }
    if (skipper != null && position < wanted) {
      skipper.skip(wanted - position);
      position = wanted;
    }
    for (; position <= wanted; position++) {
      row = reader.read(row);
    }
    next++;
    return requireNonNull(row);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  /** Loads the stretch that has the next position, and those after it that also have one. */
  private void startRun() {
    while (positions[next] >= groupEnd) {
      enterNextGroup();
    }
    int first = stretchOf(positions[next]);
    int last = first;
    for (int i = next;
        i < positions.length && positions[i] < groupEnd && stretchOf(positions[i]) <= last + 1;
        i++) {
      last = stretchOf(positions[i]);
    }
    position = groupStart + stretches[first];
    runEnd = last + 1 < stretches.length ? groupStart + stretches[last + 1] : groupEnd;
    try {
      OffsetIndex index = anyIndex;
      if (index == null) {
        use(file.readRowGroup(group));
        return;
      }
      IntStream pages =
          IntStream.range(0, index.getPageCount())
              .filter(
                  page ->
                      groupStart + index.getFirstRowIndex(page) >= position
                          && groupStart + index.getFirstRowIndex(page) < runEnd);
      use(
          file.readFilteredRowGroup(
              group, RowRanges.create(groupEnd - groupStart, pages.iterator(), index)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void use(PageReadStore pages) {
    RowSkipper fresh = new RowSkipper(reader, pages);
    skipper = fresh.canSkip() ? fresh : null;
  }

  /** A stretch starts where a page starts in every column, so that the columns stay in step. */
  private void enterNextGroup() {
    BlockMetaData block = file.getRowGroups().get(++group);
    groupStart = groupEnd;
    groupEnd += block.getRowCount();
    stretches = new long[] {0};
    anyIndex = null;
    if (groupEnd <= positions[next]
        || !block.getColumns().stream()
            .allMatch(column -> column.getOffsetIndexReference() != null)) {
      return;
    }
    for (ColumnPath path : paths) {
      OffsetIndex index = file.getColumnIndexStore(group).getOffsetIndex(path);
      long[] common = anyIndex == null ? null : stretches;
      stretches =
          IntStream.range(0, index.getPageCount())
              .mapToLong(index::getFirstRowIndex)
              .filter(start -> common == null || Arrays.binarySearch(common, start) >= 0)
              .toArray();
      anyIndex = index;
    }
  }

  private int stretchOf(long filePosition) {
    int found = Arrays.binarySearch(stretches, filePosition - groupStart);
    return found >= 0 ? found : -found - 2;
  }
}
