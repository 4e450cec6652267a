package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReplaceTest extends LoadTestBase {
  @OnEveryServerAndRoute
  void replacesEveryRowButNeverWithNothingUnasked(Server server, Route route) {
    Job job = orders(server).through(route, "replace");
    assertThat(job.run().rowsWritten()).isZero();
    assertThat(job.rows("id")).isEmpty();
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL), (2, 'b', NULL)");
    job.run();
    source.execute("DELETE FROM orders WHERE id = 1");
    assertThat(job.run().rowsDeleted()).isEqualTo(2);
    assertEqualsSource(job, "orders", "id, status");

    source.execute("DELETE FROM orders");
    assertFails(Fault.DATA, job::run).hasMessageContaining("allow_empty");
    assertThat(job.rows("id")).containsExactly("2");
    job.option("allow_empty", "yes").run();
    assertThat(job.rows("id")).isEmpty();
  }

  @OnEveryServerAndRoute
  void aFailureAtTheLastRowLeavesTheOldRowsAndNoFiles(Server server, Route route) {
    Job job = orders(server).through(route, "replace").option("column_types", "{status: int}");
    source.execute("INSERT INTO orders VALUES (1, '10', NULL)");
    job.run();
    source.execute("INSERT INTO orders VALUES (2, '20', NULL), (3, 'many', NULL)");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("status = 'many'", "as int", "invalid_values");
    assertThat(job.rows("id, status")).containsExactly("1|10");
    assertThat(job.strayFiles()).isEmpty();

    assertThat(job.option("invalid_values", "set_null").run().invalidValues()).isEqualTo(1);
    assertThat(job.rows("id, status")).containsExactlyInAnyOrder("1|10", "2|20", "3|NULL");
  }

  @OnEveryServerAndRoute
  void aScopeGoesByRowWhereItsDaysCutAcrossPartitions(Server server, Route route) {
    String day = "ts >= ${biz_date} AND ts < ${biz_date+1}";
    Job job =
        table(
                server,
                "sales",
                "id INT PRIMARY KEY, ts "
                    + (server == Server.MYSQL ? "TIMESTAMP" : "TIMESTAMP WITH TIME ZONE"))
            .set("partition_by", "day(ts)")
            .option("replace_where", "date(ts) = ${biz_date}")
            .sql(route == Route.COPY ? day : "SELECT * FROM shop.sales WHERE " + day);
    // In UTC, rows 2 and 3 share a day.
    source.execute(
        "INSERT INTO sales VALUES (1, '2024-03-01 03:00:00+08:00'), (2, '2024-03-01 20:00:00+08:00'), (3, '2024-03-02 03:00:00+08:00')");
    job.on("2024-03-01").run();
    job.on("2024-03-02").run();
    assertThat(job.rows("id")).containsExactlyInAnyOrder("1", "2", "3");

    source.execute("DELETE FROM sales WHERE id = 2");
    assertThat(job.on("2024-03-01").run().rowsDeleted()).isEqualTo(2);
    assertThat(job.rows("id, ts"))
        .containsExactlyInAnyOrder("1|2024-03-01 03:00:00", "3|2024-03-02 03:00:00");
  }

  @Test
  void aScopeDeletesPartOfAFileAndRefusesRowsOutsideIt() {
    Job job = orders(Server.H2);
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', NULL), (2, 'b', NULL), (3, NULL, NULL), (14, 'c', NULL)");
    job.run();
    source.execute("UPDATE orders SET status = 'new'");
    job.option("replace_where", "\"id % 10 + 1 BETWEEN 2 AND 3\"");
    assertFails(Fault.DATA, job::run).hasMessageContainingAll("id = 3", "outside replace_where");
    job.sql("id < 3").run();
    assertThat(job.rows("id, status"))
        .containsExactlyInAnyOrder("1|new", "2|new", "3|NULL", "14|c");
    assertFails(Fault.CONFIG, () -> job.option("replace_where", "idd = 1").run())
        .hasMessageContainingAll("replace_where", "idd");
  }

  @Test
  void subTasksThatShareATargetDeleteOnlyWithinTheirScopes() {
    Job a = orders(Server.H2).set("sub_code", "a").sql("status = 'a'");
    Job b = new Job(source, "orders").set("sub_code", "b").sql("status = 'b'").incr("ts").beside(a);
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("10:00:00")
            + "), (2, 'b', "
            + at("10:00:00")
            + ")");
    assertFails(Fault.CONFIG, a::run).hasMessageContainingAll("also loaded by b", "replace_where");
    assertFails(Fault.CONFIG, b::run).hasMessageContainingAll("also loaded by a", "its condition");

    a.option("replace_where", "status = 'a'").run();
    b.option("replace_where", "status = 'b'").option("sync_deletes", "true").run();
    b.run();
    a.run();
    b.fullRefresh();
    assertEqualsSource(a, "orders", "id, status");
  }

  @Test
  void aRowThatMayNotAdoptItsTargetLeavesOthersRowsAlone() {
    Job job = orders(Server.H2).option("adopt_target", "false");
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL)");
    job.run();
    job.run();
    TestLake.sql("CREATE TABLE " + job.into("theirs").target() + " AS SELECT 7 AS id");
    assertFails(Fault.CONFIG, job::run).hasMessageContaining("adopt_target: true");
    assertThat(job.rows("id")).containsExactly("7");
  }

  @Test
  void replacingEveryRowEndsTheWatermarksOfOtherTasks() {
    Job hourly = orders(Server.H2).incr("ts");
    Job other =
        table(Server.H2, "extra", "id INT PRIMARY KEY, status VARCHAR(20), ts TIMESTAMP")
            .into("orders");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("08:00:00")
            + "), (2, 'b', "
            + at("10:00:00")
            + ")",
        "INSERT INTO extra VALUES (9, 'z', NULL)");
    hourly.run();
    other.run();
    hourly.run();
    assertThat(hourly.rows("id")).containsExactlyInAnyOrder("1", "2", "9");
  }

  @Test
  void theRowsOfAnotherMainTaskAreDeletedOnlyByForce() {
    Job hourly = orders(Server.H2).incr("ts").set("main_code", "Hourly/1");
    Job extra =
        table(Server.H2, "extra", "id INT PRIMARY KEY, status VARCHAR(20), ts TIMESTAMP")
            .into("orders");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")",
        "INSERT INTO extra VALUES (9, 'z', NULL)");
    hourly.runId("1").run();

    assertThatThrownBy(extra::run)
        .hasMessageContainingAll("also loaded by hourly/1/orders", "replace_where", "--force");
    assertThat(hourly.rows("id")).containsExactly("1");

    extra.runId("2").forced();
    extra.run();
    extra.set("main_code", "moved").run();
    assertThat(extra.rows("id")).containsExactly("9");

    hourly.runId("3").run();
    assertThatThrownBy(hourly::fullRefresh).hasMessageContaining("also loaded by moved/extra");
    assertThat(hourly.rows("id")).containsExactlyInAnyOrder("1", "9");
  }

  @Test
  void syncDeletesIsRefusedWhileAnotherMainTaskLoadsTheTable() {
    Job synced = orders(Server.H2).incr("ts").option("sync_deletes", "true");
    Job other = new Job(source, "orders").incr("ts").set("main_code", "other");
    other.set("custom_sql", "id > 0");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("08:00:00") + ")");
    other.runId("1").run();

    assertThatThrownBy(synced.runId("2")::run).hasMessageContaining("sync_deletes would delete");
    synced.forced();
    synced.runId("3").run();

    source.execute("INSERT INTO orders VALUES (2, 'b', " + at("09:00:00") + ")");
    other.runId("4").run();
    assertThatThrownBy(synced.runId("5")::run).hasMessageContaining("also loaded by other/orders");
  }

  @Test
  void writesOneFilePerPartitionWhateverTheOrderOfRows() {
    Job job =
        table(Server.H2, "wide", "id INT PRIMARY KEY, part VARCHAR(9), filler VARCHAR(20000)")
            .set("partition_by", "part")
            .maxConnections(1);
    // More than is held in memory.
    source.execute(
        "INSERT INTO wide SELECT n, NULLIF('p' || MOD(n, 7), 'p3'), n || REPEAT('x', 19000) FROM SYSTEM_RANGE(1, 2500) r(n)");
    job.run();
    assertEqualsSource(job, "wide", "id, part, LENGTH(filler), LEFT(filler, 5)");
    assertThat(TestLake.sql("SELECT count(*) FROM " + job.target() + ".files"))
        .containsExactly("7");
  }

  @ParameterizedTest
  @EnumSource(Route.class)
  void aPartitionThatIsSpreadOverTheSplitsGetsOneFile(Route route) {
    Job job =
        table(Server.POSTGRESQL, "sales", "id INT PRIMARY KEY, shop TEXT, amount INT")
            .through(route, "replace")
            .set("partition_by", "shop");
    source.execute(
        "INSERT INTO sales SELECT n, NULLIF('s' || n % 20, 's3'), n * 7 FROM generate_series(1, 310000) n",
        "ANALYZE sales");
    assertThat(job.run().rowsWritten()).isEqualTo(310_000);
    assertThat(
            job.rows(
                "count(DISTINCT id), count(shop), sum(amount - id * 7), count_if(shop <> 's' || id % 20)"))
        .containsExactly("310000|294500|0|0");
    // Each of the three splits also streams the partition of its first row.
    List<String> files = TestLake.sql("SELECT file_path FROM " + job.target() + ".files");
    assertThat(files).hasSizeBetween(21, 23);
    assertThat(job.strayFiles()).isEmpty();
  }
}
