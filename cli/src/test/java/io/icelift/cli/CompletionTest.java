package io.icelift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.cli.output.Console;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
  // Calls whatever function the script has registered, as bash does at a tab.
  private static final String PRESS_TAB =
      """
      source ./completion
      COMP_LINE=$1 COMP_POINT=${#1}
      read -ra COMP_WORDS <<<"$1"
      COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      $(complete -p icelift | sed -E 's/.*-F ([^ ]+).*/\\1/')
      printf '%s\\n' "${COMPREPLY[@]}"
      """;

  @TempDir Path directory;

  @Test
  void bashCompletesCommandsOptionsAndFiles() throws IOException {
    try (OutputStream script = Files.newOutputStream(directory.resolve("completion"))) {
      assertThat(Icelift.run(new Console(script, OutputStream.nullOutputStream()), "completion"))
          .isZero();
    }
    Files.createFile(directory.resolve("prod.yaml"));

    assertThat(complete("icelift do")).containsExactly("doctor");
    assertThat(complete("icelift watermark s")).containsExactlyInAnyOrder("show", "set");
    assertThat(complete("icelift run nightly --biz")).containsExactly("--biz-date");
    assertThat(complete("icelift datasource add --password-e")).containsExactly("--password-env");
    assertThat(complete("icelift doctor --config pr")).containsExactly("prod.yaml");
    assertThat(directory.resolve("completion")).content().doesNotContain("***");
  }

  private List<String> complete(String line) throws IOException {
    Process bash =
        new ProcessBuilder("bash", "-c", PRESS_TAB, "bash", line)
            .directory(directory.toFile())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    return new String(bash.getInputStream().readAllBytes(), UTF_8).lines().toList();
  }
}
