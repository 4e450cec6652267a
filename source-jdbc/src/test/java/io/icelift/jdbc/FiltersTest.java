package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.asText;
import static io.icelift.jdbc.Fixture.datasource;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static io.icelift.jdbc.Fixture.where;
import static io.icelift.jdbc.Fixture.within;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.Server;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class FiltersTest {
  private static Fixture fixture(Server server) {
    return new Fixture(
        server,
        "CREATE TABLE t (id INT PRIMARY KEY, n BIGINT, s VARCHAR(9), ts "
            + (server == Server.MYSQL ? "TIMESTAMP(6) NULL" : "TIMESTAMP WITH TIME ZONE")
            + ")",
        "CREATE INDEX by_ts ON t (ts)",
        """
        INSERT INTO t VALUES (1, 9007199254740992, 'a', '2024-05-01 00:00:00.000001+00:00'),
          (2, 9007199254740993, 'B', '2024-05-01 00:00:00.000002+00:00'), (3, NULL, NULL, NULL)
        """);
  }

  private static Mark instant(String text) {
    return Mark.parse(Mark.Kind.INSTANT, text, ZoneOffset.UTC);
  }

  private static List<String> ids(JdbcTable table, Window window) {
    return read(table, within(window.toExpression(), "id")).stream().sorted().toList();
  }

  private static List<String> ids(JdbcTable table, Expression hint) {
    return read(table, new ScanRequest(List.of("id"), Expressions.alwaysTrue(), hint, null, false))
        .stream()
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void aWindowIsExact(Server server) {
    try (Fixture fixture = fixture(server)) {
      JdbcTable table = fixture.open("t");
      Mark second = instant("2024-05-01 00:00:00.000002");
      assertThat(ids(table, new Window("ts", second, null))).containsExactly("2", "3");
      assertThat(ids(table, new Window("ts", null, second))).containsExactly("1");
      assertThat(
              ids(table, new Window("ts", instant("0001-01-03"), instant("9999-12-31 23:59:59"))))
          .containsExactly("1", "2");
      assertThat(ids(table, new Window("ts", instant("1960-01-01"), instant("2099-01-01"))))
          .containsExactly("1", "2");
      assertThat(ids(table, new Window("ts", new Mark(Mark.Kind.INSTANT, Long.MIN_VALUE), null)))
          .containsExactly("1", "2", "3");
      assertThat(ids(table, new Window("n", new Mark(Mark.Kind.INTEGER, 9007199254740993L), null)))
          .containsExactly("2", "3");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aHintNeverDropsARowThatMatches(Server server) {
    try (Fixture fixture = fixture(server)) {
      JdbcTable table = fixture.open("t");
      Expression text = Expressions.lessThan("s", "a");
      Expression first = Expressions.equal("n", 9007199254740992L);
      assertThat(ids(table, Expressions.and(text, Expressions.in("id", 2, 3))))
          .containsExactly("2", "3");
      assertThat(ids(table, Expressions.or(text, first))).containsExactly("1", "2", "3");
      assertThat(ids(table, Expressions.not(Expressions.and(text, first))))
          .containsExactly("1", "2", "3");
      assertThat(ids(table, Expressions.not(first))).containsExactly("2", "3");
      assertThat(ids(table, Expressions.isNull("s"))).containsExactly("3");
      assertThat(ids(fixture.open("t", asText("n")), first)).containsExactly("1", "2", "3");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aConditionFiltersOrFlagsInTheBusinessZone(Server server) {
    try (Fixture fixture = fixture(server)) {
      JdbcTable table = fixture.open("t");
      String condition =
          "ts = '2024-05-01 05:30:00.000001' OR s = "
              + SqlSyntax.ofJdbcUrl(fixture.database.url()).quoteText("\\'?")
              + " -- note";
      assertThat(read(table, where(condition, "id"))).containsExactly("1");
      assertThat(read(table, where(condition))).containsExactly("");
      assertThat(
              read(
                  table,
                  new ScanRequest(
                      List.of("id"),
                      Expressions.alwaysTrue(),
                      Expressions.alwaysTrue(),
                      condition,
                      true)))
          .containsExactlyInAnyOrder("1|true", "2|false", "3|false");
      for (String bad : List.of("nope = 1", "id = = 1", "nope(id) = 1")) {
        assertThat(failure(Fault.CONFIG, () -> read(table, where(bad, "id"))))
            .hasMessageContainingAll("datasource shop", "custom_sql");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Europe/Berlin", "America/Sao_Paulo"})
  void mySqlRefusesToCompareInstantsInAZoneThatHasChangedItsClocks(String zone) {
    try (Fixture fixture = fixture(Server.MYSQL)) {
      fixture.connect(
          datasource(fixture.database.url(), fixture.database.user(), "", 1, Duration.ofSeconds(9)),
          ZoneId.of(zone));
      JdbcTable table = fixture.open("t");
      assertThat(read(table, where("s = 'a'", "id"))).containsExactly("1");
      assertThat(failure(Fault.CONFIG, () -> read(table, where("ts > '2024-05-01'", "id"))))
          .hasMessageContainingAll("TIMESTAMP column ts", "${source}");
    }
  }

  @Test
  void postgresConditionsMayUseQuestionMarksAndCannotWrite() {
    try (Fixture fixture =
        new Fixture(
            Server.POSTGRESQL,
            "CREATE TABLE t (id serial, j jsonb, d timestamptz)",
            "INSERT INTO t VALUES (1, '{\"a\": 1}', '2024-05-01 00:00Z'), (2, '{}', NULL)")) {
      fixture.connect(
          datasource(fixture.database.url(), fixture.database.user(), "", 1, Duration.ofSeconds(9)),
          ZoneId.of("+08:00"));
      assertThat(
              read(
                  fixture.open("t"),
                  where("j ? 'a' AND j ?| array['a'] AND d = '2024-05-01 08:00'", "id")))
          .containsExactly("1");
      assertThat(
              failure(
                  Fault.CONFIG, () -> read(fixture.open("t"), where("nextval('t_id_seq') > 0"))))
          .hasMessageContaining("read-only");
    }
  }
}
