package io.icelift.engine;

import org.apache.iceberg.StructLike;

/** A row that can give whole numbers without making an object of each. */
public interface UnboxedRow extends StructLike {
  /** Whether {@link #unboxed} has this cell, which is then not NULL. */
  boolean isUnboxed(int position);

  /** An int, a long, days, microseconds, or a decimal's unscaled value. */
  long unboxed(int position);
}
