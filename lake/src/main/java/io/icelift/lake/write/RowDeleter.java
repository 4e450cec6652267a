package io.icelift.lake.write;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.deletes.DeleteGranularity;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.DeleteWriteResult;
import org.apache.iceberg.io.FanoutPositionOnlyDeleteWriter;
import org.apache.iceberg.io.PartitioningDVWriter;
import org.apache.iceberg.io.PartitioningWriter;
import org.apache.iceberg.util.ContentFileUtil;

/**
 * Deletes rows of a data file by position. The file's earlier deletes move into the new delete
 * file, so that a reader never opens more than one for it, however many loads have touched it.
 */
public final class RowDeleter {
  private RowDeleter() {}

  /** Takes distinct positions of live rows, in any order. */
  public static Delta delete(TaskFiles files, FileScanTask data, long[] positions) {
    if (positions.length == 0) {
      return Delta.EMPTY;
    }
    Table table = files.destination().table();
    List<DeleteFile> own = ownDeletes(data);
    boolean vectors = TableUtil.formatVersion(table) >= 3;
    // A deletion vector hides every older position delete, so it must take them all over.
    List<DeleteFile> absorbed =
        vectors
            ? data.deletes().stream()
                .filter(file -> file.content() == FileContent.POSITION_DELETES)
                .toList()
            : own;
    PositionDeleteIndex earlier =
        absorbed.isEmpty()
            ? PositionDeleteIndex.empty()
            : new BaseDeleteLoader(table.io()::newInputFile)
                .loadPositionDeletes(absorbed, data.file().location());
    if (positions.length + (earlier.isEmpty() ? 0 : earlier.cardinality())
        == data.file().recordCount()) {
      return new Delta(
          List.of(), List.of(), List.of(data.file()), own, List.of(), positions.length);
    }
    if (TableUtil.formatVersion(table) < 2) {
      throw new IceliftException(
          Fault.CONFIG,
          table.name()
              + " has format version 1, which cannot delete single rows. Set the option table_properties: {format-version: 2}.");
    }
    PartitioningWriter<PositionDelete<StructLike>, DeleteWriteResult> writer =
        vectors
            ? new PartitioningDVWriter<>(files.names(FileFormat.PUFFIN), path -> null)
            : new FanoutPositionOnlyDeleteWriter<>(
                files,
                files.names(FileFormat.PARQUET),
                table.io(),
                Long.MAX_VALUE,
                DeleteGranularity.FILE);
    try (writer) {
      PositionDelete<StructLike> delete = PositionDelete.create();
      String path = data.file().location();
      PartitionSpec spec = data.spec();
      StructLike partition = data.partition();
      LongConsumer write = position -> writer.write(delete.set(path, position), spec, partition);
      earlier.forEach(write);
      Arrays.stream(positions).forEach(write);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return new Delta(
        List.of(),
        List.copyOf(writer.result().deleteFiles()),
        List.of(),
        own,
        List.of(data.file().location()),
        positions.length);
  }

  /** No fewer than the file's live rows, and exactly those if only Icelift has deleted from it. */
  public static long liveRows(FileScanTask data) {
    return data.file().recordCount()
        - ownDeletes(data).stream().mapToLong(DeleteFile::recordCount).max().orElse(0);
  }

  /** Whether {@link #liveRows} is the exact number. */
  public static boolean knowsLiveRows(FileScanTask data) {
    return data.deletes().size() <= 1 && data.deletes().size() == ownDeletes(data).size();
  }

  /** The delete files that concern this data file alone. */
  public static List<DeleteFile> ownDeletes(FileScanTask data) {
    return data.deletes().stream().filter(ContentFileUtil::isFileScoped).toList();
  }
}
