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
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be asked without Spark. The module dist tests the rest, on the packages. */
class IceliftTest {
  private record Result(int status, String out, String err) {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          inti                            | There is no command 'inti'. Did you mean 'init'?
          watermark shwo m                | There is no command 'shwo'. Did you mean 'show'?
          run m --bizdate 20240101        | There is no option --bizdate. Did you mean '--biz-date'?
          run                             | Missing required parameter: 'MAIN'. See: icelift run --help
          run m --biz-date 2023-02-29     | --biz-date '2023-02-29' is not a date. Write yyyy-MM-dd or yyyyMMdd.
          run m --param region            | --param 'region' has no value. Write KEY=VALUE.
          run m --param a=1 --param a=2   | --param a is given twice. Remove one.
          runs --limit 0                  | --limit 0 lists nothing. Give 1 or more.
          """)
  void badUsageGetsOneLineAndStatusTwo(String arguments, String message) {
    assertThat(icelift(arguments.split(" ")))
        .isEqualTo(new Result(2, "", "error: " + message + "\n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"--json inti", "runs --limit x --json", "run m --param x --json"})
  void errorsAreJsonTooWhenAsked(String arguments) {
    assertThat(icelift(arguments.split(" ")).out())
        .matches("\\{\"error\":\\{\"fault\":\"usage\",\"message\":\".+\",\"exit_status\":2}}\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"demo", "init", "run", "runs", "sql", "watermark show", "watermark set"})
  void everyCommandTakesTheCommonOptions(String command) {
    Result help = icelift((command + " --help").split(" "));

    assertThat(help.status()).isZero();
    assertThat(help.out()).contains("Usage: icelift " + command, "--config", "--json", "--verbose");
  }

  @Test
  void configuredDatabaseIsMigratedOnlyByInit(@TempDir Path directory) throws IOException {
    try (ScratchDatabase database = Server.H2.newDatabase()) {
      String settings = "config_db: {url: '%s', user: sa}".formatted(database.url());
      String config = "--config=" + Files.writeString(directory.resolve("a.yaml"), settings);

      assertThat(icelift("runs", config).err()).contains("icelift init");
      assertThat(icelift(config, "init").out()).contains("are now at version");
      assertThat(icelift("init", config).out()).contains("are already at version");
      database.execute("INSERT INTO t_etl_v2_main (main_code) VALUES ('nightly')");

      assertThat(icelift("runs", "Nightly", config, "--json").out()).isEqualTo("{\"runs\":[]}\n");
      assertThat(icelift("runs", "nighty", config).err()).contains("Did you mean 'nightly'?");
    }
  }

  @Test
  void aMistypedEmbeddedDirectoryIsNotCreated(@TempDir Path directory) {
    Result result = icelift("runs", "--config", directory.resolve("typo/.icelift").toString());

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("Correct the path");
    assertThat(directory).isEmptyDirectory();
  }

  private static Result icelift(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status = Icelift.run(new Console(out, err), arguments);
    return new Result(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
