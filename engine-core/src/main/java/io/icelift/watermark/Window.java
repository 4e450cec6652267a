package io.icelift.watermark;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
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

  /** One end of a window. The operator is SQL's. */
  public record Bound(String operator, Expression.Operation operation, Mark mark) {}

  /** What every value in the window meets. */
  public List<Bound> bounds() {
    return Stream.concat(
            Stream.ofNullable(from).map(mark -> new Bound(">=", Expression.Operation.GT_EQ, mark)),
            Stream.ofNullable(to).map(mark -> new Bound("<", Expression.Operation.LT, mark)))
        .toList();
  }

  public boolean hasNulls() {
    return to == null;
  }

  public Expression toExpression() {
    Expression within =
        bounds().stream()
            .<Expression>map(
                bound -> Expressions.predicate(bound.operation(), column, bound.mark().value()))
            .reduce(Expressions.alwaysTrue(), Expressions::and);
    return hasNulls() ? Expressions.or(within, Expressions.isNull(column)) : within;
  }

  @Override
  public String toString() {
    return isUnbounded()
        ? "all rows"
        : bounds().stream()
            .map(bound -> bound.operator() + " " + bound.mark())
            .collect(joining(" and ", column + " ", ""));
  }
}
