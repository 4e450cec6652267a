package io.icelift.server.watch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.config.SubRow;
import io.icelift.error.IceliftException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFileTest {
  private static final String EVERY_FORM =
      """
      schedule_cron: 30 3 * * *
      tasks:
        - name: 0123
          sql: |
            DELETE FROM c.n.a -- old ones
            WHERE d < '${biz_date}' AND note = '${env:HOME}';
        - name: listed
          sql:
            - CALL c.system.x('a;b'); -- first
            - CALL c.system.y()
        - name: 订单
          target_table: c.n.*
          processor: General
          task_status: off
          fail_fast: yes
          sort_order: -5
          depends_on: [0123, listed]
          partition_by: [day(t), bucket(16, id)]
          options: {retain: 90d, version: 1.10, code: "007"}
        - DELETE FROM c.n.b WHERE x
      """;

  @Test
  void readsEveryForm() {
    SqlFile file = parse(EVERY_FORM);

    assertThat(file.cron()).isEqualTo("30 3 * * *");
    assertThat(file.rows())
        .containsExactly(
            script(
                "0123",
                1,
                "DELETE FROM c.n.a -- old ones\nWHERE d < '${biz_date}' AND note = '${env:HOME}';"),
            script("listed", 2, "CALL c.system.x('a;b');\nCALL c.system.y()"),
            new SubRow(
                "订单",
                "m",
                null,
                "c.n.*",
                null,
                null,
                "General",
                "0",
                "-5",
                "0123, listed",
                "1",
                null,
                null,
                null,
                "day(t), bucket(16, id)",
                "{retain: 90d, version: 1.10, code: \"007\"}"),
            script("statement_4", 4, "DELETE FROM c.n.b WHERE x"));
  }

  @Test
  void aFileFromWindowsGivesTheSameRows() {
    assertThat(parse("\uFEFF" + EVERY_FORM.replace("\n", "\r\n")).rows())
        .isEqualTo(parse(EVERY_FORM).rows());
  }

  @Test
  void entriesCanShareColumnsAndOptions() {
    SqlFile file =
        parse(
            """
            - &first {name: a, target_table: c.n.a, options: &usual {retain: 90d, time_field: t}}
            - {<<: *first, name: b}
            - {name: c, options: {<<: *usual, retain: 7d}}
            """);
    assertThat(file.rows())
        .extracting(row -> row.subCode() + " " + row.targetTable() + " " + row.options())
        .containsExactly(
            "a c.n.a {retain: 90d, time_field: t}",
            "b c.n.a {retain: 90d, time_field: t}",
            "c null {retain: 7d, time_field: t}");
  }

  @Test
  void agingIsDailyUnlessTheFileSaysOtherwise() {
    assertThat(parse("- CALL x()\n").cron()).isEqualTo("0 0 2 * * ?");
    assertThat(parse("tasks: []").cron()).isEqualTo("0 0 2 * * ?");
    assertThat(parse("{schedule_cron: None, tasks: []}").cron()).isNull();
    assertThat(new SqlFile(file("- CALL x()"), Kind.CREATE_TABLE, "m").cron()).isNull();
  }

  @Test
  void foldedLinesAreFineWhereNoCommentIsInTheWay() {
    assertThat(parse("- >\n  DELETE FROM t WHERE a = '--'\n  AND b -- last\n").rows())
        .containsExactly(script("statement_1", 1, "DELETE FROM t WHERE a = '--' AND b -- last"));
  }

  @Test
  void aCommentThatAYamlWriterHasWrappedIsFine() {
    assertThat(parse("- \"DELETE FROM t -- old\\\r\n  \\ ones\\nWHERE b\"").rows())
        .containsExactly(script("statement_1", 1, "DELETE FROM t -- old ones\nWHERE b"));
  }

  static Stream<Arguments> brokenFiles() {
    return Stream.of(
        Arguments.of("", "line 1: the file is empty"),
        Arguments.of("# nothing yet\n", "line 1: the file is empty"),
        Arguments.of("tasks:\n", "line 1: tasks: write a list"),
        Arguments.of("CREATE TABLE t (a int)", "line 1: write a list"),
        Arguments.of(
            "task:\n  - CALL x()", "line 1: task: not a known setting. Did you mean 'tasks'?"),
        Arguments.of("tasks:\n  - name: a\n    sql: \"CALL x(", "line 3"),
        Arguments.of("tasks:\n\t- CALL x()", "Replace the tabs"),
        Arguments.of("```yaml\n- CALL x()\n```", "Remove the ``` lines"),
        Arguments.of("schedule_cron:\u00A0none\ntasks: []", "no-break space on line 1"),
        Arguments.of("- CALL x()\n---\n- CALL y()", "line 3: a second document"),
        Arguments.of("- CALL x()\n-", "line 2: the entry is empty"),
        Arguments.of("- sql: CALL x()", "line 1: name: give a name"),
        Arguments.of("- name: " + "n".repeat(256), "give a name of 1 to 255"),
        Arguments.of("- name: a\n- name: ' A'", "line 2: the name 'A' is already given on line 1"),
        Arguments.of("- name: a\n  sql: x\n  sql: y", "line 3: sql: already given on line 2"),
        Arguments.of("- name: a\n  sql: x\n  custom_sql: y", "line 3: custom_sql: means the same"),
        Arguments.of("- name: a\n  main_code: b", "line 2: main_code: not a known setting"),
        Arguments.of("- name: a\n  fail_fast: maybe", "line 2: fail_fast: write 1"),
        Arguments.of(
            "- name: a\n  sql:\n  - CALL x()\n  - CALL y(", "line 4: sql: its parentheses"),
        Arguments.of("- CREATE TABLE t (a struct<b: int>)", "line 1: YAML takes the ': '"),
        Arguments.of(
            "- name: a\n  sql: >\n    DELETE FROM t -- old\n    WHERE d < 5",
            "line 2: sql: YAML joins these lines"),
        Arguments.of("- DELETE FROM t -- old  \n  WHERE d < 5", "line 1: YAML joins these lines"),
        Arguments.of("- \"DELETE FROM t -- old\n  WHERE d < 5\"", "line 1: YAML joins these lines"),
        Arguments.of(
            "- 'DELETE FROM t -- it''s old\n  WHERE d < 5'", "line 1: YAML joins these lines"),
        Arguments.of(
            "- \"DELETE FROM t -- \\\"old\\\"\n  WHERE d\"", "line 1: YAML joins these lines"),
        Arguments.of(
            "\uFEFF# \uD83D\uDE00\r\n- &a 'DELETE FROM t -- old\r\n  WHERE d'",
            "line 2: YAML joins these lines"),
        Arguments.of("- >\n" + "  x -- y\n".repeat(60_000), "line 1: YAML joins these lines"),
        Arguments.of(
            "tasks: []\nschedule_cron: daily", "line 2: schedule_cron: 'daily' is not a cron"),
        Arguments.of("tasks: []\nschedule_cron: 0 0 0 1 1 ? 2001", "never fires"),
        Arguments.of("- x\n".repeat(10_001), "more than the limit of 10000"),
        Arguments.of(
            "- &a " + "x".repeat(100_000) + "\n" + "- *a\n".repeat(100),
            "aliases unfold into too much"),
        Arguments.of("[".repeat(1000), "50 levels of nesting"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("brokenFiles")
  void refusesByLine(String text, String message) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOf(IceliftException.class)
        .hasMessageStartingWith("sql.yaml")
        .hasMessageContaining(message);
  }

  @Test
  void aFileMayEndInADeleteWithoutASemicolon() {
    String delete = "DELETE FROM c.n.a WHERE d < 5";
    for (String start : List.of("- ", "tasks:\n- name: a\n  sql: ", "- name: a\n  sql: |\n    ")) {
      assertThat(parse(start + delete + "\n").rows()).hasSize(1);
    }
  }

  @Test
  void anAgingFileCutInsideALineNeverGivesHalfAnEntry() {
    String whole =
        """
        tasks:
          - DELETE FROM c.n.a WHERE d < ${biz_date} AND state = 'done' AND kept = 0
          - name: b
            sql: |
              DELETE FROM c.n.b WHERE d < 5 AND kept = 0
          - &c
            name: c
            options: {retain: 90d}
            target_table: c.n.orders_tmp
          - <<: *c
            name: d
            target_table: c.n.events_tmp
        """;
    for (String stop : List.of("${biz_date}", "'done'", "d < 5 ", "c.n.orders", "c.n.events")) {
      String cut = whole.substring(0, whole.indexOf(stop) + stop.length());
      assertThatThrownBy(() -> parse(cut), "cut after %s", stop)
          .hasMessageContaining("line " + cut.lines().count() + ": the file stops in the middle");
    }
    assertThat(parse(whole).rows()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "- CALL x();",
        "- 'CALL x()'",
        "\uFEFF- CALL x()\r\n# The end",
        "- {name: a, sql: CALL x()}"
      })
  void aLastValueThatIsClosedNeedsNoLineEnd(String text) {
    assertThat(parse(text).rows()).hasSize(1);
  }

  @Test
  void readsUtf16AndRefusesACodePage() {
    YamlFile wide = new YamlFile("sql.yaml", EVERY_FORM.replace("\n", "\r\n").getBytes(UTF_16));
    assertThat(new SqlFile(wide, Kind.AGING, "m").rows()).isEqualTo(parse(EVERY_FORM).rows());
    YamlFile narrow = new YamlFile("sql.yaml", "- CALL x('é')".getBytes(ISO_8859_1));
    assertThatThrownBy(() -> new SqlFile(narrow, Kind.AGING, "m"))
        .hasMessageContaining("not UTF-8");
  }

  private static SubRow script(String name, int position, String sql) {
    return new SubRow(
        name,
        "m",
        null,
        null,
        null,
        sql,
        "Aging",
        "1",
        "" + position,
        null,
        "0",
        null,
        null,
        null,
        null,
        null);
  }

  private static SqlFile parse(String text) {
    return new SqlFile(file(text), Kind.AGING, "m");
  }

  private static YamlFile file(String text) {
    return new YamlFile("sql.yaml", text.getBytes(UTF_8));
  }
}
