package io.icelift.dist;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.Running;
import io.icelift.testkit.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.Yaml;

/** Schema as code as teams use it: the example's pipeline, {@code serve}, and the commands. */
class SchemaIT {
  private static final String CUSTOMERS = "tables/ods/customers.yaml";
  private static final String VERIFIED = "    - {name: verified,";
  private static final String TIER =
      "    - {name: tier, type: string, nullable: false, default: basic}\n";

  private final Map<String, String> variables =
      new HashMap<>(
          Map.of(
              "ICELIFT_VIEWER_TOKEN",
              "viewer-token",
              "ICELIFT_EDITOR_TOKEN",
              "editor-token",
              "GIT_CONFIG_GLOBAL",
              "/dev/null",
              "no_proxy",
              "127.0.0.1"));

  @TempDir Path directory;
  private Path repository;

  @BeforeEach
  void copyExample() throws Exception {
    repository = directory.resolve("repository");
    Command.of(directory, "cp")
        .with("-R", Artifacts.example("schema-repo"), repository)
        .run()
        .assertStatus(0);
  }

  @Test
  void theExamplePipelineValidatesAndApplies() throws Exception {
    try (Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      deployment.addSetting(
          "server: {port: 0, tokens: [{name: review, role: viewer, token: viewer-token}, {name: ci, role: editor, token: editor-token}]}");
      String base;
      try (Running server = deployment.icelift("serve", "--json").start()) {
        variables.put("ICELIFT_URL", server.awaitJson().required("url").asText());
        git("init", "--quiet");
        base = commit();
        assertThat(job("apply", "0".repeat(40)).assertStatus(0).stdout())
            .contains("Applied 2 changes to 2 tables.");
        assertThat(
                deployment
                    .database()
                    .query("SELECT DISTINCT applied_by, note FROM t_etl_v2_schema_apply"))
            .containsExactly("ci|" + git("log", "-1", "--format=%h") + " by Test Author");

        Files.writeString(repository.resolve("notes.txt"), "not a table");
        String untouched = commit();
        assertThat(job("validate", base).assertStatus(0).stdout()).contains("no table file");

        edit(CUSTOMERS, "name: verified", "name: verifeid");
        commit();
        assertThat(job("validate", untouched).assertStatus(1).stdout())
            .contains("\"status\":\"ERROR\"", "Is verifeid a typo");
        git("reset", "--hard", untouched);

        // At once: one file edited and renamed, one deleted, and two new as Windows saves them.
        edit(CUSTOMERS, VERIFIED, TIER + VERIFIED);
        git("mv", CUSTOMERS, "tables/客户 'list'.yml");
        git("rm", "tables/ods/orders.yaml");
        String table = "\uFEFFtable_name: dw.%s\r\nschema: {columns: [{name: id, type: int}]}";
        Files.writeString(repository.resolve("tables/a.YAML"), table.formatted("a"));
        Files.writeString(repository.resolve("tables/b.yaml"), table.formatted("b"), UTF_16LE);
        commit();
        assertThat(job("validate", untouched).assertStatus(0).stdout())
            .contains("3 changes to 3 tables", "tables/ods/orders.yaml was deleted");
        assertThat(lake.has("dw.a")).isFalse();
        job("apply", untouched).assertStatus(0);
        assertThat(List.of("dw.a", "dw.b", "ods.orders")).allMatch(lake::has);
        assertThat(lake.table("ods.customers").schema().findField("tier").isRequired()).isTrue();

        variables.put("ICELIFT_EDITOR_TOKEN", "viewer-token");
        assertThat(job("apply", untouched).assertStatus(1).stdout())
            .contains("has the role viewer");
        server.terminate().assertStatus(0);
      }
      assertThat(job("validate", base).assertStatus(1).stderr()).contains("did not answer OK");
      job("apply", base).assertStatus(1);
    }
  }

  @Test
  void launchedRunsBackfillDefaults() throws Exception {
    try (Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      Path tables = repository.resolve("tables");
      deployment.icelift("schema", "apply", tables).run().assertStatus(0);

      deployment
          .icelift(
              "sql",
              "INSERT INTO iceberg.ods.customers VALUES (1, TIMESTAMP '2024-01-01 09:00:00', true), (2, TIMESTAMP '2024-01-02 09:00:00', false)")
          .run()
          .assertStatus(0);

      edit(CUSTOMERS, VERIFIED, TIER + VERIFIED);
      assertThat(deployment.icelift("schema", "apply", tables).run().assertStatus(0).stdout())
          .contains("Rewrite 2 rows in 2 files");
      assertThat(lake.rows("ods.customers")).hasSize(2).allMatch(row -> row.contains("basic"));

      // Now from the server, through spark-submit, with the work on an executor.
      deployment.addSetting(
          "spark: {home: \"%s\", master: \"local-cluster[1,1,1024]\", conf: {spark.ui.enabled: false}}"
              .formatted(Installed.sparkHome()));
      edit(
          CUSTOMERS, VERIFIED, TIER.replace("tier", "region").replace("basic", "north") + VERIFIED);
      Command serve =
          deployment.icelift("serve", "--port", 0, "--json", "--config", deployment.settingsFile());
      Map<String, String> forSpark = deployment.sparkSubmit("unused").environment();
      try (Running server = new Command(directory, serve.words(), forSpark).start()) {
        JsonNode listening = server.awaitJson();
        variables.put("ICELIFT_URL", listening.required("url").asText());
        variables.put("ICELIFT_EDITOR_TOKEN", listening.required("token").asText());
        git("init", "--quiet");
        job("apply", commit()).assertStatus(0);
      }
      assertThat(lake.rows("ods.customers"))
          .hasSize(2)
          .allMatch(row -> row.contains("basic") && row.contains("north"));

      Path export = directory.resolve("export.yaml");
      Files.writeString(
          export,
          deployment.icelift("schema", "export", "ods.customers").run().assertStatus(0).stdout());
      assertThat(deployment.icelift("schema", "validate", export).run().assertStatus(0).stdout())
          .isEqualTo("OK: No changes to 1 table.\n");
    }
  }

  /** Runs the script of a job in .gitlab-ci.yml, as a runner would. */
  private Outcome job(String name, String base) throws Exception {
    Object pipeline = new Yaml().load(Files.readString(repository.resolve(".gitlab-ci.yml")));
    StringBuilder script = new StringBuilder();
    new ObjectMapper()
        .<JsonNode>valueToTree(pipeline)
        .required(name)
        .required("script")
        .forEach(line -> script.append(line.asText()).append('\n'));
    return new Command(repository, List.of("sh", "-ec", script.toString()), variables)
        .withVariable(
            name.equals("apply") ? "CI_COMMIT_BEFORE_SHA" : "CI_MERGE_REQUEST_DIFF_BASE_SHA", base)
        .run();
  }

  private void edit(String file, String from, String to) throws IOException {
    Path path = repository.resolve(file);
    Files.writeString(path, Files.readString(path).replace(from, to));
  }

  private String commit() throws Exception {
    git("add", "--all");
    git(
        "-c",
        "user.name=Test Author",
        "-c",
        "user.email=test@example.com",
        "commit",
        "--message=Change");
    return git("rev-parse", "HEAD");
  }

  private String git(Object... arguments) throws Exception {
    return new Command(repository, List.of("git"), variables)
        .with(arguments)
        .run()
        .assertStatus(0)
        .stdout()
        .strip();
  }
}
