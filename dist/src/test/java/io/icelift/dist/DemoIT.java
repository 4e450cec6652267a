package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A new user's first minutes, from the archive. Needs no server. */
class DemoIT {
  @Test
  void demoRunsTwiceAndItsSuggestionsWork(@TempDir Path directory) throws Exception {
    Path home = directory.resolve("my tools");
    Artifacts.unpackArchive(home);
    assertThat(home.resolve("docs/commands.md")).exists();
    assertThat(home.resolve("sql/V1__config_tables.sql")).exists();
    assertThat(home.resolve("lib/drivers/mysql-connector-j.jar")).exists();
    assertThat(home.resolve("LICENSE")).content().contains("Apache License");
    assertThat(home.resolve("NOTICE")).content().contains("Connector/J", "FOSS Exception");
    assertThat(home.resolve("THIRD-PARTY.txt"))
        .content()
        .contains(
            "org.apache.spark:spark-sql_", "com.h2database:h2:", "com.mysql:mysql-connector-j:")
        .doesNotContain("io.icelift:", "org.junit");
    assertThat(home.resolve("lib/web/THIRD-PARTY.txt")).content().contains("io.javalin:javalin:");
    Path work = Files.createDirectory(directory.resolve("my work"));
    Path link = Files.createSymbolicLink(work.resolve("link"), Path.of("../my tools/bin/icelift"));
    Command icelift = Command.of(work, link);

    Outcome first = icelift.with("demo").run().assertStatus(0);
    assertThat(first.stdout())
        .containsPattern("orders +succeeded +upsert +1,000 +1,000 +0 ")
        .containsPattern("orders +succeeded +upsert +6 +5 +3 ")
        .containsPattern("Airport +\\d+ +\\d+\\.\\d\\d");
    assertThat(first.stderr().lines()).allMatch(line -> line.matches("Run .*|\\w+: .*"));

    Path production = work.resolve("production");
    Files.writeString(
        work.resolve("icelift.yaml"), "config_db: {url: 'jdbc:h2:file:" + production + "'}");
    JsonNode second = icelift.with("demo", "--json").run().assertStatus(0).json();
    assertThat(second.required("runs"))
        .extracting(run -> run.required("status").asText())
        .containsExactly("succeeded", "succeeded");

    List<String> printed = new ArrayList<>();
    for (JsonNode command : second.required("next_commands")) {
      printed.add(
          Command.of(work, "bash").with("-c", command.asText()).run().assertStatus(0).stdout());
    }
    assertThat(printed)
        .satisfiesExactly(
            runs -> assertThat(runs).hasLineCount(2 + 4),
            watermarks -> assertThat(watermarks).containsPattern("orders +updated_at +20"),
            refunds -> assertThat(refunds).hasLineCount(2 + 3),
            run -> assertThat(run).containsPattern("orders +succeeded +upsert +\\d+ +0 +0 "));

    Command watermark = icelift.with("--config", ".icelift", "--json", "watermark");
    watermark.with("set", "icelift_demo", "orders", "2024-02-01").run().assertStatus(0);
    JsonNode shown = watermark.with("show", "icelift_demo", "orders").run().json();
    assertThat(shown.at("/watermarks/0/watermark").asText()).isEqualTo("2024-02-01 00:00:00");

    assertThat(work.toFile().list()).containsOnly("link", "icelift.yaml", ".icelift");
  }
}
