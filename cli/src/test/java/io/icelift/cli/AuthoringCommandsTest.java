package io.icelift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.cli.output.Console;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that edit config rows, as they print. The module authoring tests what they do. */
class AuthoringCommandsTest {
  @TempDir Path directory;

  @Test
  void onboardExportEditImportAndRollBack() throws IOException {
    try (ScratchDatabase shop = Server.H2.newDatabase()) {
      shop.execute(
          "CREATE TABLE orders (id INT PRIMARY KEY, updated_at TIMESTAMP NOT NULL)",
          "CREATE USER etl PASSWORD 'marker-pw' ADMIN");
      Path password = Files.writeString(directory.resolve("password"), "marker-pw\n");
      String url = "--url=" + shop.url();

      assertThat(icelift(1, "datasource", "add", "shop", url, "--user=etl"))
          .contains("Cannot connect", "Nothing was saved");
      assertThat(icelift(2, "datasource", "add", "shop", url, "-ptyped"))
          .contains("--password-env")
          .doesNotContain("typed");
      assertThat(icelift(2, "datasource", "add", "shop", url + ";PASSWORD=typed"))
          .contains("--password-env")
          .doesNotContain("typed");
      assertThat(
              icelift(
                  0, "datasource", "add", "shop", url, "--user=etl", "--password-file=" + password))
          .contains("shop: ok. H2", "Saved: 1 row added.");
      assertThat(icelift(0, "datasource", "list")).contains("${file:" + password + "}");
      assertThat(icelift(0, "onboard", "shop", "--main=ods", "--into=iceberg.ods"))
          .containsPattern("orders +iceberg.ods.orders +upsert +id +updated_at +named like")
          .contains(
              "warning: orders: the database does not set updated_at",
              "ods is now at config version 1.");

      String yaml = icelift(0, "config", "export");
      Path file =
          Files.writeString(
              directory.resolve("ods.yaml"),
              yaml.replace(
                  "write_mode:",
                  "custom_sql: |-\n          id > 0\n          AND id < 9\n        write_mode:"));
      assertThat(icelift(0, "config", "import", file.toString(), "--dry-run"))
          .contains("Dry run, nothing was saved: 1 row changed.");
      icelift(0, "config", "import", file.toString());
      Files.writeString(file, Files.readString(file).replace("id < 9", "token=5"));
      icelift(0, "config", "import", file.toString(), "-m", "a typo");
      assertThat(icelift(0, "config", "export", "ods")).isEqualTo(Files.readString(file));
      assertThat(icelift(0, "config", "diff", "ods"))
          .startsWith(
              """
              ods: version 2 -> 3
              ~ sub-task ods/orders
                  custom_sql:
                      id > 0
                    - AND id < 9
                    + AND token=""");
      assertThat(icelift(0, "config", "history", "ods"))
          .containsPattern("3 .* orders: custom_sql +Imported .*: a typo");

      assertThat(icelift(2, "config", "rollback", "ods", "1", "--expect-version=2"))
          .contains("is at config version 3");
      assertThat(icelift(0, "config", "rollback", "ods", "1", "--json"))
          .startsWith("{\"saved\":true,")
          .endsWith("\"versions\":{\"ods\":4}}\n");
      assertThat(icelift(0, "config", "export")).isEqualTo(yaml);
      assertThat(icelift(1, "config", "import", file.toString()))
          .contains("takes back", "--revert");
      icelift(0, "config", "import", file.toString(), "--revert");
    }
  }

  @Test
  void listingRunsMakesAVersionOfAnEditInASqlClient() throws IOException {
    try (ScratchDatabase config = Server.H2.newDatabase()) {
      String settings =
          "--config="
              + Files.writeString(
                  directory.resolve("icelift.yaml"),
                  "{config_db: {url: '%s', user: %s}}".formatted(config.url(), config.user()));
      Console console = new Console(new ByteArrayOutputStream(), new ByteArrayOutputStream());
      assertThat(Icelift.run(console, settings, "init")).isZero();
      config.execute("INSERT INTO t_etl_v2_main (main_code) VALUES ('ods')");

      assertThat(Icelift.run(console, settings, "runs")).isZero();

      assertThat(config.query("SELECT main_key, version FROM t_etl_v2_config_version"))
          .containsExactly("ods|1");
    }
  }

  /** Both streams together. */
  private String icelift(int status, String... arguments) throws IOException {
    Path embedded = Files.createDirectories(directory.resolve(".icelift"));
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    int actual =
        Icelift.run(
            new Console(output, output),
            Stream.concat(Stream.of("--config=" + embedded), Stream.of(arguments))
                .toArray(String[]::new));
    assertThat(actual).as(output.toString(UTF_8)).isEqualTo(status);
    return output.toString(UTF_8);
  }
}
