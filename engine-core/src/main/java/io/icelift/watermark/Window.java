package io.icelift.watermark;

import java.io.Serializable;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an incremental load reads: {@code column >= from}, and those where it is NULL. A
 * window with an upper bound is a backfill: {@code from <= column < to}, without the NULLs.
 */
public record Window(String column, @Nullable Mark from, @Nullable Mark to)
    implements Serializable {
  /** Whether the window has every row. */
  public boolean isUnbounded() {
    return from == null && to == null;
  }

  public Expression toExpression() {
    Expression lower =
        from == null
            ? Expressions.alwaysTrue()
            : Expressions.greaterThanOrEqual(column, from.value());
    return to == null
        ? Expressions.or(lower, Expressions.isNull(column))
        : Expressions.and(lower, Expressions.lessThan(column, to.value()));
  }

  @Override
  public String toString() {
    if (isUnbounded()) {
      return "all rows";
    }
    String lower = from == null ? "" : " >= " + from;
    return column + lower + (to == null ? "" : (from == null ? "" : " and") + " < " + to);
  }
}
