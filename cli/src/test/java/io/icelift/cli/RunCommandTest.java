package io.icelift.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.cli.output.Console;
import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Invocation;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class RunCommandTest {
  @Test
  void aDriverIsAskedForJustWhatWasTyped() {
    RunCommand typed =
        parse(
            "--config",
            "here.yaml",
            "-v",
            "--sub",
            "a",
            "--dry-run",
            "--sub=b",
            "--full-refresh",
            "--param",
            "k=--x=1 \"'",
            "--from=-5",
            "--by=night shift",
            "--biz-date",
            "20240501..20240502",
            "--",
            "-night");

    List<String> arguments = typed.driversArguments();

    assertThat(arguments).noneMatch(argument -> argument.matches("--(config|verbose).*"));
    assertThat(typed.dryRun && typed.options.fullRefresh && !typed.resume).isTrue();
    assertThat(parse(arguments.toArray(String[]::new)))
        .usingRecursiveComparison()
        .ignoringFields("invocation", "spec")
        .isEqualTo(typed);
  }

  private static RunCommand parse(String... arguments) {
    OutputStream nowhere = OutputStream.nullOutputStream();
    Invocation invocation = new Invocation(Host.STANDALONE, new Console(nowhere, nowhere));
    RunCommand command = new RunCommand(invocation);
    invocation
        .commandLine(CommandLine.Model.CommandSpec.create())
        .addSubcommand(command)
        .parseArgs(Stream.concat(Stream.of("run"), Stream.of(arguments)).toArray(String[]::new));
    return command;
  }
}
