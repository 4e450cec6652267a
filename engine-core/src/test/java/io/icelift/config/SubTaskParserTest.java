package io.icelift.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.Problem;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SubTaskParserTest {
  private static final Datasources DATASOURCES =
      new Datasources(
          List.of(
              new DatasourceRow("shop", "jdbc:mysql://db/shop", "etl", "pw", null, null),
              new DatasourceRow(
                  "broken",
                  "mysql://etl:hunter2secret@db/shop",
                  "etl",
                  "${env:ICELIFT_UNSET}",
                  "many",
                  null)));

  static SubTaskParser.Parsed parse(String mainOptions, String... columnsAndValues) {
    Map<String, String> cells =
        new HashMap<>(
            Map.of(
                "sub_code", "s", "source_table", "orders", "target_table", "iceberg.ods.orders"));
    for (int i = 0; i < columnsAndValues.length; i += 2) {
      cells.put(columnsAndValues[i], columnsAndValues[i + 1]);
    }
    MainTask main =
        MainTask.parse(new MainRow("m", " spark ", "Shop", null, "1", null, null, mainOptions))
            .orElseThrow();
    return new SubTaskParser(main, DATASOURCES, Set.of("iceberg"))
        .parse(
            new SubRow(
                cells.get("sub_code"),
                "m",
                cells.get("source_table"),
                cells.get("target_table"),
                cells.get("incr_field"),
                cells.get("custom_sql"),
                cells.get("processor"),
                cells.get("task_status"),
                cells.get("sort_order"),
                cells.get("depends_on"),
                cells.get("fail_fast"),
                cells.get("source_db"),
                cells.get("key_fields"),
                cells.get("write_mode"),
                cells.get("partition_by"),
                cells.get("options")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "source_table | db.orders | ~\uFEFF `db` . \"orders\"; ~",
        "target_table | iceberg.ods.t | ~ICEBERG.`ods`.t\r\n~",
        "incr_field | ts | ~\u3000`ts`\u00A0~",
        "write_mode | upsert | ~ UPSERT ~",
        "key_fields | a,b | ~`a`\uFF0C b,~",
        "depends_on | a,b | ~a\u3001b\r\n~",
        "fail_fast | 1 | TRUE",
        "processor | | ~  ~",
        "partition_by | day(ts), bucket(16, id) | ~DAYS\uFF08`ts`\uFF09\uFF0CBucket(id, 16)~",
        "options | {\"retries\": 3, \"columns\": [\"a\", \"b\"], \"timeout\": \"90m\"} | ~\uFEFFRetries: '3'\r\ncolumns: a\uFF0Cb\r\ntimeout: 1h 30min # long\r\n~",
        "options | sync_deletes: true | ~{\n\t\"sync_deletes\":1\n}~",
      })
  void aCellMeansTheSameHoweverItIsTyped(String column, String clean, String typed) {
    assertThat(parse(null, column, clean).problems()).isEmpty();
    assertThat(parse(null, column, typed)).isEqualTo(parse(null, column, clean));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "write_mode | upsret | write_mode 'upsret': not a known value. Did you mean 'upsert'?",
        "target_table | ods.orders | catalog.namespace.table",
        "target_table | icebreg.ods.t | Did you mean 'iceberg'?",
        "target_table | iceberg.ods.`../t` | cannot hold",
        "source_db | shpo | Did you mean 'shop'?",
        "incr_field | a, b | exactly one column",
        "partition_by | bucket(id) | a number and a column",
        "sort_order | first | a whole number",
        "options | retries:3 | with a space after the colon",
        "options | {retries: 1, retries: 2} | gives retries twice",
        "options | {retries: 1 | not valid JSON or YAML",
        "options | {retries: 1} {timeout: 1h} | not valid JSON or YAML",
        "options | {replace_where:id=1} | no value for 'replace_where:id=1'. Write a space after each colon",
        "options | {exclude_columns: url,timeout} | a list in [ ]",
        "options | {column_types: {paid:boolean}} | no value for 'paid:boolean'",
        "options | {table_properties: {a: null}} | options.table_properties.a 'null'",
        "options | columns: [a, null] | options.columns 'null'",
        "options | replace_where: !done | starts with !",
        "options | mine: &x [*x] | an alias of itself",
        "options | timeout: 30 | options.timeout '30': not a duration",
        "options | column_types: {a: strng} | Did you mean 'string'?",
        "options | column_types: {a: decimal(10,2)} | in quotes",
      })
  void aBadCellNamesItsCauseAndRemedy(String column, String value, String message) {
    assertThat(parse(null, column, value).problems())
        .first()
        .asString()
        .startsWith(column)
        .contains(message);
  }

  @Test
  void reportsEveryProblemAtOnceAndNoSecret() {
    List<Problem> problems =
        parse(null, "source_db", "broken", "write_mode", "x", "fail_fast", "maybe").problems();
    assertThat(problems)
        .extracting(Problem::column)
        .containsExactly("source_db", "fail_fast", "write_mode");
    assertThat(problems.get(0).toString())
        .contains("not a JDBC URL", "ICELIFT_UNSET", "max_connections 'many'")
        .doesNotContain("hunter2secret");
  }

  @Test
  void optionValuesStayAsTyped() {
    TaskOptions options =
        parse(
                null,
                "options",
                "{table_properties: {ver: 1.10, oct: 0123}, a: 2, b: 0123, c: true, d: '2', e: 1.5, f: 3000000000}")
            .config()
            .options();
    assertThat(options.tableProperties()).isEqualTo(Map.of("ver", "1.10", "oct", "0123"));
    assertThat(options.others())
        .isEqualTo(Map.of("a", 2, "b", "0123", "c", true, "d", "2", "e", 1.5, "f", 3_000_000_000L));
  }

  @ParameterizedTest
  @ValueSource(strings = {"useSSL:false", "password:hunter2", "password: a,hunter2"})
  void aMistypedDriverPropertyIsRefusedWithoutItsSecret(String entry) {
    DatasourceRow row =
        new DatasourceRow("a", "jdbc:x:", null, null, null, "properties: {" + entry + "}");
    assertThatThrownBy(() -> new Datasources(List.of(row)).find("a"))
        .hasMessageContaining("a space after each colon")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void theMainTasksOptionsAreDefaults() {
    TaskOptions options =
        parse(
                "{retries: 5, timeout: 1h, lookback: 1d}",
                "options",
                "{retries: 0, timeout: null, mine: [1]}")
            .config()
            .options();
    assertThat(options.retries()).isZero();
    assertThat(options.timeout()).isNull();
    assertThat(options.lookback().time()).isEqualTo(Duration.ofDays(1));
    assertThat(options.others()).isEqualTo(Map.of("mine", List.of(1)));
  }
}
