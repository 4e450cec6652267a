package io.icelift.authoring;

import io.icelift.config.ConfigTable;
import io.icelift.store.RowChange;
import io.icelift.store.RowSecrets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How one row differs, with its credentials masked.
 *
 * @param table {@code main}, {@code sub} or {@code datasource}
 * @param mainCode null for a datasource
 * @param cells of an added or removed row, those that say more than an INSERT of its code would
 */
public record RowDiff(
    String table, @Nullable String mainCode, String code, Kind kind, List<Cell> cells) {
  public RowDiff {
    cells = List.copyOf(cells);
  }

  public enum Kind {
    ADDED,
    CHANGED,
    REMOVED
  }

  /**
   * Two values, which are equal where only a secret differs.
   *
   * @param lines the comparison line by line; empty if neither value has several lines
   */
  public record Cell(
      String column, @Nullable String before, @Nullable String after, List<DiffLine> lines) {
    public Cell {
      lines = List.copyOf(lines);
    }
  }

  static List<RowDiff> of(@Nullable String mainCode, List<? extends RowChange<?>> changes) {
    return changes.stream().map(change -> of(mainCode, change)).toList();
  }

  private static RowDiff of(@Nullable String mainCode, RowChange<?> change) {
    ConfigTable<?> table = change.table();
    Kind kind =
        change.before() == null ? Kind.ADDED : change.after() == null ? Kind.REMOVED : Kind.CHANGED;
    List<Cell> cells = new ArrayList<>();
    for (String column : change.columns()) {
      String before = masked(table, column, change.cellBefore(column));
      String after = masked(table, column, change.cellAfter(column));
      boolean implied =
          column.equals(table.codeColumn())
              || column.equals("main_code")
              || Objects.equals(table.defaults().get(column), before == null ? after : before);
      if (kind == Kind.CHANGED || !implied) {
        cells.add(new Cell(column, before, after, DiffLine.between(before, after)));
      }
    }
    return new RowDiff(
        table.name(),
        table.equals(ConfigTable.DATASOURCE) ? null : mainCode,
        change.code(),
        kind,
        cells);
  }

  private static @Nullable String masked(
      ConfigTable<?> table, String column, @Nullable String cell) {
    return cell == null ? null : RowSecrets.mask(table, column, cell);
  }
}
