package io.icelift.watermark;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * The rows that an incremental load reads: {@code column >= from}, and those where it is NULL. A
 * window with an upper bound is a backfill: {@code from <= column < to}, without the NULLs.
 *
 * @param shards each shard's own window, by name, where those differ. This one covers them all.
 */
public record Window(
    String column, @Nullable Mark from, @Nullable Mark to, Map<String, Window> shards)
    implements Serializable {
  public Window {
    shards = Map.copyOf(shards);
  }

  /** The same for every shard, if there are any. */
  public Window(String column, @Nullable Mark from, @Nullable Mark to) {
    this(column, from, to, Map.of());
  }

  /** Takes windows without an upper bound. */
  public static Window ofShards(String column, Map<String, Window> shards) {
    boolean readsOneWhole = shards.values().stream().anyMatch(Window::isUnbounded);
    return new Window(
        column,
        readsOneWhole ? null : Mark.smallest(shards.values().stream().map(Window::from)),
        null,
        Set.copyOf(shards.values()).size() == 1 ? Map.of() : shards);
  }

  public Window of(String shard) {
    return shards.getOrDefault(shard, this);
  }

  /** Whether the window has every row. */
  public boolean isUnbounded() {
    return from == null && to == null && shards.isEmpty();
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
    if (!shards.isEmpty()) {
      return column + " per shard, the widest: " + new Window(column, from, to);
    }
    return isUnbounded()
        ? "all rows"
        : bounds().stream()
            .map(bound -> bound.operator() + " " + bound.mark())
            .collect(joining(" and ", column + " ", ""));
  }
}
