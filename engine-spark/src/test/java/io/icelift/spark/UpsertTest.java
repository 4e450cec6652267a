package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.LoadResult;
import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UpsertTest extends LoadTestBase {
  @OnEveryServerAndRoute
  void loadsInsertsAndUpdatesAndWritesNothingForUnchangedRows(Server server, Route route) {
    Job job = orders(server).incr("TS").through(route, "upsert");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("08:00:00")
            + "), (2, 'b', "
            + at("10:00:00")
            + "), (3, 'c', "
            + at("10:00:00")
            + ")");
    assertThat(job.run().rowsWritten()).isEqualTo(3);

    source.execute(
        "UPDATE orders SET status = 'B', ts = " + at("11:00:00") + " WHERE id = 2",
        "INSERT INTO orders VALUES (4, 'd', " + at("11:00:00") + ")");
    LoadResult changed = job.run();
    assertThat(List.of(changed.rowsRead(), changed.rowsWritten(), changed.rowsDeleted()))
        .containsExactly(3L, 2L, 1L);
    assertEqualsSource(job, "orders", "id, status");

    long snapshot = job.table().currentSnapshot().snapshotId();
    LoadResult quiet = job.run();
    assertThat(quiet.snapshotId()).isNull();
    assertThat(job.table().currentSnapshot().snapshotId())
        .isEqualTo(snapshot)
        .isEqualTo(changed.snapshotId());
    assertThat(job.strayFiles()).isEmpty();
  }

  @OnEveryServerAndRoute
  void seesChangesWithinTheWatermarksOwnInstant(Server server, Route route) {
    Job job = orders(server).incr("ts").through(route, "upsert").option("lookback", "0s");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")");
    job.run();
    source.execute(
        "INSERT INTO orders VALUES (2, 'b', " + at("10:00:00") + ")",
        "UPDATE orders SET status = 'A' WHERE id = 1");
    job.run();
    job.run();
    assertThat(job.rows("id, status")).containsExactlyInAnyOrder("1|A", "2|b");
  }

  @OnEveryServerAndRoute
  void loadsUndatedRowsAndIsNotMisledByFutureOnes(Server server, Route route) {
    Job job = orders(server).incr("ts").through(route, "upsert");
    source.execute(
        "INSERT INTO orders VALUES (1, 'old', "
            + at("10:00:00")
            + "), (2, 'future', '2099-01-01 00:00:00')");
    job.run();
    source.execute("INSERT INTO orders VALUES (3, 'now', LOCALTIMESTAMP), (4, 'undated', NULL)");
    job.run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @OnEveryServerAndRoute
  void catchesALateCommitWithoutLookback(Server server, Route route) throws Exception {
    Job byTime = orders(server).incr("ts").through(route, "upsert").option("lookback", "0s");
    Job byId =
        new Job(source, "orders")
            .into("by_id")
            .incr("id")
            .through(route, "upsert")
            .option("lookback", "0s");
    source.execute("INSERT INTO orders VALUES (1, 'first', " + at("10:00:00") + ")");
    byTime.run();
    byId.run();
    try (Connection slow = source.connect();
        Statement statement = slow.createStatement()) {
      slow.setAutoCommit(false);
      // In UTC, so that the rows are not ahead of any clock.
      LocalDateTime began =
          LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MILLIS).minusDays(1);
      statement.execute("INSERT INTO orders VALUES (100, 'slow', '" + began + "')");
      Thread.sleep(1500);
      source.execute(
          "INSERT INTO orders VALUES (101, 'quick', '"
              + began.plus(Duration.ofMillis(1500))
              + "')");
      byTime.run();
      byId.run();
      slow.commit();
    }
    byTime.run();
    byId.run();
    assertThat(byTime.rows("id")).containsExactlyInAnyOrder("1", "100", "101");
    assertThat(byId.rows("id")).containsExactlyInAnyOrder("1", "100", "101");
  }

  @OnEveryServerAndRoute
  void keepsTheLatestVersionOfAKeyAndComparesKeysBytewiseAndNullSafe(Server server, Route route) {
    Job job =
        table(
                server,
                "log",
                "id INT PRIMARY KEY, a VARCHAR(5), b INT, v INT, ts " + zoneless(server))
            .incr("ts")
            .set("key_fields", "a, B")
            .through(route, "upsert");
    source.execute(
        "INSERT INTO log VALUES (1, 'x', NULL, 1, "
            + at("10:00:00")
            + "), (2, 'X', NULL, 2, "
            + at("10:00:00")
            + "), (3, 'x', NULL, 3, "
            + at("09:00:00")
            + "), (9, 'x', NULL, 9, NULL)");
    job.run();
    assertThat(job.rows("a, b, v")).containsExactlyInAnyOrder("x|NULL|1", "X|NULL|2");

    source.execute(
        "INSERT INTO log VALUES (4, 'X', NULL, 4, "
            + at("12:00:00")
            + "), (5, 'X', NULL, 5, "
            + at("12:00:00")
            + ")");
    job.run();
    job.run();
    // The undated version of x is in every window, and its dated ones no longer are.
    assertThat(job.rows("a, b, v")).containsExactlyInAnyOrder("x|NULL|1", "X|NULL|5");
  }

  @OnEveryServerAndRoute
  void refusesATieThatNothingBreaks(Server server, Route route) {
    Job job =
        table(server, "log", "k INT, v INT, ts " + zoneless(server))
            .incr("ts")
            .set("key_fields", "k")
            .through(route, "upsert");
    source.execute(
        "INSERT INTO log VALUES (1, 1, " + at("10:00:00") + "), (1, 1, " + at("10:00:00") + ")");
    job.run();
    source.execute("INSERT INTO log VALUES (1, 2, " + at("10:00:00") + ")");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("k = 1", "ts = 2024-05-01 10:00:00", "key_fields");
    source.execute("INSERT INTO log VALUES (1, 3, " + at("10:00:01") + ")");
    job.run();
    assertThat(job.rows("k, v")).containsExactly("1|3");
  }

  @OnEveryServerAndRoute
  void movesARowBetweenPartitionsAndOutOfItsCondition(Server server, Route route) {
    Job job =
        orders(server)
            .incr("ts")
            .set("partition_by", "status, day(ts)")
            .set("write_mode", "upsert")
            .sql(
                route == Route.COPY
                    ? " where status <> 'X';"
                    : "SELECT id AS order_id, status, ts FROM ${source} WHERE status <> 'X'");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("10:00:00")
            + "), (2, 'a', "
            + at("10:00:00")
            + "), (3, 'X', "
            + at("10:00:00")
            + "), (4, 'a', "
            + at("10:00:00")
            + ")");
    job.run();
    source.execute(
        "UPDATE orders SET ts = '2024-05-02 10:00:00', status = CASE id WHEN 1 THEN 'b' WHEN 2 THEN 'X' WHEN 3 THEN 'a' END");
    job.run();
    assertThat(job.rows("*"))
        .containsExactlyInAnyOrder("1|b|2024-05-02 10:00:00", "3|a|2024-05-02 10:00:00");
    assertThat(TestLake.sql("SELECT partition.status FROM " + job.target() + ".data_files"))
        .containsExactlyInAnyOrder("a", "b");
  }

  @OnEveryServerAndRoute
  void syncDeletesRemovesRowsButNeverAllOfThemUnasked(Server server, Route route) {
    Job job = orders(server).incr("ts").through(route, "upsert").option("sync_deletes", "true");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("08:00:00")
            + "), (2, 'b', "
            + at("08:00:00")
            + "), (3, 'c', "
            + at("10:00:00")
            + ")");
    job.run();
    source.execute(
        "DELETE FROM orders WHERE id = 1",
        "INSERT INTO orders VALUES (4, 'd', " + at("11:00:00") + ")");
    assertThat(job.run().rowsDeleted()).isEqualTo(1);
    assertEqualsSource(job, "orders", "id, status");

    source.execute("DELETE FROM orders");
    assertFails(Fault.DATA, job::run).hasMessageContainingAll("all 3 rows", "allow_empty");
    assertThat(job.rows("id")).hasSize(3);
    job.option("allow_empty", "true").run();
    assertThat(job.rows("id")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void aLargeMergeIsSpreadOverPartsAndLeavesOneDeleteFilePerDataFile(String formatVersion) {
    Job job =
        orders(Server.H2)
            .incr("ts")
            .set("partition_by", "bucket(3, id)")
            .option("sync_deletes", "true")
            .option("table_properties", "{format-version: " + formatVersion + "}");
    source.execute(
        "INSERT INTO orders SELECT n, 'a', " + at("10:00:00") + " FROM SYSTEM_RANGE(1, 3000) r(n)");
    job.run();
    for (int round = 1; round <= 2; round++) {
      source.execute(
          "UPDATE orders SET status = 'r"
              + round
              + "', ts = "
              + at("1" + round + ":00:00")
              + " WHERE MOD(id, 5) = "
              + round,
          "DELETE FROM orders WHERE MOD(id, 100) = " + (5 * round));
      TestLake.withPartSize(100_000, () -> assertThat(job.run().rowsWritten()).isEqualTo(600));
      assertEqualsSource(job, "orders", "id, status");
    }
    assertThat(TestLake.sql("SELECT count(*) FROM " + job.target() + ".delete_files"))
        .containsExactly("3");
    assertThat(TestLake.sql("SELECT count(*) > 9 FROM " + job.target() + ".data_files"))
        .containsExactly("true");
    assertThat(job.strayFiles()).isEmpty();
  }

  @Test
  void aConditionWithVariablesOnlySelectsAndRereadsWhenTheyChange() {
    Job job = orders(Server.H2).incr("ts").sql("status = ${wanted}");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("10:00:00")
            + "), (2, 'b''s', "
            + at("08:00:00")
            + ")");
    job.parameter("wanted", "a").run();
    job.parameter("wanted", "b's").run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void readsEverythingAgainWhenACounterStartsOver() {
    Job job = orders(Server.H2).incr("id").option("lookback", "0s");
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL), (2, 'b', NULL), (3, 'c', NULL)");
    job.run();
    source.execute("TRUNCATE TABLE orders", "INSERT INTO orders VALUES (1, 'new', NULL)");
    assertThat(job.run().notes()).anyMatch(note -> note.contains("fallen below the watermark"));
    assertThat(job.rows("id, status")).contains("1|new");
  }

  @Test
  void repairsAKeyThatAnotherEngineDoubled() {
    Job job = orders(Server.H2).incr("ts");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")");
    job.run();
    TestLake.sql("INSERT INTO " + job.target() + " SELECT * FROM " + job.target());
    job.run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void namesWhatIsMissing() {
    Job job = orders(Server.H2);
    assertFails(Fault.CONFIG, () -> job.incr("tss").run())
        .hasMessageContainingAll("incr_field 'tss'", "Did you mean 'ts'?");
    assertFails(Fault.CONFIG, () -> job.incr("status").run())
        .hasMessageContaining("Choose a date, timestamp or integer column");
    assertFails(Fault.CONFIG, () -> job.incr("ts").option("exclude_columns", "id").run())
        .hasMessageContainingAll("key_fields", "[id]");
  }
}
