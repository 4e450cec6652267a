package io.icelift.cli.output;

import io.icelift.server.ResultJson;
import java.math.BigDecimal;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a statement gave. Its rows can be printed once. */
public record QueryResult(List<String> columns, Iterator<List<@Nullable Object>> rows) {
  private static final int ROWS_MEASURED = 1000;

  /** Prints any number of rows in bounded memory: the first ones decide the columns' widths. */
  public void printTable(Console console) {
    if (columns.isEmpty()) {
      console.log("Done.");
      return;
    }
    Table table = Table.ofData(columns);
    for (int i = 0; i < ROWS_MEASURED && rows.hasNext(); i++) {
      List<@Nullable Object> row = rows.next();
      for (int column = 0; column < row.size(); column++) {
        if (row.get(column) instanceof Number) {
          table.alignRight(column);
        }
      }
      table.add(cells(row));
    }
    console.printData(table.toString());
    var layout = table.continuation();
    while (!console.isClosed() && rows.hasNext()) {
      console.printData(layout.apply(cells(rows.next())));
    }
  }

  public void printJson(Console console) {
    console.printData(ResultJson.unmasked(this));
  }

  private static Object[] cells(List<@Nullable Object> row) {
    return row.stream().map(QueryResult::text).toArray();
  }

  private static String text(@Nullable Object cell) {
    if (cell == null) {
      return "NULL";
    }
    return cell instanceof BigDecimal decimal ? decimal.toPlainString() : cell.toString();
  }
}
