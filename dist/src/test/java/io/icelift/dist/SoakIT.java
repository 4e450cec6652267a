package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.RowText;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Kills spark-submit at random moments while writers change the source. See scripts/soak. */
class SoakIT {
  private static final int KILLS = Integer.getInteger("soak.kills", 3);
  private static final int KILLED = 137;
  private static final List<String> TABLES = List.of("orders", "events", "ledger", "stock");

  @Test
  void noRowIsLostOrDoubled(@TempDir Path directory) throws Exception {
    try (ScratchDatabase source = Server.MYSQL.newDatabase();
        Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      configure(deployment, source);
      Command run = deployment.sparkSubmit("local[2]").with(Artifacts.appJar(), "soak");
      int[] killsByCommits = new int[TABLES.size() + 1];
      AtomicBoolean writing = new AtomicBoolean(true);
      ExecutorService threads = Executors.newFixedThreadPool(2);
      try {
        var writers =
            Stream.of(0, 1)
                .map(number -> threads.submit(() -> write(source, number, writing)))
                .toList();
        run.run().assertStatus(0);
        Outcome whole = run.with("--json").run().assertStatus(0);
        Random random = new Random(1);
        for (int kills = 0; kills < KILLS; ) {
          List<Long> before = snapshots(lake);
          try (Running running = run.start()) {
            // Within a random sub-task or just after it, since most of a run is Spark starting.
            String victim = TABLES.get(random.nextInt(TABLES.size()));
            running.awaitError(victim + ": started");
            Thread.sleep(
                (long)
                    (whole.subTask(victim).required("duration_ms").asLong()
                        * random.nextDouble(1.1)));
            Outcome outcome = running.kill();
            if (outcome.status() == KILLED) {
              kills++;
              List<Long> after = snapshots(lake);
              killsByCommits[
                  (int)
                      IntStream.range(0, TABLES.size())
                          .filter(i -> !before.get(i).equals(after.get(i)))
                          .count()]++;
            } else {
              outcome.assertStatus(0);
            }
          }
          for (String table : TABLES) {
            List<String> ids =
                lake.rows("ods." + table).stream()
                    .map(row -> row.substring(0, row.indexOf('|')))
                    .toList();
            assertThat(Set.copyOf(ids)).as("ids in " + table).hasSameSizeAs(ids);
          }
        }
        writing.set(false);
        for (var writer : writers) {
          writer.get();
        }
      } finally {
        writing.set(false);
        threads.shutdown();
      }

      run.run().assertStatus(0);
      int rows = 0;
      for (String table : TABLES) {
        List<String> expected = RowText.of(source, table);
        assertThat(lake.rows("ods." + table)).as(table).isEqualTo(expected);
        rows += expected.size();
      }
      System.out.printf(
          "%d kills; by tables committed before the kill (0 to 4): %s; all %d rows equal the source%n",
          KILLS, Arrays.toString(killsByCommits), rows);
    }
  }

  /** With no lookback, so that only the watching of open transactions catches late commits. */
  private static void configure(Deployment deployment, ScratchDatabase source) {
    String stamp = "ts TIMESTAMP(6) NOT NULL DEFAULT NOW(6) ON UPDATE NOW(6)";
    source.execute(
        "CREATE TABLE orders (id INT PRIMARY KEY, n INT, " + stamp + ")",
        "CREATE TABLE events (id BIGINT NOT NULL, " + stamp + ")",
        "CREATE TABLE ledger (id BIGINT AUTO_INCREMENT PRIMARY KEY, n INT)",
        "CREATE TABLE stock (id INT PRIMARY KEY, n INT)");
    deployment.addDatasource("shop", source);
    deployment.addMainTask("soak", "shop");
    deployment
        .database()
        .execute(
            """
        INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, incr_field, options) VALUES
          ('soak', 'orders', 'orders', 'iceberg.ods.orders', 'ts', '{lookback: 0s, sync_deletes: true}'),
          ('soak', 'events', 'events', 'iceberg.ods.events', 'ts', 'lookback: 0s'),
          ('soak', 'ledger', 'ledger', 'iceberg.ods.ledger', 'id', 'lookback: 0s'),
          ('soak', 'stock', 'stock', 'iceberg.ods.stock', NULL, NULL)""");
  }

  /** Writer 1 keeps each transaction open for seconds. Each has keys of its own. */
  private static long write(ScratchDatabase source, int writer, AtomicBoolean writing)
      throws SQLException, InterruptedException {
    Random random = new Random(writer);
    long event = writer;
    try (Connection connection = source.connect();
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      for (; writing.get(); event += 2) {
        int key = 2 * random.nextInt(500) + writer;
        statement.execute("DELETE FROM orders WHERE id = " + (2 * random.nextInt(1500) + writer));
        statement.execute(
            "INSERT INTO orders (id, n) VALUES (" + key + ", 0) ON DUPLICATE KEY UPDATE n = n + 1");
        statement.execute(
            "INSERT INTO stock VALUES (" + key + ", 0) ON DUPLICATE KEY UPDATE n = n + 1");
        statement.execute("INSERT INTO events (id) VALUES (" + event + ")");
        statement.execute("INSERT INTO ledger (n) VALUES (" + key + ")");
        Thread.sleep(writer == 0 ? 50 : random.nextInt(8000));
        if (random.nextInt(10) == 0) {
          connection.rollback();
        } else {
          connection.commit();
        }
      }
    }
    return event;
  }

  private static List<Long> snapshots(Lake lake) {
    return TABLES.stream()
        .map(table -> lake.table("ods." + table).currentSnapshot().snapshotId())
        .toList();
  }
}
