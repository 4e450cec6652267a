package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Variables;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.parser.CatalystSqlParser;

/** A value that is filled into SQL stays one literal, in the eyes of those who run the SQL. */
class FilledValuesTest {
  @Property(seed = "1", tries = 2)
  void forSpark(@ForAll("values") List<String> values) throws Exception {
    CatalystSqlParser parser = new CatalystSqlParser();
    for (String value : values) {
      for (String sql : List.of("${v}", "'${v}'", "\"${v}\"")) {
        assertThat(parser.parseExpression(fill(sql, value, SqlSyntax.SPARK)))
            .isInstanceOfSatisfying(
                Literal.class, literal -> assertThat(literal.value()).hasToString(value));
      }
    }
  }

  @Property(seed = "2", tries = 1)
  void forMySql(@ForAll("values") List<String> values) throws SQLException {
    assertSelected(Server.MYSQL, "SELECT ${v}, '${v}', \"${v}\"", values);
  }

  @Property(seed = "3", tries = 1)
  void forPostgres(@ForAll("values") List<String> values) throws SQLException {
    assertSelected(Server.POSTGRESQL, "SELECT ${v}, '${v}', E'${v}'", values);
  }

  @Provide
  Arbitrary<List<String>> values() {
    return Arbitraries.of(
            "'",
            "\"",
            "`",
            "\\",
            "\\n",
            "\\u0027",
            "%",
            "_",
            ";",
            "--",
            "#",
            "/*",
            "*/",
            "$$",
            "${v}",
            "{d ",
            "}",
            "?",
            " ",
            "\n",
            "\r",
            "\u2019",
            "\uD83E\uDDCA",
            "a")
        .list()
        .ofMaxSize(6)
        .map(pieces -> String.join("", pieces))
        .list()
        .ofSize(Integer.getInteger("jqwik.tries.default", 300))
        .withoutEdgeCases();
  }

  private static void assertSelected(Server server, String sql, List<String> values)
      throws SQLException {
    try (ScratchDatabase database = server.newDatabase();
        Connection connection = database.connect()) {
      for (String value : values) {
        try (PreparedStatement query =
                connection.prepareStatement(fill(sql, value, SqlSyntax.ofJdbcUrl(database.url())));
            ResultSet row = query.executeQuery()) {
          assertThat(row.next()).isTrue();
          assertThat(List.of(row.getString(1), row.getString(2), row.getString(3)))
              .containsOnly(value);
        }
      }
    }
  }

  private static String fill(String sql, String value, SqlSyntax syntax) {
    return new Variables(LocalDate.EPOCH, Map.of("v", value)).fill(sql, syntax);
  }
}
