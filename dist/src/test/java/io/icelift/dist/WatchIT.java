package io.icelift.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.Hdfs;
import io.icelift.testkit.Installed;
import io.icelift.testkit.Webhook;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** From sql.yaml to tables, with the watched directories and the warehouse on a real HDFS. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class WatchIT {
  private static final String CREATE_FILE = "/etl/create/sql/sql.yaml";
  private static final String AGING_FILE = "/etl/aging/sql/sql.yaml";
  private static final String DDL =
      """
      tasks:
        - name: events
          sql:
            - CREATE NAMESPACE IF NOT EXISTS iceberg.ods
            - CREATE TABLE IF NOT EXISTS iceberg.ods.events (id INT, day DATE) USING iceberg
      """;

  @TempDir Path directory;
  private Hdfs hdfs;
  private Webhook webhook;
  private Deployment deployment;

  @BeforeEach
  void deploy() throws Exception {
    hdfs = new Hdfs(directory.resolve("hdfs"));
    webhook = new Webhook();
    deployment = Deployment.create(directory, hdfs.uri("/warehouse"));
    deployment.addSetting("alerts: {webhook: '%s'}".formatted(webhook.uri()));
    deployment.addSetting(
        "watch: {create_table_dir: '%s', aging_dir: '%s', interval: 1s}"
            .formatted(hdfs.uri("/etl/create"), hdfs.uri("/etl/aging")));
    hdfs.write(CREATE_FILE, DDL);
  }

  @AfterEach
  void tearDown() {
    webhook.close();
    hdfs.close();
    deployment.close();
  }

  @Test
  void aTableIsCreatedLoadedAndAgedAcrossAnOutageOfTheNameNode() throws Exception {
    try (Running watcher = deployment.icelift("watch").start();
        Lake lake = deployment.lake()) {
      watcher.awaitError("of icebergCreateTableTask succeeded");
      assertThat(lake.table("ods.events").location()).isEqualTo(hdfs.uri("/warehouse/ods/events"));
      assertThat(hdfs.read("/etl/create/config.yaml"))
          .contains("main_code: icebergCreateTableTask");
      loadTwoOldRowsAndANewOne();
      assertThat(lake.rows("ods.events")).hasSize(3);

      hdfs.stopNameNode();
      watcher.awaitError("ERROR Cannot read " + hdfs.uri("/etl/create"));
      watcher.awaitError("ERROR Cannot read " + hdfs.uri("/etl/aging"));
      hdfs.restartNameNode();

      try (FSDataOutputStream file = hdfs.create(AGING_FILE)) {
        // Valid so far, but with no WHERE yet.
        file.write("- DELETE FROM iceberg.ods.events".getBytes(UTF_8));
        file.hsync();
        watcher.awaitError("sql.yaml is still being written");
        file.write(
            """
             WHERE day < DATE '2002-01-01'
            - name: upkeep
              target_table: iceberg.ods.*
              options: {time_field: day, retain: 90d, retain_snapshots: 0s}
            """
                .getBytes(UTF_8));
      }
      watcher.awaitError("of icebergAgingTask succeeded");
      assertThat(lake.rows("ods.events")).singleElement().asString().startsWith("3");
      assertThat(lake.table("ods.events").snapshots()).hasSize(1);

      assertThat(watcher.terminate().assertStatus(0).stderr())
          .contains("WARN  The directory " + hdfs.uri("/etl/aging") + " does not exist")
          .doesNotContain(Deployment.PASSWORD);
    }
    assertThat(webhook.bodies()).singleElement().asString().contains("file_refused");

    hdfs.write(CREATE_FILE, DDL);
    assertThat(once().assertStatus(0).json().findValuesAsText("scan"))
        .as("after a restart and a touch")
        .containsExactly("unchanged", "unchanged");
    assertThat(runs())
        .containsExactly(
            "icebergCreateTableTask|1|SUCCEEDED",
            "load|1|SUCCEEDED",
            "icebergAgingTask|1|SUCCEEDED");
  }

  @Test
  void sparkSubmitGetsTheResourcesAndAFailedRunIsRetried() throws Exception {
    Path events = Files.createDirectory(directory.resolve("events"));
    deployment.addSetting(
        """
        spark:
          home: %s
          master: local[2]
          conf:
            spark.executor.memory: 9g
            spark.eventLog: {enabled: true, dir: '%s', compress: false, rolling.enabled: false}"""
            .formatted(Installed.sparkHome(), events));
    String resources = "app_name: our ddl\ndriver_memory: 777m\nexecutor_memory: 888m\n";
    hdfs.write("/etl/create/app-config.yaml", resources);
    hdfs.write(AGING_FILE, "tasks:\n  - name: a\n   sql: x\n");
    hdfs.write("/warehouse", "A file, where the tables' directory should be.");

    Outcome failed = once().assertStatus(1);
    assertThat(failed.stderr())
        .contains("ScheduleProcessingException: icebergCreateTableTask failed")
        .contains(AGING_FILE + ", line 3");
    assertThat(webhook.bodies())
        .satisfiesExactlyInAnyOrder(
            alert -> assertThat(alert).contains("file_refused", "icebergAgingTask"),
            alert -> assertThat(alert).contains("run_failed", "icebergCreateTableTask"));

    hdfs.delete("/warehouse");
    hdfs.write(AGING_FILE, "tasks: []");
    JsonNode retried = once().assertStatus(0).json().required("roots").required(0);
    assertThat(retried.required("scan").asText()).isEqualTo("unchanged");
    assertThat(runs())
        .containsExactly("icebergCreateTableTask|1|FAILED", "icebergCreateTableTask|1|SUCCEEDED");
    try (Lake lake = deployment.lake()) {
      assertThat(lake.has("ods.events")).isTrue();
    }

    String application =
        deployment
            .database()
            .query("SELECT engine_id FROM t_etl_v2_run WHERE status = 'SUCCEEDED'")
            .get(0);
    assertThat(events.resolve(application))
        .content()
        .contains("\"App Name\":\"our ddl\"", "\"spark.driver.memory\":\"777m\"")
        .contains("\"spark.executor.memory\":\"888m\"", "org.apache.spark.deploy.SparkSubmit")
        .doesNotContain(Deployment.PASSWORD);
    assertThat(hdfs.read("/etl/create/app-config.yaml")).isEqualTo(resources);
  }

  private void loadTwoOldRowsAndANewOne() throws Exception {
    deployment.addDatasource("shop", deployment.database());
    deployment.addMainTask("load", "shop");
    deployment
        .database()
        .execute(
            "CREATE TABLE events (id INT, day DATE)",
            "INSERT INTO events VALUES (1, '2001-01-01'), (2, '2002-02-02'), (3, CURRENT_DATE)",
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table)
            VALUES ('load', 'events', 'events', 'iceberg.ods.events')""");
    deployment.icelift("run", "load").run().assertStatus(0);
  }

  private Outcome once() throws Exception {
    return deployment
        .icelift("watch", "--once", "--json")
        .withVariable("SPARK_LOCAL_IP", "127.0.0.1")
        .withVariable("SPARK_SCALA_VERSION", "2.13")
        .run();
  }

  private List<String> runs() {
    return deployment
        .database()
        .query("SELECT main_code, config_version, status FROM t_etl_v2_run ORDER BY started_at");
  }
}
