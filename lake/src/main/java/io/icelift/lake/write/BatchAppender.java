package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;
import static org.apache.iceberg.TableProperties.PARQUET_PAGE_ROW_LIMIT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT;
import static org.apache.iceberg.TableProperties.PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's Parquet appender, kept in step with a {@link ColumnsWriter}: it is told to weigh its
 * pages and row groups only where a batch ends.
 */
final class BatchAppender implements FileAppender<StructLike> {
  /** Iceberg's own shortest interval between two looks at the size. */
  private static final int BATCH_ROWS = 100;

  private final FileAppender<StructLike> appender;
  private @Nullable ColumnsWriter columns;

  BatchAppender(EncryptedOutputFile file, Table table, Schema stored) {
    Parquet.WriteBuilder builder = Parquet.write(file).forTable(table).schema(stored).overwrite();
    int batchRows = choosesItsOwnCuts(table) ? 1 : BATCH_ROWS;
    if (batchRows > 1) {
      builder.set(PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, Integer.toString(batchRows));
      builder.set(PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT, Integer.toString(batchRows));
    }
    builder.createWriterFunc(
        (schema, type) -> {
          columns = new ColumnsWriter(schema, type, batchRows);
          return columns;
        });
    try {
      this.appender = builder.build();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void add(StructLike row) {
    appender.add(row);
  }

  @Override
  public Metrics metrics() {
    return appender.metrics();
  }

  @Override
  public long length() {
    return appender.length();
  }

  @Override
  public List<Long> splitOffsets() {
    return appender.splitOffsets();
  }

  @Override
  public void close() throws IOException {
    try (appender) {
      requireNonNull(columns).flush();
    }
  }

  private static boolean choosesItsOwnCuts(Table table) {
    return Stream.of(
            PARQUET_PAGE_ROW_LIMIT,
            PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT,
            PARQUET_ROW_GROUP_CHECK_MAX_RECORD_COUNT,
            PARQUET_ROW_GROUP_SIZE_TRACK_UNCOMPRESSED)
        .anyMatch(table.properties()::containsKey);
  }
}
