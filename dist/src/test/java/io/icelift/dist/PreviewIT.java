package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Deployment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreviewIT {
  @Test
  void planAndTryTakeSavedAndUnsavedRowsAndLeaveNoTrace(@TempDir Path directory) throws Exception {
    try (Deployment deployment = Deployment.create(directory)) {
      deployment.addDatasource(
          "shop", deployment.database().url(), deployment.user(), Deployment.PASSWORD);
      deployment.addMainTask("m", "shop");
      deployment
          .database()
          .execute(
              "CREATE TABLE numbers (id INT PRIMARY KEY)",
              "INSERT INTO numbers VALUES (1), (2), (3), (4)",
              """
              INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, custom_sql)
              VALUES ('m', 'n', 'numbers', 'iceberg.ods.n', 'id > ${least}')""");
      Path unsaved =
          Files.writeString(
              directory.resolve("rows.json"),
              """
              {"main": {"mainCode": "draft", "sourceDb": "shop"}, "datasources": [],
               "subs": [{"mainCode": "draft", "subCode": "n", "sourceTable": "numbers",
                         "targetTable": "iceberg.ods.n", "options": "checks: [{row_count: {min: 5}}]"}]}""");

      assertThat(
              deployment.icelift("plan", "m", "--param", "least=3").run().assertStatus(0).stdout())
          .contains("condition  id > 3", "4 rows in 1 split; the condition keeps 1 and drops 3")
          .endsWith("1 ready, 0 not fully checked, 0 would fail. Nothing was written.\n");
      JsonNode trial =
          deployment
              .sparkSubmit("local[2]")
              .with("--class", "io.icelift.cli.TryCommand", Artifacts.appJar())
              .with("draft", "n", "--rows", unsaved, "--show", "2", "--json")
              .run()
              .assertStatus(1)
              .json();

      assertThat(trial.at("/loads/0/rows/rows")).hasToString("[[1],[2]]");
      assertThat(trial.at("/loads/0/checks/0/verdict").asText()).isEqualTo("failed");
      assertThat(deployment.warehouse()).doesNotExist();
      for (String table : new String[] {"run", "lease", "config_version"}) {
        assertThat(deployment.database().query("SELECT 1 FROM t_etl_v2_" + table)).isEmpty();
      }
    }
  }
}
