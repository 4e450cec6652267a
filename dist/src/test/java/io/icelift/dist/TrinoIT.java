package io.icelift.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.JavaOptions;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.RowText;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Trino;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The packaged commands on Trino, and kill -9 on either engine with a rerun on either. */
class TrinoIT {
  private static final String WAITING =
      "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";

  private ScratchDatabase source;
  private Deployment deployment;
  private String schema;
  private int events;

  @Test
  void anAppendIsExactlyOnceWhereverItIsKilled(@TempDir Path directory) throws Exception {
    String trino = Trino.url();
    source = Trino.database();
    try (Deployment created = Deployment.create(directory);
        Lake lake = new Lake(Trino.catalog())) {
      deployment = created;
      configure(trino);
      String target = schema + ".events";
      assertThat(lake.has(target)).isFalse();

      // While it stages. Its query outlives it, until the rerun kills that.
      addEvents();
      Path classes = directory.resolve("classes.log");
      try (Connection gate = holding("SELECT pg_advisory_lock(hashtext('" + schema + "'))");
          Running rerun =
              killedWhenHeldUp()
                  .icelift("run", "m", "--json")
                  .withVariable(
                      "ICELIFT_JAVA_OPTS", JavaOptions.QUICK + " -Xlog:class+load:file=" + classes)
                  .start()) {
        await()
            .atMost(Duration.ofMinutes(2))
            .until(() -> !rerun.isAlive() || !killedQueries(trino).isEmpty());
        gate.close();
        assertThat(rerun.await().assertStatus(0).json().required("engine_id").asText())
            .startsWith("trino://");
      }
      assertThat(killedQueries(trino)).hasSize(1);
      assertThat(
              Files.readAllLines(classes).stream()
                  .filter(line -> line.matches(".*(TrinoStagedLoad|spark.SparkConf) .*")))
          .singleElement()
          .asString()
          .contains("TrinoStagedLoad");
      assertThat(lake.rows(target)).isEqualTo(RowText.of(source, schema + ".stored"));

      // In its commit, which lands after its death.
      for (List<String> engines :
          List.of(
              List.of("TRINO", "TRINO"), List.of("TRINO", "SPARK"), List.of("SPARK", "TRINO"))) {
        addEvents();
        use(engines.get(0));
        long before = lake.table(target).currentSnapshot().snapshotId();
        try (Connection unused =
            holding(
                "SELECT FROM iceberg_tables WHERE table_namespace = '" + schema + "' FOR UPDATE")) {
          killedWhenHeldUp();
        }
        await()
            .atMost(Duration.ofMinutes(1))
            .until(() -> lake.table(target).currentSnapshot().snapshotId() != before);
        use(engines.get(1));
        Outcome rerun = deployment.icelift("run", "m", "--json").run().assertStatus(0);
        assertThat(rerun.subTask("events").required("rows_read").asInt())
            .as("%s", engines)
            .isEqualTo(2);
        assertThat(lake.rows(target)).isEqualTo(RowText.of(source, schema + ".stored"));
      }

      deployment.icelift("watermark", "set", "m", "events", "2024-05-03").run().assertStatus(0);
      assertThat(deployment.icelift("watermark", "show", "m").run().assertStatus(0).stdout())
          .contains("2024-05-03");
      addEvents();
      Outcome submitted =
          deployment
              .sparkSubmit("local[1]")
              .with(Artifacts.appJar(), "m", "--json")
              .run()
              .assertStatus(0);
      assertThat(submitted.subTask("events").required("rows_read").asInt()).isEqualTo(6);
      assertThat(lake.rows(target)).isEqualTo(RowText.of(source, schema + ".stored"));
    } finally {
      source.execute("DROP SCHEMA IF EXISTS " + schema + " CASCADE");
    }
  }

  /** A view whose column {@code body} cannot be read while an advisory lock is held. */
  private void configure(String trino) throws IOException {
    ScratchDatabase config = deployment.database();
    schema = config.name();
    Files.writeString(
        deployment.settingsFile(),
        """
        config_db: {url: "%s", user: %s, password: %s}
        trino: {url: "%s", user: etl}
        catalogs: {iceberg: {%s}}
        """
            .formatted(
                config.url(),
                deployment.user(),
                Deployment.PASSWORD,
                trino,
                Trino.catalog().entrySet().stream()
                    .map(it -> it.getKey() + ": \"" + it.getValue() + "\"")
                    .collect(joining(", "))));
    source.execute(
        "CREATE SCHEMA " + schema,
        "SET search_path = " + schema,
        "CREATE TABLE stored (ts timestamp, body text)",
        """
        CREATE FUNCTION behind_gate(body text) RETURNS text STABLE LANGUAGE plpgsql
        AS 'BEGIN PERFORM pg_advisory_xact_lock_shared(hashtext(''%s'')); RETURN body; END'"""
            .formatted(schema),
        "CREATE VIEW gated AS SELECT ts, behind_gate(body) AS body FROM stored");
    deployment.addDatasource("pg", source);
    deployment.addMainTask("m", "pg");
    config.execute(
        "INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, incr_field) VALUES ('m', 'events', '%1$s.gated', 'iceberg.%1$s.events', 'ts')"
            .formatted(schema));
    use("TRINO");
  }

  /** Two equal rows, on the next day. */
  private void addEvents() {
    source.execute(
        "INSERT INTO %s.stored SELECT '2024-05-0%d 12:00', 'twin' FROM generate_series(1, 2)"
            .formatted(schema, ++events));
  }

  private void use(String engine) {
    deployment.database().execute("UPDATE t_etl_v2_main SET engine_type = '" + engine + "'");
  }

  private Connection holding(String lock) throws SQLException {
    Connection gate = source.connect();
    gate.setAutoCommit(false);
    gate.createStatement().execute(lock);
    return gate;
  }

  private Deployment killedWhenHeldUp() throws Exception {
    try (Running run = deployment.icelift("run", "m").start()) {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> !run.isAlive() || !source.query(WAITING).isEmpty());
      run.kill().assertStatus(137);
    }
    return deployment;
  }

  private List<String> killedQueries(String trino) throws SQLException {
    try (Connection connection = DriverManager.getConnection(trino, "etl", null);
        Statement statement = connection.createStatement();
        ResultSet row =
            statement.executeQuery(
                "SELECT query_id FROM system.runtime.queries WHERE error_code = 'ADMINISTRATIVELY_KILLED' AND strpos(query, '"
                    + schema
                    + "') > 0")) {
      List<String> ids = new ArrayList<>();
      while (row.next()) {
        ids.add(row.getString(1));
      }
      return ids;
    }
  }
}
