package io.icelift.lake.write;

import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.DefaultedRow;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.load.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.RollingDataWriter;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into data files with one file open at a time, so that memory does not grow with the
 * number of partitions. The first partition streams; rows of the others wait in a {@link Spool}.
 */
public final class RowWriter implements AutoCloseable {
  private final TaskFiles files;
  private final Schema columns;
  private final PartitionSpec spec;
  private final @Nullable PartitionKey partition;
  private final DefaultedRow defaulted;
  private final RowCodec codec;
  private final Bytes packed = new Bytes();
  private final Spool<PartitionKey> waiting = new Spool<>();
  private final List<DataFile> written = new ArrayList<>();
  private @Nullable PartitionKey streaming;
  private @Nullable RollingDataWriter<StructLike> writer;

  public RowWriter(TaskFiles files) {
    this.files = files;
    this.columns = files.destination().columns();
    this.spec = files.destination().table().spec();
    this.partition = spec.isPartitioned() ? new PartitionKey(spec, files.storedColumns()) : null;
    this.defaulted = new DefaultedRow(files.storedColumns(), columns.columns().size());
    this.codec = new RowCodec(columns, Columns.names(columns));
  }

  /** Takes the destination's columns. */
  public void write(StructLike row) {
    StructLike stored = defaulted.of(row);
    if (partition != null) {
      partition.partition(stored);
      own(partition);
    }
    if (writer == null) {
      streaming = partition == null ? null : partition.copy();
      writer = open(streaming);
    }
    if (partition == null || partition.equals(streaming)) {
      writer.write(stored);
    } else {
      waiting.add(partition, PartitionKey::copy, codec.write(row, packed.clear()));
    }
  }

  /** Writes what is waiting, and gives all the files. */
  public Delta finish() {
    finishFile();
    Row row = new Row(columns.columns().size());
    for (PartitionKey next : waiting.groups()) {
      RollingDataWriter<StructLike> nextWriter = open(next);
      writer = nextWriter;
      waiting.drain(
          next,
          rows -> {
            while (rows.hasRemaining()) {
              nextWriter.write(defaulted.of(codec.read(rows, row)));
            }
          });
      finishFile();
    }
    return Delta.adding(written);
  }

  @Override
  public void close() {
    try (waiting) {
      finishFile();
    }
  }

  private RollingDataWriter<StructLike> open(@Nullable PartitionKey key) {
    return new RollingDataWriter<>(
        files,
        files.names(FileFormat.PARQUET),
        files.destination().table().io(),
        files.targetFileSize(),
        spec,
        key);
  }

  private void finishFile() {
    RollingDataWriter<StructLike> open = writer;
    writer = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      written.addAll(open.result().dataFiles());
    }
  }

  /** A row's text and bytes are reused for the next row, and compare by their class. */
  private static void own(PartitionKey key) {
    for (int i = 0; i < key.size(); i++) {
      Object value = key.get(i, Object.class);
      if (value instanceof CharSequence text) {
        key.set(i, text.toString());
      } else if (value instanceof ByteBuffer bytes) {
        key.set(i, ByteBuffers.copy(bytes));
      }
    }
  }
}
