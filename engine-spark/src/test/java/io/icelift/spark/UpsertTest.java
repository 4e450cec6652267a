package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.LoadResult;
import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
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
  void aFewChangesToALargeTableAreWrittenByOneTask() {
    Job job = table(Server.POSTGRESQL, "big", "id INT PRIMARY KEY, version INT").incr("version");
    source.execute("INSERT INTO big SELECT n, n FROM generate_series(1, 1100000) n", "ANALYZE big");
    job.run();
    source.execute(
        "UPDATE big SET version = version + 2000000 WHERE id % 1000 = 7",
        "INSERT INTO big VALUES (0, 2000000)");
    LoadResult result = job.run();
    assertThat(List.of(result.rowsWritten(), result.rowsDeleted())).containsExactly(1101L, 1100L);
    assertThat(job.rows("count(*), count(DISTINCT id), sum(version - id) DIV 2000000"))
        .containsExactly("1100001|1100001|1101");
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

  @Test
  void shardsWithScopesOfTheirOwnMayHaveTheSameKeys() {
    Job east = orders(Server.H2);
    Job west =
        table(Server.H2, "west", "id INT PRIMARY KEY, status VARCHAR(20), ts TIMESTAMP")
            .into("orders")
            .beside(east);
    Map.of("east", east, "west", west)
        .forEach(
            (name, job) ->
                job.incr("ts")
                    .set("write_mode", "upsert")
                    .sql("SELECT *, '" + name + "' AS shard FROM ${source}")
                    .option("replace_where", "shard = '" + name + "'"));
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")",
        "INSERT INTO west SELECT * FROM orders");
    Stream.of(east, west, east, west).forEach(Job::run);
    assertThat(east.rows("id, shard")).containsExactlyInAnyOrder("1|east", "1|west");
  }

  @Test
  void theDateInAColumnOnlyLabelsRowsButAParameterThereChangesThemAll() {
    Job job =
        orders(Server.H2)
            .incr("ts")
            .set("write_mode", "upsert")
            .parameter("rate", "-1")
            .sql(
                "SELECT *, extract(YEAR FROM ts) AS y, ${biz_date} AS dt, id * ${rate} AS x FROM ${source} WHERE status <> 'X'");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("01:00:00")
            + "), (2, 'a', "
            + at("10:00:00")
            + ")");
    job.run();
    source.execute("UPDATE orders SET status = 'X' WHERE id = 2");
    assertThat(job.on("2024-06-01").run().rowsRead()).isZero();
    assertThat(job.rows("id")).containsExactly("1");
    job.parameter("rate", "10").run();
    assertThat(job.rows("x")).containsExactly("10");
  }

  @Test
  void aVariableThatReachesAFilterThroughAColumnOnlySelects() {
    Job job =
        orders(Server.H2)
            .incr("ts")
            .set("write_mode", "upsert")
            .sql(
                "SELECT id, status, ts FROM (SELECT *, ${wanted} AS w FROM ${source}) WHERE status = w");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("10:00:00")
            + "), (2, 'b', "
            + at("08:00:00")
            + ")");
    job.parameter("wanted", "a").run();
    job.parameter("wanted", "b").run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void aWatermarkVariableMeansTheSameInstantToMySqlWhateverItsSeason() {
    Job job =
        table(Server.MYSQL, "t", "id INT PRIMARY KEY, ts TIMESTAMP NULL")
            .incr("ts")
            .sql("ts >= ${watermark_from}");
    // Shanghai kept summer time in 1990.
    source.execute("INSERT INTO t VALUES (1, '1990-07-01 10:00:00')");
    job.run();
    source.execute("INSERT INTO t VALUES (2, '1990-07-01 10:30:00')");
    job.run();
    assertEqualsSource(job, "t", "id");
  }

  @Test
  void comparesUnchangedRowsThatLieInManyPagesAndRowGroups() {
    Job job =
        table(
                Server.H2,
                "t",
                "id INT PRIMARY KEY, body VARCHAR(999), ts TIMESTAMP, n DECIMAL(30, 2), f REAL, d DOUBLE, b BOOLEAN")
            .incr("ts")
            .option(
                "table_properties",
                "{write.parquet.page-row-limit: 200, write.parquet.page-size-bytes: 30000, write.parquet.row-group-size-bytes: 100000, write.parquet.compression-codec: uncompressed}");
    source.execute(
        "INSERT INTO t SELECT n, n || REPEAT('x', CASE WHEN n BETWEEN 2000 AND 3000 THEN 900 ELSE 1 END), CASE WHEN MOD(n, 777) IN (0, 1) THEN TIMESTAMP "
            + at("10:00:00")
            + " ELSE TIMESTAMP "
            + at("01:00:00")
            + " END, NULLIF(n, n / 3 * 3), n, n, MOD(n, 5) = 0 FROM SYSTEM_RANGE(1, 9000) r(n)");
    job.run();
    source.execute("UPDATE t SET body = 'same time' WHERE id = 2332");
    LoadResult result = job.run();
    assertThat(List.of(result.rowsRead(), result.rowsWritten())).containsExactly(23L, 1L);
    assertEqualsSource(job, "t", "id, body");
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL", "H2"})
  void outlyingIntegersDoNotCarryTheWatermarkAway(Server server) {
    Job job = orders(server).incr("id").option("lookback", "0s");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', NULL), (999999998, 'test', NULL), (999999999, 'test', NULL)");
    job.run();
    source.execute("INSERT INTO orders VALUES (2, 'b', NULL), (88888, 'test', NULL)");
    job.run();
    source.execute("INSERT INTO orders VALUES (3, 'c', NULL)");
    job.run();
    assertEqualsSource(job, "orders", "id, status");
    assertThat(job.watermark().orElseThrow().largest()).hasToString("3");
  }

  @Test
  void aRowWhoseIncrFieldBecomesNullIsNoOlderVersionOfItself() {
    Job job = orders(Server.H2).incr("ts").set("key_fields", "status");
    source.execute("INSERT INTO orders VALUES (1, 'a', " + at("10:00:00") + ")");
    job.run();
    source.execute("UPDATE orders SET ts = NULL");
    job.run();
    assertThat(job.rows("id, ts")).containsExactly("1|NULL");
  }

  @Test
  void anUndatedRowThatSharesOnlyPartOfThePrimaryKeyIsAnOlderVersion(@TempDir Path directory)
      throws IOException {
    Path secret = Files.writeString(directory.resolve("key"), "sixteen characters or more");
    Job job =
        table(Server.H2, "t", "id INT, part VARCHAR(9), ts TIMESTAMP, PRIMARY KEY (id, part)")
            .incr("ts")
            .set("key_fields", "id")
            .option("mask", "{part: hash}")
            .option("mask_key", "'${file:" + secret + "}'");
    source.execute(
        "INSERT INTO t VALUES (1, 'a', NULL), (1, 'b', %s), (2, 'a', %s)"
            .formatted(at("08:00:00"), at("12:00:00")));
    job.run();
    job.run();
    assertThat(job.rows("count(ts)")).containsExactly("2");
  }
}
