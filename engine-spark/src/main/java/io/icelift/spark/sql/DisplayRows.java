package io.icelift.spark.sql;

import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.jspecify.annotations.Nullable;

/** A result as people read it: numbers and booleans as they are, all else as Spark's text. */
public final class DisplayRows {
  private DisplayRows() {}

  /** Fetches one partition at a time. */
  public static Iterator<List<@Nullable Object>> of(Dataset<Row> result) {
    StructField[] fields = result.schema().fields();
    // By position, as a result may have two columns of one name.
    String[] names =
        IntStream.range(0, fields.length).mapToObj(i -> "c" + i).toArray(String[]::new);
    Column[] shown =
        IntStream.range(0, fields.length)
            .mapToObj(i -> shown(functions.col(names[i]), fields[i].dataType()))
            .toArray(Column[]::new);
    Iterable<Row> rows = result.toDF(names).select(shown)::toLocalIterator;
    return StreamSupport.stream(rows.spliterator(), false)
        .map(row -> IntStream.range(0, row.size()).mapToObj(row::get).toList())
        .iterator();
  }

  private static Column shown(Column column, DataType type) {
    if (type instanceof NumericType || type.equals(DataTypes.BooleanType)) {
      return column;
    }
    return type.equals(DataTypes.BinaryType)
        ? functions.concat(functions.lit("0x"), functions.hex(column))
        : column.cast(DataTypes.StringType);
  }
}
