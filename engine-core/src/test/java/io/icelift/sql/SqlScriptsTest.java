package io.icelift.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.icelift.config.CustomSql;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptsTest {
  private static CustomSql classify(String text) {
    return SqlScripts.classify(text, SqlSyntax.MYSQL, SqlSyntax.SPARK).orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "table_name: a.b",
        "\uFEFF# it's ours\r\n\r\n---\r\n  schema:\r\n",
        "{\n\"table_name\":\"a.b\"}",
        "{table_name: a.b}"
      })
  void aTablesYamlIsKeptAsItIs(String text) {
    assertThat(classify(text)).isEqualTo(new CustomSql.Declaration(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "table_name::text = 'a'",
        "\"table_name\"::text = 'a'",
        "v:a = 1",
        "CREATE TABLE t (s STRUCT<\ntable_name: STRING>)"
      })
  void aColonDoesNotMakeSqlYaml(String text) {
    assertThat(classify(text)).isNotInstanceOf(CustomSql.Declaration.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a = 'x;y'",
        "WHERE a = 'x;y'",
        " and a = 'x;y' ;; ",
        "\uFEFFwhere\r\na = 'x;y'\r\n",
        "a = 'x;y' -- why; not",
        "/* note */ a = 'x;y' # more",
        "--note\na = 'x;y'\uFF1B",
        "\u3000a\u00A0= 'x;y'"
      })
  void aConditionIsTheSameHoweverItIsTyped(String text) {
    assertThat(classify(text)).isEqualTo(new CustomSql.Condition("a = 'x;y'"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "comment IS NOT NULL",
        "replace(a, 'x', '') = 'y'",
        "`update` > 1",
        "call = 1",
        "(SELECT max(v) FROM t) > v",
        "(a = 1) OR (b = 2)",
        "a = 1--1",
        "a = 'it\\'s' AND b = \"\"\"\"",
        "x AND limit IS NULL"
      })
  void aConditionMayLookLikeSomethingElse(String text) {
    assertThat(classify(text)).isEqualTo(new CustomSql.Condition(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select 1",
        "WITH t AS (SELECT 1) SELECT * FROM t",
        "((SELECT 1)) UNION ALL (SELECT 2)",
        "SELECT /*+ REPARTITION(2) */ ';' AS `a;b`"
      })
  void aQuery(String text) {
    assertThat(classify("-- it's a query\n" + text + ";\n/* end */"))
        .isEqualTo(new CustomSql.Query(text));
  }

  @Test
  void statements() {
    assertThat(
            classify(
                "DELETE FROM t WHERE a = ';';; WITH s AS (SELECT 1) INSERT INTO t SELECT * FROM s"))
        .isEqualTo(
            new CustomSql.Statements(
                List.of(
                    "DELETE FROM t WHERE a = ';'",
                    "WITH s AS (SELECT 1) INSERT INTO t SELECT * FROM s")));
  }

  @Test
  void commentsAloneAreBlank() {
    assertThat(SqlScripts.classify("-- later\n/* maybe */ ;", SqlSyntax.STANDARD, SqlSyntax.SPARK))
        .isEmpty();
  }

  @Test
  void postgreSqlHasItsOwnStrings() {
    String text = "a = 'C:\\' AND b = E'\\';' AND c = $tag$;'$tag$";
    assertThat(SqlScripts.classify(text, SqlSyntax.STANDARD, SqlSyntax.SPARK))
        .contains(new CustomSql.Condition(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "1 = 1) OR (1 = 1 | one ) too many",
        "a IN (1, 2 | one ( too many",
        "a = 'x | the quote ' that opens on line 1",
        "a = 1 /* x | the comment that opens on line 1",
        "a = 1; DROP TABLE t | has a ; in the middle",
        "a = 1 ORDER BY b | cannot have ORDER BY",
        "a = 1 LIMIT 10 | cannot have LIMIT 10",
        "WHERE | the condition is missing",
        "SET x = 1; SELECT * FROM t | rows would go nowhere",
      })
  void refusesWithTheCause(String text, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> classify(text))
        .withMessageContaining(cause);
  }

  @Test
  void refusesTextPastTheLimits() {
    String atTheLimit =
        "(".repeat(SqlScripts.MOST_NESTING) + "a" + ")".repeat(SqlScripts.MOST_NESTING);
    assertThat(classify(atTheLimit)).isInstanceOf(CustomSql.Condition.class);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> classify("(" + atTheLimit + ")"))
        .withMessageContaining("limit of 100");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> classify("a".repeat(SqlScripts.MOST_CHARACTERS + 1)))
        .withMessageContaining("limit of 1 MB");
  }
}
