package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.LoadResult;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ShardsTest extends LoadTestBase {
  private ScratchDatabase second;

  @AfterEach
  void dropSecond() {
    if (second != null) {
      second.close();
    }
  }

  @OnEveryServerAndRoute
  void keepsAWatermarkForEachShard(Server server, Route route) {
    Job job =
        spread(server)
            .incr("ts")
            .option("sync_deletes", "true")
            .option("lookback", "0s")
            .set("write_mode", "upsert");
    job.sql(
        route == Route.COPY
            ? "status <> 'gone'"
            : "SELECT * FROM ${source} WHERE status <> 'gone'");
    source.execute(
        "INSERT INTO order_08 VALUES (1, 'a', "
            + at("18:00:00")
            + "), (5, 'a', "
            + at("08:00:00")
            + ")");
    source.execute("INSERT INTO order_09 VALUES (2, 'a', " + at("10:00:00") + ")");
    second.execute("INSERT INTO order_10 VALUES (3, 'a', " + at("10:00:00") + ")");
    job.run();

    // Far behind the first shard's watermark.
    second.execute("INSERT INTO order_10 VALUES (4, 'a', " + at("11:00:00") + ")");
    second.execute("UPDATE order_10 SET status = 'gone', ts = " + at("11:00:00") + " WHERE id = 3");
    source.execute("DELETE FROM order_09");
    LoadResult result = job.run();

    assertThat(job.rows("id, _shard"))
        .containsExactlyInAnyOrder("1|shop.order_08", "5|shop.order_08", "4|shop2.order_10");
    assertThat(result.rowsRead()).isEqualTo(route == Route.COPY ? 3 : 2);
    assertThat(job.table().snapshots()).hasSize(2);
    assertThat(job.run().snapshotId()).isNull();

    source.execute("INSERT INTO order_08 VALUES (4, 'b', " + at("19:00:00") + ")");
    second.execute("INSERT INTO order_10 VALUES (5, 'b', " + at("12:00:00") + ")");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("id = 4", "shop.order_08", "shop2.order_10");
    source.execute("DELETE FROM order_08 WHERE id = 4");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("id = 5", "shop.order_08", "shop2.order_10");
  }

  @Test
  void takesTheShardIntoTheKeyOnRequest() {
    Job job = spread(Server.MYSQL).maxConnections(1);
    source.execute("INSERT INTO order_08 VALUES (1, 'a', NULL)");
    source.execute("INSERT INTO order_09 VALUES (2, 'a', NULL)");
    job.run();
    assertThat(job.table().schema().identifierFieldNames()).containsExactly("id");
    source.execute("INSERT INTO order_09 VALUES (1, 'a', NULL)");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll("id = 1", "shop.order_08", "shop.order_09", "shard_column");
    assertFails(Fault.DATA, job.sql("SELECT * FROM ${source} WHERE status = 'a'")::run)
        .hasMessageContainingAll("id = 1", "shop.order_08", "shop.order_09");
    job.into("exploded")
        .sql("SELECT *, explode(array(1, 1)) AS n FROM ${source} WHERE id = 2")
        .run();
    assertThat(job.rows("id, n")).containsExactly("2|1", "2|1");
    job.sql(null);

    job.into("keyed")
        .option("shard_column", "origin")
        .option("columns", "[id, ts]")
        .incr("ts")
        .run();
    job.run();

    assertThat(job.rows("origin, id"))
        .containsExactlyInAnyOrder("shop.order_08|1", "shop.order_09|1", "shop.order_09|2");
    assertThat(job.table().schema().identifierFieldNames())
        .containsExactlyInAnyOrder("origin", "id");
  }

  @Test
  void appendsEqualRowsOfSeveralShardsAndOfANewOne() {
    Job job =
        table(Server.MYSQL, "log_0", "n INT, ts DATETIME")
            .set("source_table", "log_[0-1]")
            .incr("ts");
    table(Server.MYSQL, "log_1", "n INT, ts DATETIME");
    table(Server.MYSQL, "log_2", "ts DATETIME, n INT");
    source.execute(
        "INSERT INTO log_0 VALUES (1, " + at("10:00:00") + "), (2, " + at("12:00:00") + ")");
    source.execute("INSERT INTO log_2 VALUES (" + at("01:00:00") + ", 3)");
    job.run();
    source.execute("INSERT INTO log_1 VALUES (1, " + at("10:00:00") + ")");
    job.set("source_table", "log_[0-2]").run();
    job.run();

    assertThat(job.rows("n")).containsExactlyInAnyOrder("1", "1", "2", "3");
    assertFails(
            Fault.CONFIG, job.sql("SELECT n, ts FROM ${source}").set("write_mode", "append")::run)
        .hasMessageContaining("needs this column");
  }

  @Test
  void namesAShardThatIsMissingOrDiffers() {
    Job job = spread(Server.MYSQL);
    source.execute("INSERT INTO order_08 VALUES (1, 'a', NULL)");
    job.run();

    assertFails(Fault.CONFIG, job.set("source_table", "order_[08-11]")::run)
        .hasMessageContaining("order_11 (in no datasource)");
    assertFails(Fault.CONFIG, job.set("source_table", "order_[08-09]")::run)
        .hasMessageContaining("any in datasource shop2");
    assertFails(Fault.CONFIG, job.set("source_db", "shop")::run)
        .hasMessageContaining("read: shop2.order_10");
    job.fullRefresh();
    assertFails(Fault.CONFIG, new Job(source, "order_08").option("shard_column", "origin")::run)
        .hasMessageContaining("has no shards");
    source.execute("ALTER TABLE order_09 ADD extra INT");
    assertFails(Fault.DATA, job::run)
        .hasMessageContaining("int in shard shop.order_09, but missing in shop.order_08");
    job.option("exclude_columns", "extra").run();
    second.execute("CREATE TABLE order_08 LIKE order_10");
    assertFails(Fault.CONFIG, job.set("source_db", "shop*")::run)
        .hasMessageContaining("missing shards: shop2.order_09.");
  }

  @Test
  void sharesTheRowLimitAmongSplitsAndSubTasks() {
    spread(Server.POSTGRESQL);
    source.execute("INSERT INTO order_08 SELECT n FROM generate_series(1, 500) n");
    source.execute("INSERT INTO order_09 SELECT n FROM generate_series(501, 1000) n");
    List<Job> jobs =
        Stream.of("a", "b")
            .map(
                name ->
                    new Job(source, name)
                        .set("source_table", "order_[08-09]")
                        .datasourceOptions("max_rows_per_second: 1000"))
            .toList();
    var unused = TestLake.spark();

    long start = System.nanoTime();
    jobs.stream()
        .map(job -> CompletableFuture.runAsync(job::run, work -> Threads.start("load", work)))
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1900));
    assertThat(jobs).allSatisfy(job -> assertThat(job.rows("count(*)")).containsExactly("1000"));
  }

  /** Two tables in one datasource, and a third in another. */
  private Job spread(Server server) {
    String columns = "id INT PRIMARY KEY, status VARCHAR(20), ts " + zoneless(server);
    Job job = table(server, "order_08", columns);
    table(server, "order_09", columns);
    second = server.newDatabase();
    second.execute("CREATE TABLE order_10 (" + columns + ")");
    return job.datasource("shop2", second)
        .set("source_db", "shop*")
        .set("source_table", "order_[08-10]");
  }
}
