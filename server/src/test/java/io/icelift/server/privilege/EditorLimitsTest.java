package io.icelift.server.privilege;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.ConfigTable;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.store.TaskVersion;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EditorLimitsTest {
  private static final MainRow MAIN = ConfigTable.MAIN.inserted(Map.of("main_code", "m"));
  private static final SubRow PLAIN =
      ConfigTable.SUB.inserted(Map.of("main_code", "m", "sub_code", "s", "source_table", "t"));

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT reflect('a.B', 'c')",
        "SELECT `Java_Method` /* x */ ('a.B', 'c')",
        "SELECT try_reflect -- x\n('a.B', 'c')",
        "SELECT ref${biz_date:'lect'}('a.B', 'c')",
        "SELECT `${f}`('a.B', 'c')",
        "SELECT IDENTIFIER('ref' || 'lect')('a.B', 'c')",
        "SELECT TRANSFORM(a) USING 'cat' AS b FROM t",
        "SELECT TRANSFORM(a) USING ${script} FROM t",
        "FROM t MAP a USING r'cat'",
        "SELECT TRANSFORM(a) USI${ng} 'cat' FROM t",
        "SELECT /*+ a(' */ '${anything}' FROM t",
        "a = 1 // '\n OR ${anything} --'",
        "SELECT * FROM text.`/some/file`",
        "SELECT * FROM `CSV` . conf",
        "SELECT * FROM ${format}.conf",
        "SELECT * FROM `a.b.TextFileFormat`.conf",
        "SELECT * FROM `a.b.${format}`.conf",
        "SELECT * FROM iceberg.a.b WITH ('path' = 'x')",
        "SELECT from_xml(a, 'b INT', map('rowValidationXSDPath', 'x')) FROM t",
        "SELECT * FROM TABLE(mysql.system.query(query => 'SELECT 1'))",
        "SELECT password FROM db.T_ETL_V2_DATASOURCE",
        "INSERT OVERWRITE LOCAL DIRECTORY 'x' SELECT 1",
        "WITH a AS (SELECT 1) INSERT OVERWRITE /* x */ DIRECTORY 'x' SELECT * FROM a",
        "DELETE FROM iceberg.a.b; ADD JAR x.jar",
        "DELETE FROM iceberg.a.b; EXECUTE IMMEDIATE 'x'",
        "CREATE FUNCTION f AS 'a.B'",
        "CREATE TEMPORARY VIEW v USING csv OPTIONS (path 'x')",
        "SET spark.sql.variable.substitute=true",
        "CALL iceberg.system.add_files('a.b', 'x')",
        "a = FILE_READ('x')",
        "a = installed_function(1)",
        "a = public.lower('x')",
        "SELECT `installed` /*+ x */ (1)",
        "SELECT DISTINCT ON (a) installed(1) FROM t",
        "a = f\u0131le_read('x')",
        "a = U&\"\\0046ILE_READ\"('x')",
        "a = /*!50000load_file('x')*/",
        "a = pg_catalog.pg_read_file('x')",
        // H2 takes // for a comment, and so sees outside a string what Icelift sees inside one.
        "a = 1 // '\n); CREATE ALIAS x FOR \"a.B.c\" --'",
        "table_name: a.b\ntable_properties: {\"write.data.\\x70ath\": x}",
        "table_name: a.b\npartition_spec: [{transform: bucket[4]}]\ntable_properties: {io.compression.codecs: a.B}",
        "table_name: a.b\n<<: [{table_properties: {write.data.path: x}}]",
        "table_name: a.b\n---\nkey: &p {write.location-provider.impl: a.B}\ntable_properties: {<<: *p}"
      })
  void reservesSqlThatReachesCodeOrFiles(String sql) {
    assertThat(refused(PLAIN, with(PLAIN, "custom_sql", sql))).containsExactly("custom_sql");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status <> 'X' AND day >= ${biz_date-7} -- a reflect(ion) on text.files",
        "SELECT o.text, o.json.a, transform(xs, x -> x + 1) FROM ${source} o JOIN iceberg.ods.text t USING (id)",
        "SELECT /*+ BROADCAST(t) */ 'http://x/${p}_y' FROM iceberg.ods.t_${biz_date:yyyyMMdd} t",
        "WITH a AS (SELECT `a b`.c FROM `iceberg`.`ods`.`t_${biz_date:yyyyMMdd}` `a b`) SELECT * FROM a",
        "SELECT * FROM iceberg.a.b WHERE d = ${biz_date} -- yesterday\n AND (x OR y) AND note = 'a;b'",
        "INSERT INTO iceberg.a.b (x, y) SELECT CAST(Sum(a) OVER (ORDER BY b) AS decimal(9, 2)), 'f(1)' FROM (VALUES (1, 2)) AS v (a, b)",
        "DELETE FROM iceberg.a.b WHERE d = ${biz_date}; INSERT OVERWRITE iceberg.a.b SELECT 1",
        "INSERT OVERWRITE iceberg.a.b (x) SELECT array_size(xs) FROM t",
        "MERGE INTO iceberg.a.b t USING (SELECT 1 id) s ON t.id = s.id WHEN MATCHED THEN DELETE",
        "table_name: a.b\npartition_spec: [{name: path, transform: bucket[4]}]",
        "table_name: a.b\nschema: {columns: [{name: path, type: string}]}\ntable_properties: {write.format.default: orc}"
      })
  void leavesEverydaySqlToEditors(String sql) {
    assertThat(refused(PLAIN, with(PLAIN, "custom_sql", sql))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {mask_key: "${env:KEY}"}                                     | true
          {mask_key: "\\x24{file:key}"}                                | true
          {" Replace_Where": "ref\\x6cect('a.B', 'c') = ''"}           | true
          {checks: [{sql: "SELECT * FROM text.conf"}]}                 | true
          {mask_key: "${file:key}", add_columns: {<<: x}}              | true
          {replace_where: "reflect('a.B', 'c') = ''", mask: {<<: none}} | true
          {table_properties: {write.metadata.path: x}}                 | true
          {table_properties: {parquet.crypto.factory: a.B}}            | true
          {table_properties: {write.target-file-size-bytes: 1, o: me}} | false
          {mask: {path: hash}, checks: [{sql: "SELECT * FROM ${target} t WHERE t.a < 0"}]} | false
          """)
  void judgesOptionsAlikeInSubTasksAndMainTasks(String options, boolean reserved) {
    List<String> expected = reserved ? List.of("options") : List.of();
    assertThat(refused(PLAIN, with(PLAIN, "options", options))).isEqualTo(expected);
    assertThat(refused(PLAIN, ConfigTable.MAIN.with(MAIN, "options", options), PLAIN))
        .isEqualTo(expected);
  }

  @Test
  void anAdminsReferenceMayStayButNotSpread() {
    SubRow keyed = with(PLAIN, "options", "{mask_key: '${env:KEY}'}");
    assertThat(refused(keyed, with(keyed, "options", "{mask_key: '${env:KEY}', mask: {a: hash}}")))
        .isEmpty();
    assertThat(refused(keyed, with(keyed, "options", "{mask_key: '${env:OTHER}'}")))
        .containsExactly("options");
    assertThat(refused(keyed, with(keyed, "sub_code", "copy"))).containsExactly("options");
  }

  @Test
  void anAdminsRowCanOnlyBeOrderedOrSwitchedOff() {
    SubRow custom = with(PLAIN, "processor", "com.example.Mine");
    SubRow off = with(custom, "task_status", "0");
    assertThat(refused(PLAIN, with(PLAIN, "processor", " agingProcessor"))).isEmpty();
    assertThat(refused(PLAIN, custom)).containsExactly("processor");
    assertThat(refused(custom, with(off, "sort_order", "5"))).isEmpty();
    assertThat(refused(off, custom)).containsExactly("processor");
    assertThat(refused(custom, with(custom, "options", "{script: x}")))
        .containsExactly("processor");
    assertThat(refused(custom, ConfigTable.MAIN.with(MAIN, "options", "{script: x}"), custom))
        .containsExactly("options");
    assertThat(refused(custom, ConfigTable.MAIN.with(MAIN, "description", "x"), custom)).isEmpty();
  }

  private static SubRow with(SubRow row, String column, String cell) {
    return ConfigTable.SUB.with(row, column, cell);
  }

  private static List<String> refused(SubRow before, SubRow after) {
    return refused(before, MAIN, after);
  }

  private static List<String> refused(SubRow before, MainRow main, SubRow after) {
    return EditorLimits.of(
            new TaskVersion("m", 1, MAIN, List.of(before), List.of()), main, List.of(after))
        .stream()
        .map(EditorLimits.Refusal::column)
        .toList();
  }
}
