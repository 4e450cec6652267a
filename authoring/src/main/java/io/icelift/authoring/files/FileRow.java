package io.icelift.authoring.files;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A config row as a file gives it.
 *
 * @param place the file and the line or row, for messages
 * @param cells those that are not NULL
 * @param columns those of a spreadsheet, which says nothing of the others; null for a whole row
 */
record FileRow(
    ConfigTable<?> table, String place, Map<String, String> cells, @Nullable Set<String> columns) {
  String code() {
    return Cells.trim(cells.getOrDefault(table.codeColumn(), ""));
  }

  IceliftException refusal(String message) {
    return new IceliftException(Fault.USAGE, place + ": " + message);
  }

  /**
   * The row to store. A spreadsheet cannot keep outer spaces, line ends or NULL apart, so those
   * make no change.
   */
  <R extends Record> R over(ConfigTable<R> type, @Nullable R stored) {
    if (columns == null) {
      return type.row(cells);
    }
    Map<String, String> merged =
        stored == null ? new HashMap<>(type.defaults()) : type.cells(stored);
    for (String column : columns) {
      String wanted = plain(column, cells.get(column));
      if (stored == null || !Objects.equals(wanted, plain(column, merged.get(column)))) {
        merged.compute(
            column, (same, old) -> wanted == null ? type.defaults().get(column) : wanted);
      }
    }
    return type.row(merged);
  }

  static @Nullable String plain(String column, @Nullable String cell) {
    String text = Cells.text(cell);
    return text == null ? null : column.equals("password") ? cell : text.replaceAll("\r+\n?", "\n");
  }
}
