package io.icelift.console.action;

import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.error.Suggestions;
import io.icelift.store.RowSecrets;
import java.util.Map;

/** Config cells on their way to people and back, with their secrets masked in between. */
final class Shown {
  private Shown() {}

  static <R extends Record> Map<String, String> row(ConfigTable<R> table, R row) {
    return table.cells(RowSecrets.mask(table, row));
  }

  /**
   * The row with the cells that came back. One that came back as it was shown stays as it is
   * stored.
   */
  static <R extends Record> R edited(ConfigTable<R> table, R stored, Map<String, String> typed) {
    Map<String, String> cells = table.cells(stored);
    typed.forEach(
        (column, text) -> {
          if (!table.columns().contains(column)) {
            throw new IceliftException(
                Fault.USAGE,
                table
                    + " has no column '"
                    + column
                    + "'. "
                    + Suggestions.forName(column, table.columns()));
          }
          String old = cells.getOrDefault(column, "");
          String shown = RowSecrets.mask(table, column, old);
          if (withLineFeeds(text).equals(withLineFeeds(shown))) {
            return;
          }
          // A save puts a URL's secret back, and a task could then select it as a value.
          if (text.contains(Secrets.MASK)
              && !shown.equals(old)
              && !table.equals(ConfigTable.DATASOURCE)) {
            throw new IceliftException(
                Fault.USAGE,
                column
                    + " holds a secret, which is shown as ***. To change the cell, type the secret in again.");
          }
          cells.compute(column, (same, unused) -> text.isEmpty() ? null : withLineFeeds(text));
        });
    return table.row(cells);
  }

  /** Browsers send every line break as CRLF. */
  private static String withLineFeeds(String text) {
    return text.replaceAll("\\r\\n?", "\n");
  }
}
