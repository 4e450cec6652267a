package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.WriteMode;
import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AppendTest extends LoadTestBase {
  private Job events(Server server) {
    return table(server, "events", "what VARCHAR(20), ts " + zoneless(server)).incr("ts");
  }

  @OnEveryServerAndRoute
  void loadsEachRowOnceEvenIfRowsAreAlike(Server server, Route route) {
    Job job = events(server).through(route, "append");
    String click = "INSERT INTO events VALUES ('click', " + at("10:00:00") + "), (NULL, NULL)";
    source.execute(click, click);
    assertThat(job.run().writeMode()).isEqualTo(WriteMode.APPEND);
    source.execute(click, "INSERT INTO events VALUES ('view', " + at("10:01:00") + ")");
    assertThat(job.run().rowsWritten()).isEqualTo(3);
    assertThat(job.run().rowsWritten()).isZero();
    assertEqualsSource(job, "events", "what");
  }

  @Test
  void aLargeAppendIsSpreadOverParts() {
    Job job = events(Server.H2);
    String many =
        "INSERT INTO events SELECT 'e' || MOD(n, 700), "
            + at("10:00:00")
            + " FROM SYSTEM_RANGE(1, 2000) r(n)";
    source.execute(many);
    job.run();
    source.execute(many);
    TestLake.withPartSize(100_000, () -> assertThat(job.run().rowsWritten()).isEqualTo(2000));
    assertEqualsSource(job, "events", "what");
  }

  @ParameterizedTest
  @ValueSource(strings = {"current_timestamp()", "${biz_date}", "uuid()"})
  void aValueThatDiffersFromRunToRunDoesNotDoubleRows(String value) {
    Job job =
        events(Server.H2)
            .set("write_mode", "append")
            .sql("SELECT *, " + value + " AS loaded FROM ${source}");
    source.execute("INSERT INTO events VALUES ('a', " + at("10:00:00") + ")");
    job.on("2024-05-01").run();
    source.execute("INSERT INTO events VALUES ('b', " + at("10:00:01") + ")");
    job.on("2024-05-02").run();
    assertEqualsSource(job, "events", "what");
  }

  @Test
  void subTasksThatShareATargetKeepRowsThatLookAlike() {
    Job first = events(Server.H2);
    Job second =
        table(Server.H2, "more", "what VARCHAR(20), ts TIMESTAMP")
            .incr("ts")
            .into("events")
            .beside(first);
    source.execute(
        "INSERT INTO events VALUES ('same', " + at("10:00:00") + ")",
        "INSERT INTO more SELECT * FROM events");
    for (int round = 0; round < 2; round++) {
      first.run();
      second.run();
    }
    assertThat(first.rows("what")).containsExactly("same", "same");
  }

  @Test
  void aTableWithRowsAndNoWatermarkMustBeAdopted() {
    Job job = events(Server.H2).option("lookback", "0s");
    source.execute(
        "INSERT INTO events VALUES ('old', "
            + at("08:00:00")
            + "), ('edge', "
            + at("09:00:00")
            + "), ('new', "
            + at("10:00:00")
            + ")");
    TestLake.sql(
        "CREATE TABLE "
            + job.target()
            + " AS SELECT 'edge' AS what, TIMESTAMP_NTZ "
            + at("09:00:00")
            + " AS ts");
    assertFails(Fault.CONFIG, job::run)
        .hasMessageContainingAll("--full-refresh", "icelift watermark set main events");

    job.setWatermark("2024-05-01 09:00");
    assertThat(job.watermark().orElseThrow().largest()).hasToString("2024-05-01 09:00:00");
    job.run();
    assertThat(job.rows("what")).containsExactlyInAnyOrder("edge", "new");
  }

  @Test
  void aChangedDefinitionNeedsADecision() {
    Job job = events(Server.H2);
    source.execute("INSERT INTO events VALUES ('a', " + at("10:00:00") + ")");
    job.run();
    source.execute(
        "ALTER TABLE events ADD n INT DEFAULT 7",
        "INSERT INTO events VALUES ('b', " + at("10:00:01") + ", 8)");
    assertFails(Fault.CONFIG, job::run)
        .hasMessageContainingAll("column n is new", "--full-refresh", "on_change: keep");

    job.option("on_change", "keep").run();
    job.option("on_change", "reread").run();
    assertThat(job.rows("what, n")).containsExactlyInAnyOrder("a|NULL", "b|8");
    job.fullRefresh();
    assertEqualsSource(job, "events", "what, n");
  }

  @Test
  void computedColumnsTellRowsApartUnlessTheyVary() {
    Job job =
        events(Server.H2)
            .set("write_mode", "append")
            .sql(
                "WITH s AS (SELECT *, '${biz_date}' AS dt FROM ${source}) SELECT trim(what) AS what, CAST(ts AS TIMESTAMP) AS ts, concat(what, dt) AS tag FROM s");
    source.execute(
        "INSERT INTO events VALUES ('c', "
            + at("08:00:00")
            + "), ('a', "
            + at("10:00:00")
            + "), ('b', "
            + at("10:00:00")
            + ")");
    job.on("2024-05-01").run();
    source.execute("INSERT INTO events VALUES ('c', " + at("10:00:00") + ")");
    assertThat(job.on("2024-05-02").run().rowsRead()).isEqualTo(3);
    assertEqualsSource(job, "events", "what");
  }

  @Test
  void aChangeInAJoinedTableDoublesNoRowAndAnAmbiguityIsRefused() {
    Job job =
        events(Server.H2)
            .set("write_mode", "append")
            .sql("SELECT ts, k.label FROM ${source} e LEFT JOIN shop.kinds k ON k.what = e.what");
    source.execute(
        "CREATE TABLE kinds (what VARCHAR(9), label VARCHAR(9))",
        "INSERT INTO events VALUES ('a', " + at("10:00:00") + ")");
    job.run();
    source.execute("INSERT INTO kinds VALUES ('a', 'A')");
    assertThat(job.run().rowsWritten()).isZero();
    source.execute("INSERT INTO events VALUES ('b', " + at("10:00:00") + ")");
    assertFails(Fault.DATA, job::run).hasMessageContaining("which of them are already loaded");
  }

  @Test
  void withoutAnIncrFieldEachDateHasRowsOfItsOwn() {
    Job job =
        events(Server.H2)
            .incr(null)
            .set("write_mode", "append")
            .sql("SELECT what, ${biz_date} AS dt, now() AS loaded FROM shop.events");
    source.execute("INSERT INTO events VALUES ('a', NULL)");
    Stream.of("2024-05-01", "2024-05-02", "2024-05-02").forEach(date -> job.on(date).run());
    assertThat(job.rows("dt")).containsExactlyInAnyOrder("2024-05-01", "2024-05-02");
  }

  @Test
  void aColumnRenamedInTheTargetCountsAsNew() {
    Job job = events(Server.H2);
    source.execute("INSERT INTO events VALUES ('a', " + at("10:00:00") + ")");
    job.run();
    TestLake.sql("ALTER TABLE " + job.target() + " RENAME COLUMN what TO kind");
    assertFails(Fault.CONFIG, job::run).hasMessageContaining("column what is new");
  }

  @Test
  void everySubTaskRefillsASharedTargetThatWasEmptied() {
    Job first = events(Server.H2);
    Job second =
        table(Server.H2, "more", "what VARCHAR(20), ts TIMESTAMP")
            .incr("ts")
            .into("events")
            .beside(first);
    source.execute(
        "INSERT INTO events VALUES ('a', " + at("08:00:00") + ")",
        "INSERT INTO more VALUES ('b', " + at("08:00:00") + "), ('c', " + at("10:00:00") + ")");
    Stream.of(first, second).forEach(Job::run);
    TestLake.sql("TRUNCATE TABLE " + first.target());
    Stream.of(first, second).forEach(Job::run);
    assertThat(first.rows("what")).containsExactlyInAnyOrder("a", "b", "c");
  }
}
