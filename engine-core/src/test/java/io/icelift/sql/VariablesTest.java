package io.icelift.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
  private static final LocalDate DAY = LocalDate.of(2024, 3, 1);

  private static String fill(String sql, String value, SqlSyntax syntax) {
    return new Variables(DAY, Map.of("v", value)).fill(sql, syntax);
  }

  @Test
  void aValueNeverNamesIceliftsOwnTables() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fill("SELECT * FROM etl.t_${v}", "etl_V2_datasource", SqlSyntax.SPARK))
        .withMessageContaining("own tables");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "d = ${biz_date} | x | d = DATE '2024-03-01'",
        "d = '${BIZ_DATE - 1}' | x | d = '2024-02-29'",
        "d = ${biz_date+1:yyyyMMdd} | x | d = '20240302'",
        "t_${biz_date:yyyyMM} | x | t_202403",
        "n = ${v} | 12.5 | n = 12.5",
        "n = 1-${v} | -5 | n = 1-(-5)",
        "n = ${v} | 007 | n = '007'",
        "n = ${v} | 1 OR 1=1 | n = '1 OR 1=1'",
        "n LIKE '${v}%' | it's | n LIKE 'it''s%'",
        "db.${v} | 订单_1 | db.订单_1",
        "1 /* ${nothing} */ | x | 1 /* ${nothing} */",
      })
  void fills(String sql, String value, String filled) {
    assertThat(fill(sql, value, SqlSyntax.MYSQL)).isEqualTo(filled);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "${bizdate} | Did you mean 'biz_date'?",
        "t_${v} | only letters, digits and _",
        "`${v}` | only letters, digits and _",
        "r'${v}' | only letters, digits and _",
        "'\\${v}' | a backslash stands right before",
        "${biz_date:YYYYMMdd} | would give wrong dates",
        "${biz_date:yyyymmdd} | would give wrong dates",
        "${source} | needs a source_table",
      })
  void refuses(String sql, String cause) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> fill(sql, "a'b", SqlSyntax.SPARK))
        .withMessageContaining(cause);
  }

  @Test
  void tellsWhereValuesStand() {
    String sql = "SELECT '\uD83E\uDDCA', ${biz_date-1} FROM t WHERE r = '${V}' -- ${x}";
    assertThat(Variables.usedIn(sql, SqlSyntax.SPARK)).containsExactly("biz_date", "v");
    assertThat(new Variables(DAY, Map.of("v", "x")).fillAndLocate(sql, SqlSyntax.SPARK).places())
        .containsExactly(new FilledSql.Place("biz_date", 12, 29), new FilledSql.Place("v", 47, 50));
  }

  @Property(seed = "1", tries = 500)
  void aValueNeverChangesTheTokensAroundIt(
      @ForAll
          @Chars({'\'', '"', '`', '\\', ';', '-', '/', '*', '#', '$', '{', '}', 'v', ' ', '\n'})
          @StringLength(max = 8)
          String value,
      @ForAll SqlSyntax syntax) {
    String sql =
        "a = ${v} AND b = 'x${v}y' AND c = "
            + switch (syntax) {
              case STANDARD -> "E'${v}'";
              case TRINO -> "'${v}'";
              case SPARK, MYSQL -> "\"${v}\"";
            }
            + " AND d = 1";
    Function<String, List<String>> shape =
        text ->
            SqlLexer.tokens(text, syntax).stream()
                .map(token -> token.kind() == Token.Kind.STRING ? "?" : token.text())
                .toList();
    assertThat(shape.apply(fill(sql, value, syntax)))
        .isEqualTo(shape.apply(fill(sql, "plain", syntax)));
  }
}
