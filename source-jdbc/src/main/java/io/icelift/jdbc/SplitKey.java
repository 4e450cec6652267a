package io.icelift.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.KeyLiteral;
import io.icelift.watermark.Mark;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The columns by whose values a table is cut into ranges. A bound is a list of literals, one for
 * each of the first few columns.
 *
 * @param stable whether it is the start of the primary key, so that a row stays in its range
 */
record SplitKey(List<MappedColumn> columns, boolean stable) {
  /** Empty where a table has to be read over one connection. */
  static Optional<SplitKey> of(
      MappedTable table, @Nullable String splitBy, Dialect.Splitting splitting) {
    List<MappedColumn> key = table.key().stream().takeWhile(SplitKey::hasOrder).toList();
    if (splitBy != null) {
      MappedColumn column =
          table
              .find(splitBy)
              .orElseThrow(
                  () ->
                      new Problem(
                              "options.split_by",
                              splitBy,
                              "not a column of "
                                  + table.label()
                                  + ". "
                                  + Suggestions.forName(splitBy, table.columnNames()))
                          .failure());
      if (key.isEmpty() || !key.get(0).equals(column)) {
        if (splitting != Dialect.Splitting.SAMPLES_AND_SNAPSHOTS) {
          return Optional.empty();
        }
        if (!hasOrder(column)) {
          throw new Problem(
                  "options.split_by",
                  splitBy,
                  "its type "
                      + column.info().typeName()
                      + " cannot be cut into ranges. Choose a number, date, text or uuid column.")
              .failure();
        }
        return Optional.of(new SplitKey(List.of(column), false));
      }
    }
    return key.isEmpty() || splitting == Dialect.Splitting.NONE
        ? Optional.empty()
        : Optional.of(new SplitKey(key, true));
  }

  MappedColumn first() {
    return columns.get(0);
  }

  boolean startsWithInteger() {
    ColumnMapping mapping = first().mapping();
    return mapping.invalid() == null
        && Mark.Kind.of(mapping.type()).equals(Optional.of(Mark.Kind.INTEGER));
  }

  /** Qualified, because ORDER BY would take a bare name for that of a select item. */
  String orderBy(String table) {
    return columns.stream().map(column -> table + "." + column.info().sql()).collect(joining(", "));
  }

  /** The select items that {@link #bound} reads. */
  String boundItems() {
    return IntStream.range(0, columns.size())
        .mapToObj(i -> literalOf(i).sql() + " AS k" + i)
        .collect(joining(", "));
  }

  List<String> bound(ResultSet row) throws SQLException {
    List<String> literals = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      literals.add(literalOf(i).literal().apply(row.getString(i + 1)));
    }
    return literals;
  }

  /** Tests that share out all rows, given bounds in ascending order. The outer ranges are open. */
  List<String> ranges(List<List<String>> bounds) {
    if (bounds.isEmpty()) {
      return List.of(Filters.ALWAYS);
    }
    List<String> ranges = new ArrayList<>();
    String lowest = compare("<", bounds.get(0));
    ranges.add(
        first().info().notNull()
            ? lowest
            : "(" + lowest + " OR " + first().info().sql() + " IS NULL)");
    for (int i = 1; i < bounds.size(); i++) {
      ranges.add(compare(">=", bounds.get(i - 1)) + " AND " + compare("<", bounds.get(i)));
    }
    ranges.add(compare(">=", bounds.get(bounds.size() - 1)));
    return ranges;
  }

  /** Spelt out, because MySQL uses no index to compare whole rows. */
  String compare(String operator, List<String> bound) {
    int last = bound.size() - 1;
    String test = columns.get(last).info().sql() + " " + operator + " " + bound.get(last);
    for (int i = last - 1; i >= 0; i--) {
      test =
          "(%1$s %2$s= %3$s AND (%1$s %2$s %3$s OR %4$s))"
              .formatted(columns.get(i).info().sql(), operator.charAt(0), bound.get(i), test);
    }
    return test;
  }

  private KeyLiteral literalOf(int column) {
    return requireNonNull(columns.get(column).info().keyLiteral());
  }

  private static boolean hasOrder(MappedColumn column) {
    return column.info().keyLiteral() != null;
  }
}
