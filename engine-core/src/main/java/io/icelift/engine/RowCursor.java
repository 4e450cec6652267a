package io.icelift.engine;

import org.apache.iceberg.StructLike;

/**
 * Rows in Iceberg's physical encoding: Boolean, Integer (also days), Long (also microseconds),
 * Float, Double, BigDecimal at the column's scale, CharSequence, ByteBuffer, List, Map and
 * StructLike.
 */
public interface RowCursor extends AutoCloseable {
  boolean next();

  /** The current row. It and its values are valid only until the next call of {@link #next}. */
  StructLike row();

  /** How many values so far became NULL under {@code invalid_values: set_null}. */
  default long invalidValues() {
    return 0;
  }

  /** From another thread: makes a blocked or later {@link #next} throw. */
  default void abort() {}

  @Override
  void close();
}
