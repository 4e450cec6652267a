package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Masks, shards, a row limit and a range of dates, with executors in processes of their own. */
class MaskedShardsIT {
  private static final String KEY = "marker-mask-key-0123";

  @Test
  void aRangeOfSnapshotsOfMaskedShards(@TempDir Path directory) throws Exception {
    try (ScratchDatabase shop = Server.MYSQL.newDatabase();
        Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      for (int shard = 0; shard < 4; shard++) {
        shop.execute(
            "CREATE TABLE user_%d (id INT PRIMARY KEY, phone TEXT, mail TEXT)".formatted(shard),
            "INSERT INTO user_%d VALUES (%1$d, '13812345678', 'ann@x.org')".formatted(shard));
      }
      deployment.addDatasource("shop", shop);
      deployment.addMainTask("daily", "shop");
      deployment
          .database()
          .execute(
              "UPDATE t_etl_v2_datasource SET options = 'max_rows_per_second: 4'",
              "UPDATE t_etl_v2_main SET options = '{mask: {phone: phone}, mask_key: \"${env:MASK_KEY}\"}'",
              """
          INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, write_mode, processor, custom_sql, options)
          VALUES
            ('daily', 'users', 'user_[0-3]', 'iceberg.ods.users', 'snapshot', 'Desensitize', NULL, 'mask: {mail: hash}'),
            ('daily', 'phones', 'user_[0-3]', 'iceberg.ods.phones', NULL, NULL,
             'SELECT phone, count(*) AS n, ${biz_date} AS day FROM ${source} GROUP BY phone', NULL)""");

      Outcome range =
          deployment
              .sparkSubmit("local-cluster[2,1,1024]")
              .withVariable("MASK_KEY", KEY)
              .with(
                  "--conf",
                  "spark.io.encryption.enabled=true",
                  "--conf",
                  "spark.sql.shuffle.partitions=2")
              .with(
                  Artifacts.appJar(),
                  "daily",
                  "--biz-date",
                  "2024-02-29..2024-03-01",
                  "--force",
                  "--json")
              .run()
              .assertStatus(0);

      JsonNode runs = range.json().required("runs");
      assertThat(runs)
          .map(run -> run.required("biz_date").asText())
          .containsExactly("2024-02-29", "2024-03-01");
      assertThat(runs.get(1).required("engine_id")).isEqualTo(runs.get(0).required("engine_id"));
      assertThat(runs.get(1).required("sub_tasks"))
          .allMatch(sub -> sub.required("duration_ms").asLong() >= 950);
      assertThat(lake.rows("ods.users"))
          .hasSize(8)
          .allMatch(row -> row.matches(".*138\\*{4}5678.*\\p{XDigit}{64}.*"));
      assertThat(lake.rows("ods.phones"))
          .singleElement()
          .asString()
          .contains("138****5678", "2024-03-01");
      assertThat(range.stdout() + range.stderr()).doesNotContain(KEY);

      Outcome refused =
          deployment
              .icelift("run", "daily", "--sub", "users", "--biz-date", "20240228..20240229")
              .run()
              .assertStatus(1);
      assertThat(refused.stdout())
          .contains("--force", "Go on with --biz-date 2024-02-28..2024-02-29");
    }
  }
}
