package io.icelift.cli;

import io.icelift.cli.config.ConfigCommand;
import io.icelift.cli.config.DatasourceCommand;
import io.icelift.cli.config.OnboardCommand;
import io.icelift.cli.output.Console;
import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Invocation;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The main class of {@code bin/icelift}. */
@Command(
    name = "icelift",
    description = "Loads databases into Apache Iceberg, as rows in config tables say.",
    synopsisSubcommandLabel = "COMMAND",
    footer = "%nNew here? Run: icelift demo")
public final class Icelift {
  private Icelift() {}

  public static void main(String[] arguments) {
    System.exit(run(Console.takeOverStandardStreams(), arguments));
  }

  static int run(Console console, String... arguments) {
    Invocation invocation = new Invocation(Host.STANDALONE, console);
    return invocation.execute(commands(invocation), arguments);
  }

  static CommandLine commands(Invocation invocation) {
    return invocation
        .commandLine(new Icelift())
        .addSubcommand(new CompletionCommand(invocation))
        .addSubcommand(ConfigCommand.of(invocation))
        .addSubcommand(DatasourceCommand.of(invocation))
        .addSubcommand(new DemoCommand(invocation))
        .addSubcommand(new DoctorCommand(invocation))
        .addSubcommand(new InitCommand(invocation))
        .addSubcommand(new OnboardCommand(invocation))
        .addSubcommand(new PlanCommand(invocation))
        .addSubcommand(new TryCommand(invocation))
        .addSubcommand(new ReconcileCommand(invocation))
        .addSubcommand(new RunCommand(invocation))
        .addSubcommand(new RunsCommand(invocation))
        .addSubcommand(new LineageCommand(invocation))
        .addSubcommand(SchemaCommand.of(invocation))
        .addSubcommand(ServeCommand.of(invocation))
        .addSubcommand(new UndoCommand(invocation))
        .addSubcommand(WatchCommand.of(invocation))
        .addSubcommand(
            // A query may open with a "--" comment.
            new CommandLine(new SqlCommand(invocation))
                .setUnmatchedOptionsArePositionalParams(true))
        .addSubcommand(
            new CommandLine(new WatermarkCommand())
                .addSubcommand(new WatermarkShowCommand(invocation))
                .addSubcommand(new WatermarkSetCommand(invocation)));
  }
}
