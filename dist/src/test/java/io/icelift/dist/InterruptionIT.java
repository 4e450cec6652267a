package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.RowText;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs that are stopped halfway, with data files staged. */
class InterruptionIT {
  @Test
  void neitherSigtermNorSigkillLosesOrDoublesARow(@TempDir Path directory) throws Exception {
    try (ScratchDatabase source = Server.POSTGRESQL.newDatabase();
        Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      configure(deployment, source);

      try (Connection gate = source.connect();
          Statement statement = gate.createStatement()) {
        statement.execute("SELECT pg_advisory_lock(1)");

        try (Running run =
            deployment.sparkSubmit("local[2]").with(Artifacts.appJar(), "slow").start()) {
          awaitStagedFiles(deployment, run);
          Outcome second = deployment.icelift("run", "slow", "--json").run().assertStatus(3);
          assertThat(second.json().at("/error/fault").asText()).isEqualTo("busy");

          Outcome stopped = run.terminate().assertStatus(1);
          assertThat(stopped.stdout()).contains("Stopped by SIGTERM");
          assertThat(stopped.stderr())
              .doesNotContain("\tat ", "TaskSetManager", "before the clean-up");
        }
        assertThat(dataFiles(deployment)).isEmpty();

        try (Running run = deployment.icelift("run", "slow").start()) {
          awaitStagedFiles(deployment, run);
          run.kill().assertStatus(137);
        }
        assertThat(lake.has("ods.events")).isFalse();
      }

      deployment.icelift("run", "slow").run().assertStatus(0);
      assertThat(lake.rows("ods.events")).isEqualTo(RowText.of(source, "events"));
      assertThat(deployment.icelift("runs", "slow", "--json").run().json().required("runs"))
          .extracting(run -> run.required("status").asText())
          .containsExactly("succeeded", "killed", "cancelled");
    }
  }

  /** A source whose last row cannot be read while a session holds advisory lock 1. */
  private static void configure(Deployment deployment, ScratchDatabase source) {
    source.execute(
        "CREATE TABLE events AS SELECT id, md5(id::text) AS body FROM generate_series(1, 60000) id",
        """
        CREATE FUNCTION behind_gate(body text) RETURNS text STABLE LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(1); RETURN body; END'""",
        """
        CREATE VIEW gated AS
        SELECT id, CASE id WHEN 60000 THEN behind_gate(body) ELSE body END AS body FROM events""");
    deployment.addDatasource("log", source);
    deployment.addMainTask("slow", "log");
    deployment
        .database()
        .execute(
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, incr_field, options)
            VALUES ('slow', 'events', 'gated', 'iceberg.ods.events', 'id',
              'table_properties: {write.target-file-size-bytes: 200000}')""");
  }

  private static void awaitStagedFiles(Deployment deployment, Running run) throws Exception {
    await()
        .atMost(Duration.ofMinutes(3))
        .ignoreExceptions()
        .until(() -> !run.isAlive() || dataFiles(deployment).size() > 1);
    if (!run.isAlive()) {
      throw new AssertionError("The run ended before it reached the gate: " + run.await());
    }
  }

  private static List<Path> dataFiles(Deployment deployment) throws IOException {
    try (Stream<Path> files = Files.walk(deployment.warehouse())) {
      return files.filter(file -> file.toString().endsWith(".parquet")).toList();
    }
  }
}
