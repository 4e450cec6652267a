package io.icelift.authoring.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.config.MainRow;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/** Whatever text the cells hold, a file gives it back. */
class RoundTripTest {
  private static final List<ConfigTable<?>> TABLES =
      List.of(ConfigTable.DATASOURCE, ConfigTable.MAIN, ConfigTable.SUB);
  private static final String[] PIECES = {
    "",
    " ",
    "  ",
    "\t",
    "\n",
    "\n",
    "\r\n",
    "\r",
    "'",
    "\"",
    "\\",
    ",",
    ";",
    ":",
    ": ",
    " #",
    "#",
    "-",
    "--",
    "- ",
    "---",
    "...",
    "=",
    "+",
    "@",
    "=1+1",
    "=\"a\"",
    "|",
    ">",
    "{",
    "}",
    "[",
    "&",
    "*",
    "!",
    "%",
    "~",
    "<<",
    "null",
    "NULL",
    "\\N",
    "TRUE",
    "no",
    "0",
    "1",
    "8",
    "007",
    "1.10",
    "1E+5",
    "1-2",
    "2-Jan",
    "Mar-01",
    "1/2/2024",
    "1月2日",
    "#N/A",
    "####",
    "SPARK",
    "a",
    "SELECT",
    "${biz_date}",
    "_x000D_",
    "_x0041",
    "é",
    "客户",
    "😀",
    "\0",
    "\u001b",
    "\u007f",
    "\u0085",
    "\u00a0",
    "\u2028",
    "\ufeff",
    "\uffff"
  };

  @Property(tries = 300, seed = "8")
  void yamlKeepsEveryCellAndNull(@ForAll("rows") ConfigRows rows) {
    List<FileRow> read = read("a.yaml", YamlWriter.write(rows).getBytes(UTF_8));

    for (ConfigTable<?> table : TABLES) {
      assertThat(cells(read, table)).isEqualTo(rows.cells(table));
    }
  }

  @Property(tries = 200, seed = "8")
  void csvKeepsEveryTextAndHasNoFormula(@ForAll("rows") ConfigRows rows, @ForAll boolean semicolons)
      throws IOException {
    for (ConfigTable<?> table : TABLES) {
      char separator = semicolons ? ';' : ',';
      String csv = ConfigCsv.write(table, rows.cells(table), separator);

      assertThat(cells(read("a.csv", csv.getBytes(UTF_8)), table))
          .isEqualTo(withoutEmpty(rows.cells(table)));
      try (CSVParser parser =
          CSVParser.parse(csv, CSVFormat.EXCEL.builder().setDelimiter(separator).build())) {
        assertThat(parser.stream().flatMap(row -> row.stream()))
            .noneMatch(cell -> cell.matches("(?s)(?!-\\d+\\z)(?:[\\t\\r]|\\s*[-=+@]).*"));
      }
    }
  }

  @Property(tries = 60, seed = "8")
  void xlsxKeepsEveryTextAndHasNoFormula(@ForAll("rows") ConfigRows rows) throws IOException {
    byte[] xlsx = XlsxWriter.write(rows);

    List<FileRow> read = read("a.xlsx", xlsx);
    for (ConfigTable<?> table : TABLES) {
      assertThat(cells(read, table)).isEqualTo(withoutEmpty(rows.cells(table)));
    }
    try (ReadableWorkbook workbook = new ReadableWorkbook(new ByteArrayInputStream(xlsx))) {
      assertThat(
              workbook.getFirstSheet().read().stream()
                  .flatMap(row -> row.stream())
                  .filter(Objects::nonNull))
          .allMatch(cell -> cell.getType() == CellType.STRING || cell.getType() == CellType.EMPTY);
    }
  }

  @Provide
  Arbitrary<ConfigRows> rows() {
    return Arbitraries.randomValue(
        random -> {
          MainRow main = row(ConfigTable.MAIN, random);
          return new ConfigRows(
              List.of(row(ConfigTable.DATASOURCE, random)),
              List.of(main),
              Stream.generate(
                      () ->
                          ConfigTable.SUB.with(
                              row(ConfigTable.SUB, random), "main_code", main.mainCode()))
                  .limit(random.nextInt(4))
                  .toList());
        });
  }

  private static <R extends Record> R row(ConfigTable<R> table, Random random) {
    Map<String, String> cells = new HashMap<>();
    for (String column : table.columns()) {
      String text =
          random
              .ints(random.nextBoolean() ? 1 : random.nextInt(7), 0, PIECES.length)
              .mapToObj(i -> PIECES[i])
              .collect(joining());
      if (column.equals(table.codeColumn())) {
        cells.put(column, Cells.text(text) == null ? text + "a" : text);
      } else if (random.nextInt(5) > 0) {
        cells.put(column, text);
      }
    }
    return table.row(cells);
  }

  private static List<FileRow> read(String name, byte[] content) {
    return new ConfigFile(name, content).rows(null, null, warning -> {});
  }

  private static List<Map<String, String>> cells(List<FileRow> rows, ConfigTable<?> table) {
    return rows.stream().filter(row -> row.table().equals(table)).map(FileRow::cells).toList();
  }

  private static List<Map<String, String>> withoutEmpty(List<Map<String, String>> rows) {
    rows.forEach(cells -> cells.values().removeIf(String::isEmpty));
    return rows;
  }
}
