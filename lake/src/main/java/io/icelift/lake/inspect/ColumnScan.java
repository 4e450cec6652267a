package io.icelift.lake.inspect;

import io.icelift.engine.Prospect;
import io.icelift.engine.Sample;
import io.icelift.lake.row.ShownCells;
import io.icelift.load.Columns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** What a task finds out about one column of its part. */
public record ColumnScan(NestedField column) implements Serializable {

  public static long count(RowPart part) {
    long[] count = {0};
    part.visit(
        new Schema(),
        row -> {
          count[0]++;
          return true;
        });
    return count[0];
  }

  /**
   * The rows whose value passes the test. The other columns are read only if there are any.
   *
   * @param shown has this column among others
   */
  public Prospect.Finding find(RowPart part, Predicate<@Nullable Object> test, Schema shown) {
    long[] count = {0};
    part.visit(
        new Schema(column),
        row -> {
          count[0] += test.test(row.get(0, Object.class)) ? 1 : 0;
          return true;
        });
    if (count[0] == 0) {
      return Prospect.Finding.NOTHING;
    }
    int position = Columns.position(shown, column.name());
    List<List<@Nullable Object>> rows = new ArrayList<>();
    part.visit(
        shown,
        row -> {
          if (test.test(row.get(position, Object.class))) {
            rows.add(ShownCells.of(row, shown));
          }
          return rows.size() < Math.min(count[0], Prospect.ROWS_SHOWN);
        });
    return new Prospect.Finding(count[0], new Sample(Columns.names(shown), rows));
  }

  /** Of a date or time column; the smallest long if no value is within the limit. */
  public long largest(RowPart part, long atMost) {
    long[] largest = {Long.MIN_VALUE};
    part.visit(
        new Schema(column),
        row -> {
          if (row.get(0, Object.class) instanceof Number value && value.longValue() <= atMost) {
            largest[0] = Math.max(largest[0], value.longValue());
          }
          return true;
        });
    return largest[0];
  }
}
