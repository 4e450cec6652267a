package io.icelift.store;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A config row that is added, changed or removed.
 *
 * @param before null if it is added
 * @param after null if it is removed
 */
public record RowChange<R extends Record>(
    ConfigTable<R> table, @Nullable R before, @Nullable R after) {
  /** What turns the one set of rows into the other, by code. Rows are paired as codes compare. */
  public static <R extends Record> List<RowChange<R>> between(
      ConfigTable<R> table, List<R> before, List<R> after) {
    // A table without a key may hold a code twice, so equal rows are paired off first.
    Map<R, Integer> unpaired = new HashMap<>();
    before.forEach(row -> unpaired.merge(row, 1, Integer::sum));
    List<R> added =
        after.stream().filter(row -> unpaired.merge(row, -1, Integer::sum) < 0).toList();
    Map<String, Deque<R>> removed = new HashMap<>();
    for (R row : before) {
      if (unpaired.merge(row, -1, Integer::sum) >= 0) {
        removed.computeIfAbsent(Codes.fold(table.code(row)), code -> new ArrayDeque<>()).add(row);
      }
    }
    List<RowChange<R>> changes = new ArrayList<>();
    for (R row : added) {
      Deque<R> namesakes = removed.get(Codes.fold(table.code(row)));
      changes.add(new RowChange<>(table, namesakes == null ? null : namesakes.poll(), row));
    }
    removed
        .values()
        .forEach(rows -> rows.forEach(row -> changes.add(new RowChange<>(table, row, null))));
    changes.sort(Comparator.comparing(RowChange::code, String.CASE_INSENSITIVE_ORDER));
    return changes;
  }

  /** The row as it becomes, or as it was if it is removed. */
  public R row() {
    return after != null ? after : requireNonNull(before);
  }

  public String code() {
    return Cells.trim(table.code(row()));
  }

  /** The columns whose cells differ. A missing row counts as all NULL. */
  public List<String> columns() {
    return table.columns().stream()
        .filter(column -> !Objects.equals(cellBefore(column), cellAfter(column)))
        .toList();
  }

  public @Nullable String cellBefore(String column) {
    return before == null ? null : table.cell(before, column);
  }

  public @Nullable String cellAfter(String column) {
    return after == null ? null : table.cell(after, column);
  }

  /** Without cells, which may be secret. */
  @Override
  public String toString() {
    String row =
        switch (table.name()) {
          case "sub" -> code();
          case "main" -> "main task";
          default -> "datasource " + code();
        };
    if (before == null || after == null) {
      return (before == null ? "added " : "removed ") + row;
    }
    return row + ": " + String.join(", ", columns());
  }
}
