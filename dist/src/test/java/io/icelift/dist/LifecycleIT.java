package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table from its DDL to its aging, which executors in other processes do. */
class LifecycleIT {
  @Test
  void aTableIsCreatedFilledPreviewedAndAged(@TempDir Path directory) throws Exception {
    try (Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      // The tiny split size makes it a large table.
      deployment
          .database()
          .execute(
              "INSERT INTO t_etl_v2_main (main_code) VALUES ('fill'), ('age')",
              """
          INSERT INTO t_etl_v2_sub (main_code, sub_code, processor, target_table, custom_sql, options) VALUES
            ('fill', 'a', 'CreateTable', NULL,
             'CREATE TABLE iceberg.ods.t (id INT, born DATE) PARTITIONED BY (bucket(2, id)) TBLPROPERTIES (`read.split.target-size` = 4096)', NULL),
            ('fill', 'b', NULL, NULL,
             'INSERT INTO iceberg.ods.t SELECT id, date_sub(current_date(), 20 * int(id)) FROM range(20)', NULL),
            ('age', 'written', 'Aging', NULL, 'DELETE FROM iceberg.ods.t WHERE id % 10 = 1', NULL),
            ('age', 'zone', NULL, 'iceberg.ods.*', NULL, '{time_field: born, retain: 190d, retain_snapshots: 0s}'),
            ('age', 'other', NULL, 'iceberg.dwd.copy', 'SELECT 1 AS id', NULL)""");
      deployment.icelift("run", "fill").run().assertStatus(0);
      Path orphan =
          Files.writeString(deployment.warehouse().resolve("ods/t/data/orphan.parquet"), "x");
      Files.setLastModifiedTime(orphan, FileTime.from(Instant.now().minus(Duration.ofDays(4))));

      Outcome preview = deployment.icelift("run", "age", "--dry-run").run().assertStatus(0);
      assertThat(preview.stdout())
          .containsPattern("iceberg.ods.t +would delete rows +10\\b")
          .contains(orphan.toString(), "A dry run: nothing was changed.");
      assertThat(lake.rows("ods.t")).hasSize(20);
      assertThat(lake.has("dwd.copy")).isFalse();

      JsonNode aged =
          deployment
              .sparkSubmit("local-cluster[1,2,1024]")
              .with(Artifacts.appJar(), "age", "--json")
              .run()
              .assertStatus(0)
              .subTask("zone");
      assertThat(aged.required("rows_deleted").asLong()).isEqualTo(9);
      assertThat(aged.required("maintenance").findValuesAsText("action"))
          .containsExactly("delete_rows", "compact", "expire_snapshots", "remove_orphan_files");
      assertThat(lake.rows("ods.t")).hasSize(9);
      assertThat(lake.table("ods.t").snapshots()).hasSize(1);
      assertThat(orphan).doesNotExist();
      assertThat(
              deployment
                  .database()
                  .query("SELECT files_deleted FROM t_etl_v2_sub_run WHERE bytes_deleted > 0"))
          .containsExactly(aged.required("files_deleted").asText());
    }
  }
}
