package io.icelift.lake.merge;

import io.icelift.load.Columns;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** The smallest and largest value seen in one column, for skipping files that hold none of them. */
final class Range implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final Set<Type.TypeID> NUMERIC =
      Set.of(
          Type.TypeID.INTEGER,
          Type.TypeID.LONG,
          Type.TypeID.DATE,
          Type.TypeID.TIMESTAMP,
          Type.TypeID.DECIMAL);

  private final NestedField column;
  private final int position;
  private transient @Nullable Comparator<Object> order;
  private @Nullable Object smallest;
  private @Nullable Object largest;
  private boolean hasNull;

  private Range(NestedField column, int position) {
    this.column = column;
    this.position = position;
  }

  /** Ranges of those of the columns that have useful bounds. Text is dear to compare. */
  static List<Range> of(Schema rows, List<String> columns, boolean withText) {
    List<Range> ranges = new ArrayList<>();
    for (String name : columns) {
      int position = Columns.position(rows, name);
      NestedField column = rows.columns().get(position);
      if (NUMERIC.contains(column.type().typeId())
          || (withText && column.type().typeId() == Type.TypeID.STRING)) {
        ranges.add(new Range(column, position));
      }
    }
    return ranges;
  }

  static Expression allOf(List<Range> ranges) {
    return ranges.stream()
        .map(Range::toExpression)
        .reduce(Expressions.alwaysTrue(), Expressions::and);
  }

  void add(StructLike row) {
    Object value = row.get(position, Object.class);
    hasNull |= value == null;
    include(value instanceof CharSequence text ? text.toString() : value);
  }

  void add(Range other) {
    hasNull |= other.hasNull;
    include(other.smallest);
    include(other.largest);
  }

  private void include(@Nullable Object value) {
    if (value == null) {
      return;
    }
    if (order == null) {
      order = Comparators.forType(column.type().asPrimitiveType());
    }
    if (smallest == null || order.compare(value, smallest) < 0) {
      smallest = value;
    }
    if (largest == null || order.compare(value, largest) > 0) {
      largest = value;
    }
  }

  private Expression toExpression() {
    Expression values =
        (smallest == null || largest == null)
            ? Expressions.alwaysFalse()
            : Expressions.and(
                Expressions.greaterThanOrEqual(column.name(), smallest),
                Expressions.lessThanOrEqual(column.name(), largest));
    return hasNull ? Expressions.or(values, Expressions.isNull(column.name())) : values;
  }
}
