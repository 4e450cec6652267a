package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.DEFAULTS;
import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static io.icelift.jdbc.Fixture.within;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.Server;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class LookupTest {
  @ParameterizedTest
  @EnumSource
  void anyNameIsJustAName(Server server) {
    SqlSyntax syntax = server == Server.MYSQL ? SqlSyntax.MYSQL : SqlSyntax.STANDARD;
    String name = "o'd\"d `t%s?\\";
    List<String> names = List.of("order", "客户 名称", "a.b", "q\"u`o'te", "50%s {d ?}");
    try (Fixture fixture =
        new Fixture(
            server,
            "CREATE TABLE "
                + syntax.quoteName(name)
                + " ("
                + names.stream()
                    .map(column -> syntax.quoteName(column) + " INT")
                    .collect(joining(", "))
                + ", PRIMARY KEY ("
                + syntax.quoteName(names.get(4))
                + ", "
                + syntax.quoteName("a.b")
                + "))",
            "INSERT INTO "
                + syntax.quoteName(name)
                + " VALUES (1, 2, 3, 4, 5), (6, 7, 8, 9, 10)")) {
      JdbcTable table = fixture.open(name);
      assertThat(table.description().primaryKey()).containsExactly(names.get(4), "a.b");
      assertThat(
              read(
                  table,
                  within(Expressions.greaterThan("a.b", 0), names.toArray(String[]::new)),
                  2))
          .containsExactly(List.of("1|2|3|4|5"), List.of("6|7|8|9|10"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void findsATableIgnoringCaseOrSuggestsOne(Server server) {
    try (Fixture fixture =
        new Fixture(
            server,
            "CREATE TABLE orders (id INT PRIMARY KEY)",
            "CREATE VIEW recent AS SELECT * FROM orders")) {
      String schema = server == Server.MYSQL ? fixture.database.name() : "public";
      JdbcTable table =
          fixture
              .source()
              .open(
                  List.of(schema.toUpperCase(Locale.ROOT), "Orders"), DEFAULTS, new Cancellation());

      assertThat(table.description().name()).isEqualTo(schema + ".orders in datasource shop");
      assertThat(fixture.open("RECENT").description().primaryKey()).isEmpty();
      assertThat(failure(Fault.CONFIG, () -> fixture.open("ordres")))
          .hasMessage(
              "source_table 'ordres': not a table or view that datasource shop can see. Did you mean 'orders'?");
    }
  }

  @Test
  void anExactNameWinsAndAnAmbiguousOneIsRefused() {
    try (Fixture fixture =
        new Fixture(
            Server.POSTGRESQL, "CREATE TABLE \"Ab\" (upper int)", "CREATE TABLE ab (lower int)")) {
      assertThat(fixture.open("Ab").description().schema().findField("upper")).isNotNull();
      assertThat(failure(Fault.CONFIG, () -> fixture.open("AB")))
          .hasMessageContaining("public.Ab, public.ab");
    }
  }

  @Test
  void anInheritanceParentHasNoKeyButAPartitionedTableHas() {
    try (Fixture fixture =
        new Fixture(
            Server.POSTGRESQL,
            "CREATE TABLE parent (id int PRIMARY KEY); CREATE TABLE child () INHERITS (parent)",
            "INSERT INTO parent VALUES (1); INSERT INTO child VALUES (1)",
            "CREATE TABLE whole (id int PRIMARY KEY) PARTITION BY RANGE (id); CREATE TABLE part PARTITION OF whole DEFAULT",
            "INSERT INTO whole VALUES (1), (2); COMMENT ON TABLE whole IS 'All'; COMMENT ON COLUMN whole.id IS 'Key'")) {
      assertThat(fixture.open("parent").description().primaryKey()).isEmpty();
      assertThat(read(fixture.open("parent"), columns("id"))).containsExactly("1", "1");
      JdbcTable whole = fixture.open("whole");
      assertThat(whole.description().comment()).isEqualTo("All");
      assertThat(whole.description().schema().findField("id").doc()).isEqualTo("Key");
      assertThat(read(whole, columns("id"), 2)).containsExactly(List.of("1"), List.of("2"));
    }
  }

  @Test
  void mySqlShowsInvisibleColumnsAndCommentsAndOnlyTrueKeys() {
    try (Fixture fixture =
        new Fixture(
            Server.MYSQL,
            "CREATE TABLE t (id INT INVISIBLE PRIMARY KEY COMMENT '键', v INT) COMMENT 'All'",
            "INSERT INTO t (id, v) VALUES (1, 2)",
            "CREATE TABLE part (id INT PRIMARY KEY) ENGINE MyISAM",
            "CREATE TABLE merged (id INT PRIMARY KEY) ENGINE MERGE UNION (part)")) {
      JdbcTable table = fixture.open("t");
      assertThat(table.description().comment()).isEqualTo("All");
      assertThat(table.description().schema().findField("id").doc()).isEqualTo("键");
      assertThat(read(table, columns("id", "v"))).containsExactly("1|2");
      assertThat(fixture.open("merged").description().primaryKey()).isEmpty();
    }
  }
}
