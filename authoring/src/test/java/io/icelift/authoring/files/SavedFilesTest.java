package io.icelift.authoring.files;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.authoring.Finding;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files as people and spreadsheets save them. */
class SavedFilesTest {
  private static final String CSV = "sub_code,main_code,custom_sql\n客户,ods,\"a; b\"\n";
  private static final Map<String, String> CELLS =
      Map.of("sub_code", "客户", "main_code", "ods", "custom_sql", "a; b");

  @Test
  void everyFormOfCsvGivesTheSameRow() {
    for (byte[] content :
        List.of(
            CSV.getBytes(UTF_8),
            ("\uFEFF" + CSV.replace(",", ";").replace("\n", "\r\n")).getBytes(UTF_8),
            ("sep=^\r\n" + CSV.replace(",", "^")).getBytes(UTF_8),
            ("\uFEFF" + CSV.replace(",", "\t")).getBytes(UTF_16LE),
            CSV.replace(",", ", ").replace("\n", "\r").getBytes(UTF_8),
            "Tasks, 2024;;\n\n;;\nSub Code;MAIN_CODE ;customSql;# owner;incr_field;\n;;\n=\"客户\";ods;\"a; b\";me;NULL\n;;;me\n"
                .getBytes(UTF_8))) {
      assertThat(read("a.CSV", content)).extracting(FileRow::cells).containsExactly(CELLS);
    }
    Charset gbk = Charset.forName("GBK");
    assertThatThrownBy(() -> read("a.csv", CSV.getBytes(gbk)))
        .hasMessageContainingAll("not UTF-8", "--encoding GBK");
    assertThat(
            new ConfigFile("a.csv", CSV.getBytes(gbk))
                .rows(null, gbk, warning -> {})
                .get(0)
                .cells())
        .isEqualTo(CELLS);
    assertThatThrownBy(() -> read("a.csv", "sub_code\na".getBytes(UTF_16LE)))
        .hasMessageContaining("without a byte-order mark");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          a.csv  | sub_code,incr_feild/a,b           | row 1: 'incr_feild' is no column of t_etl_v2_sub. Did you mean 'incr_field'?
          a.csv  | sub_code,SUB CODE/a,b             | two columns sub_code
          a.csv  | main_code,source_table/a,b        | has no column sub_code
          a.csv  | a,b/c,d                           | no header row
          a.csv  | sub_code,key_fields/a,b,c         | row 2: cell 3 has a value, but no header
          a.csv  | sub_code,custom_sql/a,"b/c,d      | row 2: a quote is not closed
          a.csv  | sub_code,source_table/,b          | row 2: sub_code is blank
          a.csv  | sub_code,depends_on/a,2-Jan       | row 2: depends_on looks like a date
          a.csv  | sub_code,x#,custom_sql            | 'x#' is no column
          a.csv  | sub_code,custom_sql/1.2E+15,#NAME?| custom_sql looks like a date, number or error
          a.xlsx | sub_code/a                        | is not an xlsx workbook
          a.xls  | <html>                            | Save it as .xlsx
          a.yaml | tasks: [{main_code: a, sub: []}]  | Did you mean 'subs'?
          a.yaml | tasks: [{source_db: a}]           | line 1: tasks: this entry has no main_code
          a.yaml | tasks:/- main_code: a/  subs:/  - sub_code: b/    custom_sql: >/      x -- y/      AND z | would hide the SQL
          """)
  void aFileThatCouldBeMisreadIsRefused(String name, String content, String message) {
    assertThatThrownBy(() -> read(name, content.replace('/', '\n').getBytes(UTF_8)))
        .hasMessageContaining(message);
  }

  @Test
  void yamlTakesOptionsAndListsAsPeopleWriteThem() {
    String yaml =
        """
        tasks:
          - main_code: 007
            subs:
              - sub_code: a
                depends_on: [b, 1.10]
                options:
                  timeout: 1.10
                  columns: [x, 'y: z']
        """;
    assertThat(
            read("a.yml", ("\uFEFF" + yaml.replace("\n", "\r\n")).getBytes(UTF_16LE))
                .get(1)
                .cells())
        .contains(
            Map.entry("main_code", "007"),
            Map.entry("depends_on", "b, 1.10"),
            Map.entry("options", "timeout: 1.10\ncolumns: [x, 'y: z']"),
            Map.entry("task_status", "1"));
  }

  @Test
  void aWorkbooksNumbersAndFlagsBecomeTextUnlessTheyWereRetyped() throws IOException {
    List<Finding> warnings = new ArrayList<>();
    byte[] typed = workbook(sheet -> sheet.value(3, 2, true));
    assertThat(new ConfigFile("misnamed.csv", typed).rows(null, null, warnings::add).get(0).cells())
        .isEqualTo(Map.of("sub_code", "100", "fail_fast", "true"));
    assertThat(warnings).singleElement().asString().contains("sheet Notes: left out");

    Map<String, Consumer<Worksheet>> refusals =
        Map.of(
            "row 4: sub_code has been made a date",
            sheet -> {
              sheet.value(3, 1, LocalDate.of(2024, 1, 2));
              sheet.style(3, 1).format("d-mmm").set();
            },
            "sub_code is stored as a number",
            sheet -> sheet.value(3, 1, 1.1),
            "fail_fast is stored as a number",
            sheet -> sheet.value(3, 2, 12345678901234567L),
            "merged cells C4:C5",
            sheet -> sheet.range(3, 2, 4, 2).merge(),
            "formula in C4 that was never calculated",
            sheet -> sheet.formula(3, 2, "1+1"),
            "beyond column ZZ",
            sheet -> sheet.value(3, 16_000, "x"));
    for (Map.Entry<String, Consumer<Worksheet>> refusal : refusals.entrySet()) {
      byte[] content = workbook(refusal.getValue());
      assertThatThrownBy(() -> read("a.xlsx", content)).hasMessageContaining(refusal.getKey());
    }
    assertThatThrownBy(() -> read("a.xlsx", Arrays.copyOf(typed, typed.length / 2)))
        .hasMessageContaining("is damaged");
    assertThatThrownBy(() -> read("a.xlsx", HexFormat.of().parseHex("d0cf11e0a1b11ae10000")))
        .hasMessageContaining("Excel 97-2003");
  }

  @Test
  void whatStandsForTooMuchIsRefused() throws IOException {
    ByteArrayOutputStream bomb = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bomb)) {
      zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
      zip.write(new byte[65 << 20]);
    }
    assertThatThrownBy(() -> read("a.xlsx", bomb.toByteArray()))
        .hasMessageContaining("unpacks to more than 64 MiB");
    assertThatThrownBy(() -> read("a.csv", ("sub_code\n" + "a\n".repeat(100_001)).getBytes(UTF_8)))
        .hasMessageContaining("more than 100000 rows");
    String aliases =
        "tasks:\n- {main_code: a, description: &d "
            + "x ".repeat(50_000)
            + "}\n"
            + "- {main_code: a, description: *d}\n".repeat(400);
    assertThatThrownBy(() -> read("a.yaml", aliases.getBytes(UTF_8)))
        .hasMessageContaining("aliases unfold into too much");
  }

  private static byte[] workbook(Consumer<Worksheet> edit) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (Workbook workbook = new Workbook(bytes, "test", "1.0")) {
      workbook.newWorksheet("Notes").value(0, 0, "Read me");
      Worksheet sheet = workbook.newWorksheet("Tasks");
      sheet.value(0, 0, "A title");
      sheet.range(0, 0, 0, 3).merge();
      sheet.value(2, 1, "SUB_CODE");
      sheet.value(2, 2, "Fail fast");
      sheet.value(3, 1, 100.0);
      edit.accept(sheet);
    }
    return bytes.toByteArray();
  }

  private static List<FileRow> read(String name, byte[] content) {
    return new ConfigFile(name, content).rows(null, null, warning -> {});
  }
}
