package io.icelift.jdbc;

import static java.util.stream.Collectors.joining;

import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;

/** Renders Iceberg expressions as SQL that sees a column as it is read: invalid values as NULL. */
record Filters(MappedTable table, Dialect dialect) {
  static final String ALWAYS = "1 = 1";
  private static final String NEVER = "1 = 0";
  private static final int LONGEST_LIST = 1000;

  /** A WHERE clause, with a space before it, or nothing. */
  static String where(List<String> tests) {
    String all = tests.stream().filter(test -> !test.equals(ALWAYS)).collect(joining(" AND "));
    return all.isEmpty() ? "" : " WHERE " + all;
  }

  /** Keeps exactly the rows that match. */
  String exactly(Expression window) {
    return render(
        Expressions.rewriteNot(window),
        predicate ->
            test(predicate)
                .orElseThrow(() -> new IllegalArgumentException("Not a window: " + window)));
  }

  /** Keeps at least the rows that match. */
  String atLeast(Expression hint) {
    return render(
        Expressions.rewriteNot(hint),
        predicate -> isSafe(predicate) ? test(predicate).orElse(ALWAYS) : ALWAYS);
  }

  /** Compares a column with a value in Iceberg's physical encoding. */
  String compare(MappedColumn column, String operator, Number value) {
    Type type = column.mapping().type();
    Mark.Kind kind = Mark.Kind.of(type).orElse(Mark.Kind.INTEGER);
    Optional<String> literal =
        kind == Mark.Kind.INTEGER
            ? Optional.of(new BigDecimal(value.toString()).toPlainString())
            : dialect.literal(new Mark(kind, value.longValue()));
    if (literal.isPresent()) {
      return column.mapping().sql() + " " + operator + " " + literal.get();
    }
    // Outside the database's calendar, every value lies on the same side.
    return operator.startsWith(value.longValue() > 0 ? "<" : ">")
        ? column.info().sql() + " IS NOT NULL"
        : NEVER;
  }

  /** With no NOT left, a part that is rendered as {@link #ALWAYS} only lets more rows through. */
  private static String render(Expression expression, Function<UnboundPredicate<?>, String> leaf) {
    if (expression instanceof And and) {
      return and(render(and.left(), leaf), render(and.right(), leaf));
    }
    if (expression instanceof Or or) {
      return or(render(or.left(), leaf), render(or.right(), leaf));
    }
    if (expression instanceof UnboundPredicate<?> predicate) {
      return leaf.apply(predicate);
    }
    return expression.op() == Expression.Operation.FALSE ? NEVER : ALWAYS;
  }

  private boolean isSafe(UnboundPredicate<?> predicate) {
    boolean nullTest =
        predicate.op() == Expression.Operation.IS_NULL
            || predicate.op() == Expression.Operation.NOT_NULL;
    return column(predicate)
        .filter(column -> !column.retyped() && (nullTest || column.mapping().comparable()))
        .filter(column -> !column.nullsInvalid() || column.invalidTest().isPresent())
        // To PostgreSQL a composite value that holds a NULL is not NOT NULL; it is read as text.
        .filter(column -> column.mapping().comparable() || column.info().keyLiteral() != null)
        .isPresent();
  }

  private Optional<MappedColumn> column(UnboundPredicate<?> predicate) {
    return predicate.term() instanceof NamedReference<?> reference
        ? table.find(reference.name())
        : Optional.empty();
  }

  private Optional<String> test(UnboundPredicate<?> predicate) {
    return column(predicate)
        .flatMap(
            column ->
                switch (predicate.op()) {
                  case IS_NULL -> Optional.of(isNull(column));
                  case NOT_NULL -> Optional.of(valid(column, column.info().sql() + " IS NOT NULL"));
                  case LT -> anyOf(column, "<", predicate);
                  case LT_EQ -> anyOf(column, "<=", predicate);
                  case GT -> anyOf(column, ">", predicate);
                  case GT_EQ -> anyOf(column, ">=", predicate);
                  case EQ, IN -> anyOf(column, "=", predicate);
                  // To Iceberg, NULL differs from every value.
                  case NOT_EQ, NOT_IN ->
                      anyOf(column, "=", predicate)
                          .map(equal -> or("NOT (" + equal + ")", isNull(column)));
                  default -> Optional.empty();
                });
  }

  private Optional<String> anyOf(
      MappedColumn column, String operator, UnboundPredicate<?> predicate) {
    List<String> tests = new ArrayList<>();
    for (Literal<?> literal : predicate.literals()) {
      Object value = literal.value();
      if (tests.size() == LONGEST_LIST
          || !(value instanceof Integer || value instanceof Long || value instanceof BigDecimal)) {
        return Optional.empty();
      }
      tests.add(compare(column, operator, (Number) value));
    }
    return Optional.of(
        tests.isEmpty() ? NEVER : valid(column, "(" + String.join(" OR ", tests) + ")"));
  }

  /**
   * Where invalid values fail the load, the lowest are let through too: else a zero date would lie
   * behind every window, and its row would go missing without a word.
   */
  private static String isNull(MappedColumn column) {
    Optional<String> invalid =
        column.nullsInvalid()
            ? column.invalidTest()
            : Optional.ofNullable(column.mapping().invalid()).map(ColumnMapping.Invalid::lowest);
    return or(
        column.info().notNull() ? NEVER : column.info().sql() + " IS NULL", invalid.orElse(NEVER));
  }

  private static String valid(MappedColumn column, String test) {
    return column
        .invalidTest()
        .filter(invalid -> column.nullsInvalid())
        .map(invalid -> and(test, "NOT (" + invalid + ")"))
        .orElse(test);
  }

  private static String and(String left, String right) {
    if (left.equals(ALWAYS) || right.equals(ALWAYS)) {
      return left.equals(ALWAYS) ? right : left;
    }
    return "(" + left + " AND " + right + ")";
  }

  private static String or(String left, String right) {
    if (left.equals(ALWAYS) || right.equals(ALWAYS)) {
      return ALWAYS;
    }
    if (left.equals(NEVER) || right.equals(NEVER)) {
      return left.equals(NEVER) ? right : left;
    }
    return "(" + left + " OR " + right + ")";
  }
}
