package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import io.icelift.lake.row.Block;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.DefaultedRow;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.load.Columns;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.RollingDataWriter;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows into data files with one file open at a time, so that memory does not grow with the
 * number of partitions. The first partition streams; rows of the others wait in a {@link Spool}.
 */
public final class RowWriter implements AutoCloseable {
  private static final long BYTES_WORTH_A_FILE = 64 << 20;
  private static final long TOO_FEW_BYTES_TO_JUDGE = 16 << 10;

  private final TaskFiles files;
  private final Schema columns;
  private final PartitionSpec spec;
  private final @Nullable PartitionKey partition;
  private final DefaultedRow defaulted;
  private final RowCodec codec;
  private final Bytes packed = new Bytes();
  private final Spool<PartitionKey> waiting = new Spool<>();
  private final List<DataFile> written = new ArrayList<>();
  private long rows;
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
    rows++;
    if (writer == null) {
      streaming = partition == null ? null : partition.copy();
      writer = open(streaming);
    }
    if (partition == null || partition.equals(streaming)) {
      writer.write(stored);
    } else {
      waiting.add(partition, PartitionKey::copy, codec.write(row, packed.clear()), rows);
    }
  }

  /** Takes rows that {@link #passOnThinPartitions} gave. */
  public void write(Block block) {
    PartitionKey key = requireNonNull(partition);
    byte[] bytes = block.bytes();
    StructLike first = codec.read(ByteBuffer.wrap(bytes), new Row(columns.columns().size()));
    key.partition(defaulted.of(first));
    own(key);
    waiting.add(key, PartitionKey::copy, packed.clear().put(bytes, 0, bytes.length), rows);
  }

  /**
   * Gives up the partitions that would get a small file here and, to judge by how scattered their
   * rows came, from the other writers too. The blocks can be read until this writer is closed.
   */
  public Iterator<Block> passOnThinPartitions(int writers) {
    List<Iterator<Block>> thin = new ArrayList<>();
    for (PartitionKey key : waiting.groups()) {
      // A few rows that happen to lie close together tell nothing.
      boolean scattered =
          waiting.span(key) > rows / 2 || waiting.bytes(key) < TOO_FEW_BYTES_TO_JUDGE;
      if (scattered && waiting.bytes(key) < BYTES_WORTH_A_FILE) {
        int part = Math.floorMod(spec.partitionToPath(key).hashCode(), writers);
        thin.add(Iterators.transform(waiting.remove(key), bytes -> new Block(part, bytes)));
      }
    }
    return Iterators.concat(thin.iterator());
  }

  /** Writes what is waiting, and gives all the files. */
  public Delta finish() {
    finishFile();
    Row row = new Row(columns.columns().size());
    for (PartitionKey next : waiting.groups()) {
      writer = open(next);
      for (Iterator<byte[]> runs = waiting.remove(next); runs.hasNext(); ) {
        ByteBuffer run = ByteBuffer.wrap(runs.next());
        while (run.hasRemaining()) {
          writer.write(defaulted.of(codec.read(run, row)));
        }
      }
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
