package io.icelift.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.TableName;
import io.icelift.config.WriteMode;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.sql.SqlScripts;
import io.icelift.testkit.Server;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class QueryTest extends LoadTestBase {
  @ParameterizedTest
  @EnumSource(Server.class)
  void joinsDatasourceAndLakeTablesOverOneConnection(Server server) {
    Job shops = table(server, "shops", "id INT PRIMARY KEY, city VARCHAR(9)");
    table(server, "sales", "id INT PRIMARY KEY, shop INT, amount DECIMAL(8,2)");
    source.execute(
        "INSERT INTO shops VALUES (1, 'Oslo'), (2, 'oslo')",
        "INSERT INTO sales VALUES (1, 1, 1.5), (2, 1, 2.25), (3, 2, 4), (4, 2, 100)");
    shops.run();
    Job totals =
        new Job(source, "totals")
            .set("source_table", null)
            .maxConnections(1)
            .parameter("most", "50")
            .sql(
                "-- per city\nWITH small AS (SELECT * FROM SHOP.sales WHERE amount < ${most}) SELECT l.city, sum(amount) AS total, count(*) AS n FROM small"
                    + " JOIN shop.shops s ON s.id = shop JOIN "
                    + shops.target()
                    + " l ON l.id = s.id WHERE s.city >= 'O' GROUP BY l.city;");
    totals.run();
    assertThat(totals.rows("*")).containsExactlyInAnyOrder("Oslo|3.75|2", "oslo|4.00|1");
  }

  @ParameterizedTest
  @EnumSource(Server.class)
  void aQueryMayWindowItselfWithTheWatermarkVariables(Server server) {
    Job job =
        orders(server)
            .incr("ts")
            .set("write_mode", "upsert")
            .sql(
                "SELECT * FROM shop.orders WHERE ts > ${watermark_from} AND ts <= '${watermark_to}'");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("08:00:00")
            + "), (2, 'b', "
            + at("10:00:00")
            + ")");
    job.run();
    source.execute("INSERT INTO orders VALUES (3, 'c', " + at("11:00:00") + ")");
    assertThat(job.run().rowsRead()).isEqualTo(2);
    assertEqualsSource(job, "orders", "id, status");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT id, max(ts) AS ts FROM ${source} GROUP BY id | an aggregate",
        "WITH s AS (SELECT * FROM ${source}) SELECT DISTINCT * FROM s | DISTINCT",
        "SELECT * FROM shop.orders WHERE id NOT IN (SELECT id FROM ${source}) | a subquery",
        "SELECT * FROM ${source} WHERE id + 1 IN (SELECT id FROM ${source}) | a subquery",
        "SELECT * FROM ${source} LIMIT 5 | LIMIT",
        "SELECT *, count(*) OVER (PARTITION BY status) AS n FROM ${source} | a window function",
        "SELECT a.* FROM ${source} a JOIN ${source} b ON a.id = b.id + 1 | a self-join",
        "SELECT o.* FROM shop.orders o LEFT JOIN ${source} s ON s.id = o.id | a LEFT OUTER JOIN",
        "SELECT *, (SELECT count(*) FROM ${source}) AS n FROM ${source} | an aggregate",
      })
  void refusesToCombineTheRowsOfAWindow(String query, String what) {
    Job job =
        orders(Server.H2).incr("ts").set("write_mode", "upsert").set("key_fields", "id").sql(query);
    assertFails(Fault.CONFIG, job::run).hasMessageContaining("has " + what);
  }

  @Test
  void flagsAJoinAndAllowsAggregatesOnItsOtherSide() {
    Job job =
        orders(Server.H2)
            .incr("ts")
            .set("write_mode", "upsert")
            .sql(
                "SELECT s.*, n FROM ${source} s LEFT JOIN (SELECT status, count(*) AS n FROM shop.orders GROUP BY status) c ON c.status = s.status");
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL), (2, 'a', NULL)");
    assertThat(job.run().notes()).anyMatch(note -> note.contains("reads other tables"));
    assertThat(job.rows("id, n")).containsExactlyInAnyOrder("1|2", "2|2");
  }

  @Test
  void aLakeSourceGivesRowsThatArriveLateInIt() {
    Job ods = orders(Server.H2).incr("ts");
    Job dwd =
        new Job(source, "dwd").set("source_table", ods.target()).incr("ts").sql("status <> 'X'");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("01:00:00")
            + "), (2, 'b', "
            + at("10:00:00")
            + ")");
    ods.run();
    assertThat(dwd.run().writeMode()).isEqualTo(WriteMode.UPSERT);
    assertThat(dwd.run().rowsRead()).isEqualTo(1);

    source.execute(
        "INSERT INTO orders VALUES (3, 'late', " + at("05:00:00") + ")",
        "UPDATE orders SET status = 'X' WHERE id = 2");
    ods.backfill("2024-05-01 04:00", null);
    assertThat(dwd.run().rowsRead()).isEqualTo(2);
    assertThat(dwd.rows("id, status")).containsExactlyInAnyOrder("1|a", "3|late");
  }

  @Test
  void statementsRunInOrderInOneSession() {
    Job job = orders(Server.H2).parameter("note", "it's; \\ ${x}");
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL)");
    job.sql(
            "CREATE TEMPORARY VIEW v AS SELECT id FROM shop.orders; /* ; */ CREATE TABLE "
                + job.target()
                + " (id INT, note STRING, day STRING);\n"
                + "INSERT INTO "
                + job.target()
                + " SELECT id, '<${note}>', ${biz_date-1:yyyyMMdd} FROM v;;")
        .run();
    assertThat(job.rows("*")).containsExactly("1|<it's; \\ ${x}>|20240229");
    assertFails(Fault.CONFIG, () -> job.sql("DROP TABLE shop.orders").run())
        .hasMessageContaining("only reads");
  }

  @Test
  void badSqlIsNamedWithoutSparksPlan() {
    Job job = orders(Server.H2);
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL)");
    assertFails(Fault.CONFIG, () -> job.sql("SELECT statos FROM ${source}").run())
        .hasMessageContainingAll("custom_sql", "`statos`", "`status`")
        .hasMessageNotContaining("Project");
    assertFails(Fault.CONFIG, () -> job.sql("SELECT * FROM shop.order").run())
        .hasMessageContaining("orders");
    assertFails(Fault.CONFIG, () -> job.sql("SELECT id, id FROM ${source}").run())
        .hasMessageContaining("two columns named id");
    assertFails(Fault.CONFIG, () -> job.sql("SELECT id, NULL AS later FROM ${source}").run())
        .hasMessageContaining("CAST(NULL AS");
    assertFails(Fault.DATA, () -> job.sql("SELECT CAST(status AS INT) AS n FROM ${source}").run())
        .hasMessageContaining("CAST_INVALID_INPUT");
    assertFails(Fault.CONFIG, () -> job.sql("statos = 1").run()).hasMessageContaining("custom_sql");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "WITH t AS (SELECT * FROM iceberg.a.x) SELECT (SELECT max(v) FROM iceberg.a.y) FROM t JOIN shop.db.z | a.x a.y |",
        "INSERT OVERWRITE iceberg.a.t SELECT * FROM iceberg.a.x WHERE id IN (SELECT id FROM `iceberg`.a.y) | a.x a.y | a.t",
        "MERGE INTO iceberg.a.t t USING iceberg.a.x s ON t.id = s.id WHEN MATCHED THEN DELETE | a.x | a.t",
        "UPDATE iceberg.a.t SET v = 1; DELETE FROM iceberg.a.u WHERE EXISTS (SELECT 1 FROM iceberg.a.x) | a.x | a.t a.u",
        "CREATE TABLE iceberg.a.t AS SELECT * FROM iceberg.a.x; ALTER TABLE iceberg.a.u ADD COLUMN c INT | a.x | a.t a.u",
        "USE iceberg.a; CREATE TEMP VIEW v AS SELECT * FROM b.x; TRUNCATE TABLE t | b.x | a.t",
        "CALL iceberg.system.expire_snapshots(retain_last => 1, table => 'a.t') | | a.t",
      })
  void findsTheTablesOfStatements(String script, String reads, String writes) {
    Engine.TableUse use = TestLake.ENGINE.tablesOf(SqlScripts.statements(script));
    Function<Set<TableName>, String> names =
        tables ->
            tables.stream()
                .map(table -> table.identifier().toString())
                .sorted()
                .collect(joining(" "));
    assertThat(names.apply(use.reads())).isEqualTo(Objects.toString(reads, ""));
    assertThat(names.apply(use.writes())).isEqualTo(Objects.toString(writes, ""));
  }

  @Test
  void aSyntaxErrorIsFoundByParsingAlone() {
    assertFails(
            Fault.CONFIG,
            () -> TestLake.ENGINE.tablesOf(List.of("SELECT * FROM t WHERE WHERE x = = 1")))
        .hasMessageContaining("Syntax error");
  }

  @Test
  void aQueryMayAskWhichOfAnotherTablesRowsAreInTheWindow() {
    Job job =
        orders(Server.H2)
            .incr("ts")
            .set("write_mode", "upsert")
            .set("key_fields", "status")
            .sql(
                "SELECT status, count(*) AS n FROM shop.orders WHERE status IN (SELECT status FROM ${source}) GROUP BY status");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("01:00:00")
            + "), (2, 'b', "
            + at("10:00:00")
            + ")");
    job.run();
    source.execute("INSERT INTO orders VALUES (3, 'a', " + at("11:00:00") + ")");
    job.run();
    assertThat(job.rows("*")).containsExactlyInAnyOrder("a|2", "b|1");
  }

  @Test
  void aLakeSourceThatWasEmptiedOrHasAnotherKeyIsFollowed() {
    Job ods = orders(Server.MYSQL);
    Job dwd =
        new Job(source, "dwd")
            .set("source_table", ods.target())
            .incr("ts")
            .option("sync_deletes", "true")
            .option("allow_empty", "true");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    ods.run();
    dwd.run();
    TestLake.sql("TRUNCATE TABLE " + ods.target());
    dwd.run();
    assertThat(dwd.rows("id")).isEmpty();

    source.execute(
        "ALTER TABLE orders DROP PRIMARY KEY, ADD PRIMARY KEY (id, status)",
        "INSERT INTO orders VALUES (1, 'b', " + at("09:00:00") + ")");
    ods.run();
    dwd.option("sync_deletes", "false").run();
    assertEqualsSource(dwd, "orders", "id, status");
  }
}
