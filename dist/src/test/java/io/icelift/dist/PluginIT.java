package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PluginIT {
  @Test
  void processorInItsOwnJarRunsByClassName(@TempDir Path directory) throws Exception {
    Path jar = compileProcessor(directory);
    try (Deployment deployment = Deployment.create(directory);
        Lake lake = deployment.lake()) {
      deployment.addDatasource("shop", deployment.database());
      deployment.addMainTask("custom", "shop");
      deployment
          .database()
          .execute(
              "CREATE TABLE numbers (id INT PRIMARY KEY)",
              "INSERT INTO numbers VALUES (1), (2), (3), (4)",
              """
              INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, processor)
              VALUES ('custom', 'even', 'numbers', 'iceberg.ods.even', 'com.example.EvenIds')""");

      deployment
          .sparkSubmit("local[2]", jar)
          .with(Artifacts.appJar(), "custom")
          .run()
          .assertStatus(0);
      assertThat(lake.rows("ods.even")).containsExactly("2", "4");

      deployment.database().execute("INSERT INTO numbers VALUES (5), (6)");
      deployment.addSetting("jars: [\"%s/*.jar\"]".formatted(jar.getParent()));
      Outcome outcome = deployment.icelift("run", "custom", "--json").run().assertStatus(0);
      assertThat(lake.rows("ods.even")).containsExactly("2", "4", "6");
      assertThat(outcome.subTask("even").required("rows_written").asLong()).isEqualTo(3);
      assertThat(outcome.stderr()).contains("EvenIds wrote 3 rows");
    }
  }

  private static Path compileProcessor(Path directory) throws Exception {
    Path classes = directory.resolve("classes");
    Path jar = Files.createDirectory(directory.resolve("plugins")).resolve("even.jar");
    run(
        "javac",
        "-Werror",
        "-cp",
        Artifacts.appJar(),
        "-d",
        classes,
        Artifacts.fixture("EvenIds.java"));
    run("jar", "--create", "--file", jar, "-C", classes, ".");
    return jar;
  }

  private static void run(String tool, Object... arguments) {
    String[] words = Stream.of(arguments).map(Object::toString).toArray(String[]::new);
    assertThat(ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, words))
        .isZero();
  }
}
