package io.icelift.spark.sql;

import io.icelift.engine.RowCursor;
import io.icelift.lake.row.Row;
import java.util.Iterator;
import org.apache.iceberg.StructLike;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** A partition of a query's result. */
final class InternalRowCursor implements RowCursor {
  private final Iterator<InternalRow> rows;
  private final DataType[] types;
  private final Row row;

  InternalRowCursor(Iterator<InternalRow> rows, StructType type) {
    this.rows = rows;
    this.types = SparkValues.typesOf(type);
    this.row = new Row(types.length);
  }

  @Override
  public boolean next() {
    if (!rows.hasNext()) {
      return false;
    }
    SparkValues.fill(row, rows.next(), types);
    return true;
  }

  @Override
  public StructLike row() {
    return row;
  }

  @Override
  public void close() {}
}
