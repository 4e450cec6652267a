package io.icelift.authoring.files;

import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/**
 * Writes a sheet for each config table. Every cell is text, so none is a formula or gets retyped.
 */
final class XlsxWriter {
  private static final int LONGEST_CELL = 32_767;
  private static final int WIDEST_COLUMN = 60;
  private static final String TEXT = "@";

  private XlsxWriter() {}

  static byte[] write(ConfigRows rows) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try {
      Workbook workbook = new Workbook(bytes, "Icelift", "1.0");
      for (ConfigTable<?> table :
          List.of(ConfigTable.SUB, ConfigTable.MAIN, ConfigTable.DATASOURCE)) {
        fill(workbook.newWorksheet(table.toString()), table, rows.cells(table));
      }
      workbook.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  private static void fill(Worksheet sheet, ConfigTable<?> table, List<Map<String, String>> rows) {
    List<String> columns = table.columns();
    for (int x = 0; x < columns.size(); x++) {
      String column = columns.get(x);
      int width = column.length();
      sheet.value(0, x, column);
      for (int y = 0; y < rows.size(); y++) {
        String cell = rows.get(y).getOrDefault(column, "");
        if (cell.length() > LONGEST_CELL) {
          throw new IceliftException(
              Fault.USAGE,
              "%s of '%s' is longer than the 32,767 characters that a cell of Excel holds. Export YAML instead."
                  .formatted(column, rows.get(y).get(table.codeColumn())));
        }
        if (!cell.isEmpty()) {
          sheet.value(y + 1, x, XlsxText.encode(cell));
          width = Math.max(width, cell.length());
        }
      }
      sheet.width(x, Math.min(width + 2, WIDEST_COLUMN));
      sheet.style(x).format(TEXT).set();
    }
    sheet.range(0, 0, rows.size(), columns.size() - 1).style().format(TEXT).set();
    sheet.range(0, 0, 0, columns.size() - 1).style().bold().set();
    sheet.freezePane(1, 1);
  }
}
