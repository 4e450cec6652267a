package io.icelift.lake.inspect;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types.NestedField;

/** Rows, and what is known of them without reading them. */
public interface RowSet {
  /** Parts that hold every row of which the filter is true, and perhaps others. */
  List<RowPart> parts(Expression filter);

  /** The exact number. Takes a way to count the rows of parts, for where that is not known. */
  long rows(ToLongFunction<List<RowPart>> counting);

  /** A value up to the limit that some row is known to have in a date or time column. */
  OptionalLong largeValue(NestedField column, long atMost);
}
