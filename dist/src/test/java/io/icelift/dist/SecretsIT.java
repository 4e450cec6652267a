package io.icelift.dist;

import static io.icelift.dist.harness.Deployment.PASSWORD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Outcome;
import io.icelift.testkit.ScratchDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsIT {
  @Test
  void passwordsShowNowhereAfterAGoodAndAFailingRun(@TempDir Path directory) throws Exception {
    try (Deployment deployment = Deployment.create(directory)) {
      ScratchDatabase database = deployment.database();
      configure(deployment);
      Path events = Files.createDirectory(directory.resolve("events"));
      Command submit =
          deployment
              .sparkSubmit("local[2]")
              .with("--conf", "spark.eventLog.enabled=true")
              .with("--conf", "spark.eventLog.compress=false")
              .with("--conf", "spark.eventLog.dir=" + events)
              .with(Artifacts.appJar(), "--verbose");

      Outcome good = submit.with("good").run().assertStatus(0);
      Outcome failing = submit.with("failing").run().assertStatus(1);

      assertThat(failing.stdout()).contains("Access denied").containsPattern("healthy .*succeeded");
      for (Outcome outcome : List.of(good, failing)) {
        assertThat(outcome.stderr()).contains("SparkContext").doesNotContain(PASSWORD);
        assertThat(outcome.stdout()).doesNotContain(PASSWORD);
      }
      assertThat(contents(events)).contains("SparkListenerJobStart").doesNotContain(PASSWORD);
      assertThat(contents(deployment.warehouse())).isNotEmpty().doesNotContain(PASSWORD);
      assertThat(database.query("SHOW TABLES"))
          .filteredOn(table -> !table.equals("t_etl_v2_datasource"))
          .flatMap(table -> database.query("SELECT * FROM " + table))
          .anyMatch(row -> row.contains("Access denied"))
          .anyMatch(row -> row.contains("jdbc:mysql"))
          .noneMatch(row -> row.contains(PASSWORD));
    }
  }

  private static void configure(Deployment deployment) {
    String url = deployment.database().url();
    String user = deployment.user();
    deployment.addDatasource("by_column", url, user, PASSWORD);
    deployment.addDatasource("by_url", url + "?user=" + user + "&password=" + PASSWORD, "", "");
    deployment.addDatasource("denied", url, user, PASSWORD + "-old");
    deployment.addDatasource(
        "no_driver", "jdbc:nothing://127.0.0.1/db?password=" + PASSWORD, "", "");
    deployment.addMainTask("good", "by_column");
    deployment.addMainTask("failing", "by_url");
    deployment
        .database()
        .execute(
            "CREATE TABLE items (id INT PRIMARY KEY, due DATE)",
            "SET sql_mode = ''",
            "INSERT INTO items VALUES (1, '2024-01-01'), (2, '0000-00-00')",
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_db, source_table, target_table, custom_sql)
            VALUES
              ('good', 'copy', NULL, 'items', 'iceberg.ods.a', 'id = 1'),
              ('good', 'query', NULL, NULL, 'iceberg.ods.b', 'SELECT id FROM by_url.items'),
              ('failing', 'denied', 'denied', 'items', 'iceberg.ods.c', NULL),
              ('failing', 'no_driver', 'no_driver', 'items', 'iceberg.ods.d', NULL),
              ('failing', 'bad_value', NULL, 'items', 'iceberg.ods.e', NULL),
              ('failing', 'healthy', NULL, 'items', 'iceberg.ods.f', 'id = 1')""");
  }

  private static String contents(Path directory) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        text.append(Files.readString(file, ISO_8859_1));
      }
    }
    return text.toString();
  }
}
