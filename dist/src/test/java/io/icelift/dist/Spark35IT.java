package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.RowText;
import io.icelift.testkit.Installed;
import io.icelift.testkit.ScratchDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar of {@code -Pspark-3.5} under a real spark-submit 3.5. The other suites use 4.1. */
class Spark35IT {
  @Test
  void copiesUpsertsJoinsCreatesAndAges(@TempDir Path directory) throws Exception {
    Path jar = Artifacts.appJarForSpark35();
    Path spark = Installed.spark35Home();
    try (Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      ScratchDatabase shop = deployment.database();
      configure(deployment);
      Command local = deployment.sparkSubmit(spark, "2.12", "local[2]");
      assertThat(local.with(Artifacts.appJar(), "night").run().assertStatus(2).stderr())
          .contains(
              "is for Spark 4.1 (Scala 2.13), but it was started by Spark 3.5 (Scala 2.12)",
              "-Pspark-3.5");

      Command newer = deployment.sparkSubmit(Installed.sparkHome(), "2.13", "local[2]");
      assertThat(newer.with(jar, "night").run().assertStatus(2).stderr())
          .contains(
              "is for Spark 3.5 (Scala 2.12), but it was started by Spark 4.1", "default build");

      local.with(jar, "night").run().assertStatus(0);
      assertThat(lake.rows("dwd.totals")).containsExactly("'上海'|3.75", "'柏林'|4.00");

      shop.execute(
          "UPDATE orders SET amount = 10, changed = NOW() WHERE id = 1",
          "INSERT INTO orders VALUES (4, 2, 0.5, NOW())");
      // With an executor in a process of its own, so that all that it needs is serialized.
      Outcome second =
          deployment
              .sparkSubmit(spark, "2.12", "local-cluster[1,2,1024]")
              .with(jar, "night", "--json")
              .run()
              .assertStatus(0);

      assertThat(second.subTask("orders").required("write_mode").asText()).isEqualTo("upsert");
      assertThat(second.subTask("orders").required("rows_written").asLong()).isEqualTo(2);
      assertThat(lake.rows("ods.orders")).isEqualTo(RowText.of(shop, "orders"));
      assertThat(lake.rows("ods.shops")).isEqualTo(RowText.of(shop, "shops"));
      assertThat(lake.rows("dwd.totals")).containsExactly("'上海'|12.50", "'柏林'|4.50");
      assertThat(second.subTask("age").required("rows_deleted").asLong()).isEqualTo(7);
      assertThat(lake.rows("ods.visits")).hasSize(6);
      assertThat(lake.table("ods.visits").snapshots()).hasSize(1);
    }
  }

  private static void configure(Deployment deployment) {
    deployment.addDatasource("shop", deployment.database());
    deployment.addMainTask("night", "shop");
    deployment
        .database()
        .execute(
            "CREATE TABLE shops (id INT PRIMARY KEY, city VARCHAR(9))",
            "CREATE TABLE orders (id INT PRIMARY KEY, shop INT, amount DECIMAL(9,2), changed DATETIME)",
            "INSERT INTO shops VALUES (1, '上海'), (2, '柏林')",
            """
            INSERT INTO orders VALUES
              (1, 1, 1.25, '2024-01-01'), (2, 1, 2.5, '2024-01-02'), (3, 2, 4, '2024-01-03')""",
            """
            INSERT INTO t_etl_v2_sub
              (main_code, sub_code, processor, source_table, target_table, incr_field, custom_sql, options, sort_order)
            VALUES
              ('night', 'shops', NULL, 'shops', 'iceberg.ods.shops', NULL, NULL, '{replace_where: id > 0}', 1),
              ('night', 'orders', NULL, 'orders', 'iceberg.ods.orders', 'changed', NULL, NULL, 2),
              ('night', 'totals', NULL, NULL, 'iceberg.dwd.totals', NULL,
               'SELECT city, sum(amount) AS total FROM iceberg.ods.orders o JOIN shop.shops s ON s.id = o.shop WHERE s.id < 9 GROUP BY city', NULL, 3),
              ('night', 'ddl', 'CreateTable', NULL, NULL, NULL,
               'CREATE TABLE IF NOT EXISTS iceberg.ods.visits (id INT, day DATE) PARTITIONED BY (bucket(2, id))', NULL, 4),
              ('night', 'visits', NULL, NULL, NULL, NULL,
               'INSERT INTO iceberg.ods.visits SELECT id, date_sub(current_date(), 20 * int(id)) FROM range(10)', NULL, 5),
              ('night', 'age', 'Aging', NULL, 'iceberg.ods.visits', NULL, NULL,
               '{time_field: day, retain: 50d, retain_snapshots: 0s}', 6)""");
  }
}
