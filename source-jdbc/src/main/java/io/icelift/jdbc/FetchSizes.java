package io.icelift.jdbc;

import io.icelift.engine.UnboxedRow;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/**
 * Sizes the batches of a driver that holds each in memory. They start small and grow as far as the
 * rows seen allow, so that narrow rows take few round trips and huge ones do not fill the heap.
 */
final class FetchSizes {
  static final int FIRST = 2;
  private static final int GROWTH = 64;
  private static final int MOST_ROWS = 16_384;
  private static final long MOST_BYTES = 8L << 20;
  private static final long BYTES_PER_CELL = 32;

  private int batch = FIRST;
  private int rows;
  private long bytes;

  /** Counts a row, and after the last one of a batch sets the size of the next. */
  void count(UnboxedRow row, ResultSet results) throws SQLException {
    for (int i = 0; i < row.size(); i++) {
      bytes += row.isUnboxed(i) ? BYTES_PER_CELL : sizeOf(row.get(i, Object.class));
    }
    if (++rows == batch) {
      long fitting = MOST_BYTES * rows / Math.max(1, bytes);
      batch = (int) Math.max(1, Math.min(fitting, Math.min(MOST_ROWS, (long) batch * GROWTH)));
      results.setFetchSize(batch);
      rows = 0;
      bytes = 0;
    }
  }

  private static long sizeOf(@Nullable Object value) {
    if (value instanceof Utf8 text) {
      return BYTES_PER_CELL + text.getByteLength();
    }
    if (value instanceof String text) {
      return BYTES_PER_CELL + text.length();
    }
    if (value instanceof ByteBuffer binary) {
      return BYTES_PER_CELL + 2L * binary.remaining();
    }
    // The class, not the interface: a failed test for an interface is slow.
    return value instanceof ArrayList<?> list
        ? list.stream().mapToLong(FetchSizes::sizeOf).sum()
        : BYTES_PER_CELL;
  }
}
