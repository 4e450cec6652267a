package io.icelift.dist;

import static io.icelift.dist.harness.Deployment.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.Installed;
import io.icelift.testkit.OpenMetadataStandIn;
import io.icelift.testkit.Webhook;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineageIT {
  @ParameterizedTest
  @ValueSource(strings = {"2.13", "2.12"})
  void reportsUnderSparkSubmitBesideThePlatformsOwnListener(String scala, @TempDir Path directory)
      throws Exception {
    try (Deployment deployment = Deployment.create(directory);
        Webhook openLineage = new Webhook();
        OpenMetadataStandIn openMetadata = new OpenMetadataStandIn()) {
      configure(deployment, openLineage, openMetadata);
      Path platformsEvents = directory.resolve("platform.json");
      boolean spark4 = scala.equals("2.13");
      Command submit =
          deployment
              .sparkSubmit(
                  spark4 ? Installed.sparkHome() : Installed.spark35Home(), scala, "local[2]")
              .with(
                  "--driver-class-path",
                  Artifacts.appJar().resolveSibling("openlineage-spark_" + scala + ".jar"))
              .with(
                  "--conf",
                  "spark.extraListeners=io.openlineage.spark.agent.OpenLineageSparkListener")
              .with("--conf", "spark.openlineage.transport.type=file")
              .with("--conf", "spark.openlineage.transport.location=" + platformsEvents)
              .with(spark4 ? Artifacts.appJar() : Artifacts.appJarForSpark35(), "shop", "--json");

      Outcome run = submit.run().assertStatus(0);
      // A busy machine may have left some.
      deployment.icelift("lineage", "--deliver").run().assertStatus(0);

      assertThat(Files.readString(platformsEvents))
          .contains("integration/spark")
          .doesNotContain("urn:icelift");
      assertThat(openLineage.bodies())
          .allMatch(event -> event.contains(run.json().get("run_id").asText()))
          .noneMatch(event -> event.contains(PASSWORD))
          .anyMatch(
              event -> event.contains("AGGREGATION") && event.contains("\"engineId\":\"local-"));
      assertThat(openMetadata.edges()).hasSize(3);
      assertThat(deployment.icelift("lineage", "dw.totals.total").run().assertStatus(0).stdout())
          .containsPattern(
              "1 +iceberg.ods.orders.amount +iceberg.dw.totals.total +shop/totals +aggregation")
          .containsPattern(
              "2 +crm.\\w+.orders.amount +iceberg.ods.orders.amount +shop/orders +identity")
          .containsPattern("1 +iceberg.dw.totals.total +iceberg.dw.best.top +shop/best +identity");
    }
  }

  @Test
  void serveDeliversWhatARunLeftBehind(@TempDir Path directory) throws Exception {
    try (Deployment deployment = Deployment.create(directory);
        Webhook receiver = new Webhook()) {
      String settings = Files.readString(deployment.settingsFile());
      String lineage = "lineage: {openlineage: {transport: {type: http, url: '%s'}}}";
      deployment.addSetting(lineage.formatted(receiver.uri().resolve("/elsewhere")));
      deployment.addDatasource("crm", deployment.database());
      deployment.addMainTask("shop", "crm");
      deployment
          .database()
          .execute(
              "CREATE TABLE orders (id INT PRIMARY KEY)",
              """
              INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table)
              VALUES ('shop', 'orders', 'orders', 'iceberg.ods.orders')""");
      assertThat(deployment.icelift("run", "shop").run().assertStatus(0).stderr())
          .contains("waits in the outbox (4)");

      Files.writeString(deployment.settingsFile(), settings + lineage.formatted(receiver.uri()));
      try (Running server = deployment.icelift("serve", "--port", 0, "--json").start()) {
        server.awaitJson();
        await()
            .atMost(Duration.ofMinutes(2))
            .until(
                () ->
                    deployment
                        .database()
                        .query("SELECT id FROM t_etl_v2_lineage_outbox")
                        .isEmpty());
      }
      assertThat(receiver.bodies()).hasSize(4).last().asString().contains("COMPLETE");
    }
  }

  private static void configure(
      Deployment deployment, Webhook openLineage, OpenMetadataStandIn openMetadata)
      throws Exception {
    deployment.addSetting(
        """
        lineage:
          openlineage: {transport: {type: http, url: "%s"}}
          openmetadata: {url: "%s", token: %s}"""
            .formatted(openLineage.uri(), openMetadata.url(), OpenMetadataStandIn.TOKEN));
    openMetadata.ingest("crm.default." + deployment.database().name() + ".orders", "id", "amount");
    openMetadata.ingest("iceberg.default.ods.orders", "id", "amount");
    openMetadata.ingest("iceberg.default.dw.totals", "id", "total");
    openMetadata.ingest("iceberg.default.dw.best", "id", "top");
    deployment.addDatasource(
        "crm", deployment.database().url() + "?password=" + PASSWORD, deployment.user(), "");
    deployment.addMainTask("shop", "crm");
    deployment
        .database()
        .execute(
            "CREATE TABLE orders (id INT PRIMARY KEY, amount INT)",
            "INSERT INTO orders VALUES (1, 5)",
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, custom_sql) VALUES
              ('shop', 'orders', 'orders', 'iceberg.ods.orders', NULL),
              ('shop', 'totals', NULL, 'iceberg.dw.totals',
                'WITH o AS (SELECT * FROM iceberg.ods.orders) SELECT id, sum(amount) AS total FROM o GROUP BY id'),
              ('shop', 'best', NULL, NULL, 'CREATE TABLE iceberg.dw.best (id INT, top BIGINT);
                MERGE INTO iceberg.dw.best b USING iceberg.dw.totals t ON b.id = t.id
                WHEN MATCHED THEN UPDATE SET top = t.total WHEN NOT MATCHED THEN INSERT (id, top) VALUES (t.id, t.total)')""");
  }
}
