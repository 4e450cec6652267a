package io.icelift.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.icelift.config.Soup;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;

class SqlPropertiesTest {
  private static final String SYNTAX =
      "a¦1¦ ¦\n¦\r¦;¦\uFF1B¦'¦\"¦`¦\\¦--¦#¦/*¦*/¦(¦)¦,¦.¦$$¦${¦}¦\uD83E\uDDCA";

  @Property(seed = "1")
  void aScriptSplitsIntoTheStatementsThatItWasBuiltFrom(
      @ForAll @Size(max = 4) List<@From("texts") String> texts,
      @ForAll("separators") String separator,
      @ForAll SqlSyntax syntax) {
    List<String> statements =
        texts.stream()
            .map(
                text ->
                    "INSERT INTO %s VALUES (%s)"
                        .formatted(syntax.quoteName(text), syntax.quoteText(text)))
            .toList();
    assertThat(SqlScripts.statements(String.join(separator, statements), syntax))
        .isEqualTo(statements);
  }

  @Property(seed = "2")
  void anAgingStatementGivesBackItsParts(
      @ForAll @Size(min = 1, max = 3) List<@From("texts") String> name,
      @ForAll("texts") String value) {
    String table = SqlSyntax.SPARK.quoteName(name);
    String literal = SqlSyntax.SPARK.quoteText(value);
    assertThat(Statement.of("delete from " + table + " t /* ; */ WHERE a = " + literal))
        .isEqualTo(new Statement.Delete(name, "t", "a = " + literal));
    assertThat(Statement.of("CALL %s(%2$s, b => f(%2$s, 1))".formatted(table, literal)))
        .isEqualTo(
            new Statement.Call(
                name,
                List.of(
                    new Statement.Argument(null, literal, literal.contains("\\") ? null : value),
                    new Statement.Argument("b", "f(" + literal + ", 1)", null))));
  }

  @Property(seed = "3")
  void anyTextIsReadOrRefusedWithARemedy(
      @ForAll("sql") String sql, @ForAll SqlSyntax source, @ForAll SqlSyntax engine) {
    Variables variables = new Variables(LocalDate.of(2024, 3, 1), Map.of("a", "it's"));
    Stream.<Runnable>of(
            () -> SqlScripts.classify(sql, source, engine),
            () -> Statement.of(sql, engine),
            () -> variables.fill(sql, engine),
            () ->
                assertThat(
                        SqlLexer.tokens(sql, engine).stream().map(Token::text).collect(joining()))
                    .isEqualTo(sql))
        .forEach(
            reading -> {
              try {
                reading.run();
              } catch (IllegalArgumentException refusal) {
                assertThat(refusal.getMessage()).containsPattern("[.?]\\z");
              }
            });
  }

  @Example
  void aQueryThatOnlyTheSourceSeesIsRefused() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> SqlScripts.classify("/* /* */ SELECT 1 */", SqlSyntax.MYSQL, SqlSyntax.SPARK))
        .withMessageContaining("another /*");
  }

  @Provide
  Arbitrary<String> texts() {
    return Soup.of(SYNTAX, 6);
  }

  @Provide
  Arbitrary<String> separators() {
    return Arbitraries.of(";", "\uFF1B", " ;;\r\n", " -- it's; (\r;", "/* ;' */;\u00A0-- ;\n");
  }

  @Provide
  Arbitrary<String> sql() {
    return Soup.of(
        SYNTAX
            + "¦SELECT ¦WITH ¦WHERE ¦DELETE FROM ¦CALL a(¦USE ¦CREATE TABLE ¦ UNION ¦=>¦r'¦e'¦/*+¦/*!¦/* /* */¦${a}¦${biz_date¦-99999¦:yyyy¦[",
        8);
  }
}
