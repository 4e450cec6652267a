package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.RowText;
import io.icelift.testkit.Installed;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job: config rows in MySQL, a real spark-submit, and tables that equal their sources. */
class LoadIT {
  private static final List<String> WITH_DELETES = List.of("ods.orders", "ods.products");

  @Test
  void lakeEqualsSourcesAfterEachRunAndForEveryReader(@TempDir Path directory) throws Exception {
    try (ScratchDatabase mysql = Server.MYSQL.newDatabase();
        ScratchDatabase postgresql = Server.POSTGRESQL.newDatabase();
        Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      fillMySql(mysql);
      fillPostgreSql(postgresql);
      configure(deployment, mysql, postgresql);

      Outcome first =
          deployment
              .sparkSubmit("local[2]")
              .withVariable("TZ", "America/St_Johns")
              .with(Artifacts.appJar(), "nightly")
              .run()
              .assertStatus(0);
      assertThat(first.stdout()).containsPattern("orders .*succeeded .*3,000");
      assertThat(first.stderr()).doesNotContain(" INFO ", "log4j", "\tat ", "\033");
      assertLakeEqualsSources(lake, mysql, postgresql);

      change(mysql, postgresql);
      Outcome second =
          deployment
              .sparkSubmit("local-cluster[2,1,1024]")
              .withVariable("TZ", "Pacific/Auckland")
              // So small that the larger merges are joins, and the smaller ones single tasks.
              .with("--conf", "spark.icelift.merge.partSize=8k")
              .with(Artifacts.appJar(), "nightly", "--json")
              .run()
              .assertStatus(0);
      assertThat(second.json().required("run_id").asText()).isNotBlank();
      assertThat(second.json().required("config_version").asLong()).isPositive();
      assertThat(second.subTask("orders").required("rows_read").asLong()).isLessThan(100);
      assertThat(second.subTask("orders").required("rows_written").asLong()).isEqualTo(31);
      assertThat(second.subTask("products").required("rows_deleted").asLong()).isEqualTo(20);
      assertThat(second.subTask("clicks").required("rows_written").asLong()).isEqualTo(2);
      assertLakeEqualsSources(lake, mysql, postgresql);

      assertOtherReadersAgree(deployment, lake, directory);
    }
  }

  private static void fillMySql(ScratchDatabase mysql) {
    mysql.execute(
        """
        CREATE TABLE orders (
          id BIGINT PRIMARY KEY, product_id INT NOT NULL, amount DECIMAL(38, 10), note VARCHAR(50),
          receipt VARBINARY(16), due DATE, placed_at DATETIME(6), updated_at TIMESTAMP(6) NOT NULL
        ) CHARSET utf8mb4""",
        "SET cte_max_recursion_depth = 3000",
        """
        INSERT INTO orders
        WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
        SELECT i, 1 + i % 1000, 123456789012345678901234.0123456789 * i,
          ELT(i % 5, '订单 🧊', '', ' padded ', 'two\\nlines'), UNHEX(MD5(i)),
          DATE '1999-12-01' + INTERVAL i DAY,
          TIMESTAMP '2021-03-14 00:00:00.000001' + INTERVAL i MINUTE,
          TIMESTAMP '2024-01-01 00:00:00.999999' + INTERVAL i HOUR
        FROM n""",
        "CREATE TABLE clicks (page VARCHAR(20), clicked_at DATETIME NOT NULL)",
        "INSERT INTO clicks VALUES ('home', '2024-01-01'), ('cart', '2024-02-01')");
  }

  private static void fillPostgreSql(ScratchDatabase postgresql) {
    postgresql.execute(
        """
        CREATE TABLE products (
          id int PRIMARY KEY, name text, price numeric(12, 2), listed boolean, photo bytea,
          launched date, counted_at timestamp, updated_at timestamptz NOT NULL)""",
        """
        INSERT INTO products
        SELECT i, 'Größe ' || NULLIF(i % 7, 0), i * -1.05, i % 3 = 0, decode(md5(i::text), 'hex'),
          date '1969-01-01' + i, timestamp '2021-09-26 00:00:00.5' + i * interval '1 minute',
          timestamptz '2024-01-01 00:00:00.000001Z' + i * interval '1 hour'
        FROM generate_series(1, 1000) i""");
  }

  private static void configure(
      Deployment deployment, ScratchDatabase mysql, ScratchDatabase postgresql) {
    deployment.addDatasource("shop", mysql);
    deployment.addDatasource("stock", postgresql);
    deployment.addMainTask("nightly", "shop");
    deployment
        .database()
        .execute(
            """
            INSERT INTO t_etl_v2_sub
              (main_code, sub_code, source_db, source_table, target_table, incr_field, custom_sql)
            VALUES
              ('nightly', 'orders', NULL, 'orders', 'iceberg.ods.orders', 'updated_at', NULL),
              ('nightly', 'clicks', NULL, 'clicks', 'iceberg.ods.clicks', 'clicked_at', NULL),
              ('nightly', 'products', 'stock', 'products', 'iceberg.ods.products', 'updated_at', NULL),
              ('nightly', 'joined', NULL, NULL, 'iceberg.dwd.joined', NULL,
               'SELECT o.* FROM shop.orders o JOIN iceberg.ods.products p ON p.id = o.product_id')""",
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, incr_field, partition_by, options)
            VALUES
              ('nightly', 'synced', 'orders', 'iceberg.ods.synced', 'updated_at', 'bucket(3, id)',
               '{sync_deletes: true, replace_where: id > 0}'),
              ('nightly', 'scoped', 'orders', 'iceberg.ods.scoped', NULL, NULL, 'replace_where: id > 0')""");
  }

  private static void change(ScratchDatabase mysql, ScratchDatabase postgresql) {
    mysql.execute(
        "UPDATE orders SET note = NULL, amount = -amount, updated_at = NOW(6) WHERE id % 100 = 0",
        "INSERT INTO orders (id, product_id, updated_at) VALUES (9223372036854775807, 1001, NOW(6))",
        "INSERT INTO clicks VALUES ('cart', '2024-02-01'), (NULL, '2024-03-01')");
    postgresql.execute(
        "UPDATE products SET price = 0, updated_at = now() WHERE id % 50 = 0",
        "INSERT INTO products (id, updated_at) VALUES (1001, now())");
  }

  private static void assertLakeEqualsSources(
      Lake lake, ScratchDatabase mysql, ScratchDatabase postgresql) throws Exception {
    assertThat(lake.rows("ods.orders")).isEqualTo(RowText.of(mysql, "orders"));
    assertThat(lake.rows("ods.clicks")).isEqualTo(RowText.of(mysql, "clicks"));
    assertThat(lake.rows("ods.products")).isEqualTo(RowText.of(postgresql, "products"));
    for (String copy : List.of("dwd.joined", "ods.synced", "ods.scoped")) {
      assertThat(lake.rows(copy)).as(copy).isEqualTo(RowText.of(mysql, "orders"));
    }
  }

  private static void assertOtherReadersAgree(Deployment deployment, Lake lake, Path directory)
      throws Exception {
    Command read =
        deployment
            .sparkSubmit("local[2]", Artifacts.jarOf("org.apache.iceberg.Table"))
            .withVariable("PYSPARK_PYTHON", Installed.python())
            .withVariable("TZ", "UTC")
            .with("--driver-class-path", Artifacts.mysqlDriver())
            .with("--conf", "spark.sql.warehouse.dir=" + directory.resolve("unused"))
            .with("--conf", "spark.sql.catalog.iceberg=org.apache.iceberg.spark.SparkCatalog");
    for (Map.Entry<String, String> property : deployment.catalogProperties().entrySet()) {
      read = read.with("--conf", "spark.sql.catalog.iceberg." + property);
    }
    read = read.with(Artifacts.fixture("read_lake.py"));
    for (String name : WITH_DELETES) {
      assertThat(lake.table(name).currentSnapshot().summary().get("total-position-deletes"))
          .asInt()
          .isPositive();
      read = read.with(name + "=" + TableUtil.metadataFileLocation(lake.table(name)));
    }

    JsonNode found = read.run().assertStatus(0).json();

    for (String name : WITH_DELETES) {
      for (String reader : List.of("spark", "pyiceberg")) {
        assertThat(
                found.required(name).required(reader).valueStream().map(JsonNode::asText).sorted())
            .as("%s in %s", name, reader)
            .isEqualTo(lake.rows(name));
      }
    }
  }
}
