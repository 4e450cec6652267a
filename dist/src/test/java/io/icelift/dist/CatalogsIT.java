package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.config.TableName;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.JavaOptions;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.RowText;
import io.icelift.dist.harness.Running;
import io.icelift.lake.Catalogs;
import io.icelift.lake.TableEdit;
import io.icelift.testkit.Installed;
import io.icelift.testkit.Kdc;
import io.icelift.testkit.ScratchDatabase;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The archive's {@code bin/icelift} on a real catalog of each kind, at a site with Kerberos and no
 * scheduler. The catalog {@code secured} is the metastore's port that demands a ticket.
 */
@Timeout(600)
class CatalogsIT {
  private static final String HIVE = "hive/localhost@" + Kdc.REALM;
  private static final List<String> CATALOGS =
      List.of("iceberg", "files", "rest", "hive", "secured");

  @TempDir Path directory;

  @Test
  void eachKindIsLoadedChangedAndAgedByHandAndOnSchedule() throws Exception {
    String sparkJars = Installed.sparkHome() + "/jars/*";
    Path hadoop = securedHadoop();
    try (Kdc kdc = new Kdc(directory.resolve("kdc"), Duration.ofHours(1));
        Running metastore =
            java(hadoop + ":" + sparkJars)
                .with(kdc.javaOption(), Artifacts.fixture("Metastore.java"), place("hive"))
                .with(HIVE, kdc.newKeytab("hive/localhost"))
                .start();
        Running rest =
            java(Artifacts.restCatalogClassPath() + ":" + sparkJars)
                .with(Artifacts.fixture("RestCatalog.java"), place("rest"))
                .start();
        Deployment deployment = Deployment.create(directory)) {
      Path launcher = Artifacts.installation().resolve("bin/icelift");
      Map<String, Map<String, String>> catalogs =
          addCatalogs(deployment, metastore.awaitJson(), rest.awaitJson());
      deployment.addSetting(
          "kerberos: {principal: etl@%s, keytab: '%s'}".formatted(Kdc.REALM, kdc.newKeytab("etl")));
      Command icelift =
          Command.of(directory, launcher)
              .withVariable("ICELIFT_CONFIG", deployment.settingsFile())
              .withVariable("HADOOP_CONF_DIR", hadoop)
              .withVariable("ICELIFT_JAVA_OPTS", JavaOptions.of(launcher) + " " + kdc.javaOption());
      ScratchDatabase shop = deployment.database();
      addTasks(deployment);

      icelift.with("run", "night").run().assertStatus(0);
      shop.execute(
          "ALTER TABLE orders ADD note VARCHAR(9)",
          "UPDATE orders SET note = 'paid', changed = NOW() WHERE id = 1",
          "INSERT INTO orders VALUES (3, NOW(), 'new')");
      try (Running server = icelift.with("serve", "--schedule", "--port", 0, "--json").start()) {
        JsonNode listening = server.awaitJson();
        shop.execute("UPDATE t_etl_v2_main SET schedule_cron = '" + soon() + "'");
        assertThat(
                validate(
                    listening,
                    "{table_name: secured.ods_secured.notes, schema: {columns: [{name: n, type: long}, {name: more, type: int}]}}"))
            .contains("more")
            .doesNotContain("create");
        server.awaitError("night succeeded", "night failed");
        assertThat(server.terminate().assertStatus(0).stderr()).contains("night succeeded");
      }

      try (Lake hive = new Lake(catalogs.get("secured"))) {
        TableName homeless = new TableName("hive", List.of("homeless"), "t");
        assertThatThrownBy(() -> Catalogs.createNamespace(hive.catalog(), homeless))
            .hasMessageContaining("catalog hive has no warehouse");
      }
      for (String name : CATALOGS) {
        try (Lake lake = new Lake(catalogs.get(name))) {
          String ods = "ods_" + name;
          assertThat(lake.rows(ods + ".orders")).as(name).isEqualTo(RowText.of(shop, "orders"));
          assertThat(lake.table(ods + ".orders").snapshots()).as(name).hasSize(1);
          assertThat(lake.rows(ods + ".notes")).as(name).containsExactly("3");
          assertThatAnEditOfAnOlderVersionLoses(lake, ods);
        }
      }
    }
  }

  /** A REST catalog would take it: it checks only what a commit itself changes. */
  private static void assertThatAnEditOfAnOlderVersionLoses(Lake lake, String namespace) {
    TableEdit stale =
        TableEdit.of(lake.catalog(), new TableName("any", List.of(namespace), "orders"))
            .orElseThrow();
    stale.transaction().updateProperties().set("by", "the slower").commit();
    lake.table(namespace + ".orders").updateProperties().set("by", "the quicker").commit();
    assertThat(stale.commit()).as(namespace).isFalse();
    assertThat(lake.table(namespace + ".orders").properties()).containsEntry("by", "the quicker");
  }

  /** Gives the properties with which this test, which has no ticket, reads each catalog. */
  private Map<String, Map<String, String>> addCatalogs(
      Deployment deployment, JsonNode metastore, JsonNode rest) throws IOException {
    Map<String, String> hive =
        Map.of("type", "hive", "uri", "thrift://localhost:" + metastore.required("open"));
    Map<String, Map<String, String>> catalogs = new HashMap<>();
    catalogs.put("files", Map.of("type", "hadoop", "warehouse", place("files")));
    catalogs.put(
        "rest", Map.of("type", "rest", "uri", "http://127.0.0.1:" + rest.required("port")));
    catalogs.put(
        "hive", Map.of("type", "hive", "uri", hive.get("uri"), "warehouse", place("hive")));
    catalogs.put(
        "secured",
        Map.of(
            "type",
            "hive",
            "uri",
            "thrift://localhost:" + metastore.required("secured"),
            "warehouse",
            place("hive"),
            "hadoop.hive.metastore.sasl.enabled",
            "true",
            "hadoop.hive.metastore.kerberos.principal",
            HIVE));
    for (var catalog : catalogs.entrySet()) {
      deployment.addSetting(
          "  "
              + catalog.getKey()
              + ": "
              + new ObjectMapper().writeValueAsString(catalog.getValue()));
    }
    catalogs.put("secured", hive);
    catalogs.put("iceberg", deployment.catalogProperties());
    return catalogs;
  }

  private static void addTasks(Deployment deployment) {
    deployment.addDatasource("shop", deployment.database());
    deployment.addMainTask("night", "shop");
    deployment
        .database()
        .execute(
            "CREATE TABLE orders (id INT PRIMARY KEY, changed DATETIME)",
            "INSERT INTO orders VALUES (1, '2024-01-01'), (2, '2024-01-02')");
    for (String catalog : CATALOGS) {
      deployment
          .database()
          .execute(
              """
              INSERT INTO t_etl_v2_sub
                (main_code, sub_code, processor, source_table, target_table, incr_field, custom_sql, options, sort_order)
              VALUES
                ('night', '@_orders', NULL, 'orders', '@.ods_@.orders', 'changed', NULL, NULL, 1),
                ('night', '@_ddl', 'CreateTable', NULL, NULL, NULL,
                 'CREATE TABLE IF NOT EXISTS @.ods_@.notes (n BIGINT)', NULL, 2),
                ('night', '@_query', NULL, NULL, '@.ods_@.notes', NULL,
                 'SELECT count(*) AS n FROM @.ods_@.orders', NULL, 3),
                ('night', '@_age', 'Aging', NULL, '@.ods_@.orders', NULL, NULL, '{retain_snapshots: 0s}', 4)"""
                  .replace("@", catalog));
    }
  }

  /** A schedule that fires once, after the server has had time to see it. */
  private static String soon() {
    return DateTimeFormatter.ofPattern("s m H d M ? yyyy", Locale.ROOT)
        .format(ZonedDateTime.now(ZoneId.of("Asia/Shanghai")).plusSeconds(15));
  }

  private static String validate(JsonNode server, String yaml) throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server.required("url").asText() + "/v1/schema/validate"))
            .POST(HttpRequest.BodyPublishers.ofString(yaml))
            .header("Authorization", "Bearer " + server.required("token").asText())
            .build();
    return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()).body();
  }

  private Path securedHadoop() throws IOException {
    Path conf = Files.createDirectory(directory.resolve("hadoop"));
    Files.writeString(
        conf.resolve("core-site.xml"),
        """
        <configuration>
          <property><name>hadoop.security.authentication</name><value>kerberos</value></property>
        </configuration>""");
    return conf;
  }

  private String place(String name) {
    return "file:" + directory.resolve(name);
  }

  private Command java(String classPath) {
    return Command.of(directory, Path.of(System.getProperty("java.home"), "bin", "java"))
        .with((Object[]) JavaOptions.QUICK.split(" "))
        .with("--add-opens=java.base/java.net=ALL-UNNAMED")
        .with("-cp", classPath);
  }
}
