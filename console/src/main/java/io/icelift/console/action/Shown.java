package io.icelift.console.action;

import static java.util.stream.Collectors.joining;

import io.icelift.authoring.EditResult;
import io.icelift.authoring.RowDiff;
import io.icelift.column.Mask;
import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.error.Suggestions;
import io.icelift.store.RowSecrets;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Config cells on their way to people and back, with their secrets masked in between. */
final class Shown {
  /** In other SQL, {@code token = 'x'} is a condition. */
  private static final Pattern SQL_WITH_SETTINGS =
      Pattern.compile("(?i)\\b(?:OPTIONS|TBLPROPERTIES|PROPERTIES|CALL)\\b|(?:^|;)\\s*SET\\b");

  /** Under these, {@code password: hash} says how to treat a column. */
  private static final Pattern COLUMN_RULE =
      Pattern.compile(
          "(?i)[\\w.-]++[\"']?\\s*:\\s*[\"']?(?:"
              + Stream.of(Mask.values()).map(Enum::name).collect(joining("|"))
              + "|null|string|int|long|boolean|date|timestamp)[\"']?\\s*(?=[,}\\r\\n]|$)");

  private Shown() {}

  static <R extends Record> Map<String, String> row(ConfigTable<R> table, R row) {
    Map<String, String> cells = table.cells(row);
    cells.replaceAll((column, cell) -> cell(table, column, cell));
    return cells;
  }

  static String cell(ConfigTable<?> table, String column, String cell) {
    return beyondUrls(column, RowSecrets.mask(table, column, cell));
  }

  static List<RowDiff> changes(List<RowDiff> changes) {
    return changes.stream()
        .map(
            row ->
                new RowDiff(
                    row.table(),
                    row.mainCode(),
                    row.code(),
                    row.kind(),
                    row.cells().stream().map(Shown::masked).toList()))
        .toList();
  }

  static EditResult result(EditResult result) {
    return new EditResult(
        result.saved(),
        changes(result.changes()),
        result.errors(),
        result.warnings(),
        result.versions());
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
          String shown = cell(table, column, old);
          if (withLineFeeds(text).equals(withLineFeeds(shown))) {
            return;
          }
          // A save puts a URL's secret back, and a task could then select it as a value.
          String keepable =
              table.equals(ConfigTable.DATASOURCE) ? RowSecrets.mask(table, column, old) : old;
          if (text.contains(Secrets.MASK) && !shown.equals(keepable)) {
            throw new IceliftException(
                Fault.USAGE,
                column
                    + " holds a secret, which is shown as ***. To change the cell, type the secret in again.");
          }
          cells.compute(column, (same, unused) -> text.isEmpty() ? null : withLineFeeds(text));
        });
    return table.row(cells);
  }

  private static RowDiff.Cell masked(RowDiff.Cell cell) {
    String before = cell.before() == null ? null : beyondUrls(cell.column(), cell.before());
    String after = cell.after() == null ? null : beyondUrls(cell.column(), cell.after());
    return Objects.equals(before, cell.before()) && Objects.equals(after, cell.after())
        ? cell
        : new RowDiff.Cell(cell.column(), before, after, List.of());
  }

  private static String beyondUrls(String column, String cell) {
    if (column.equals("custom_sql") && SQL_WITH_SETTINGS.matcher(cell).find()) {
      return Secrets.redactSql(cell);
    }
    if (column.equals("options")
        || (column.equals("custom_sql") && cell.contains("table_properties"))) {
      String rest = COLUMN_RULE.matcher(cell).replaceAll("x: y");
      return Secrets.redactOptions(rest).equals(rest) ? cell : Secrets.redactOptions(cell);
    }
    return cell;
  }

  /** Browsers send every line break as CRLF. */
  private static String withLineFeeds(String text) {
    return text.replaceAll("\\r\\n?", "\n");
  }
}
