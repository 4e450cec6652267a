package io.icelift.cli.wiring;

import io.icelift.cli.output.Console;
import io.icelift.cli.output.Logs;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** One command line: the options that all commands take, and how any of them ends. */
public final class Invocation {
  private final Host host;
  private final Console console;
  private boolean reachesLake;
  private boolean startsAfresh;
  private String failure = "The driver's output says why.";

  @Option(
      names = "--config",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description =
          "The settings. Default: $ICELIFT_CONFIG, else ./icelift.yaml, else the embedded default in ./.icelift.")
  private @Nullable Path config;

  @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print the result as JSON.")
  private boolean json;

  @Option(
      names = {"-v", "--verbose"},
      scope = ScopeType.INHERIT,
      description = "Show all logs, and stack traces.")
  private boolean verbose;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  public Invocation(Host host, Console console) {
    this.host = host;
    this.console = console;
  }

  public CommandLine commandLine(Object command) {
    return new CommandLine(command).addMixin("common", this).setExpandAtFiles(false);
  }

  /** Runs the command that the arguments name, reports any failure, and gives the exit status. */
  public int execute(CommandLine commands, String... arguments) {
    try {
      refuseGarbled(arguments);
      List<CommandLine> path = commands.parseArgs(arguments).asCommandLineList();
      return dispatch(path.get(path.size() - 1));
    } catch (ParameterException e) {
      // Parsing may have stopped before it got that far.
      json = List.of(arguments).contains("--json");
      return report(new IceliftException(Fault.USAGE, explain(e)));
    } catch (IceliftException e) {
      return report(e);
    } catch (RuntimeException | Error e) {
      return report(new IceliftException(Fault.INTERNAL, "Icelift failed unexpectedly: " + e, e));
    }
  }

  public Console console() {
    return console;
  }

  public boolean wantsJson() {
    return json;
  }

  public @Nullable Path config() {
    return config;
  }

  public Workspace workspace() {
    Workspace workspace = host.open(config);
    if (!startsAfresh && workspace.isMissingDefault()) {
      throw new IceliftException(
          Fault.USAGE,
          "No settings were found: %s has neither icelift.yaml nor .icelift. Go to the directory that has, or name your settings with --config or $ICELIFT_CONFIG. To start afresh here, run icelift init or icelift demo."
              .formatted(Path.of("").toAbsolutePath()));
    }
    if (reachesLake) {
      workspace.logIn();
    }
    return workspace;
  }

  public Host host() {
    return host;
  }

  /** Keeps why the command failed, for where its output does not go. */
  public void failedWith(String message) {
    failure = console.fitForOthers(message);
  }

  public String failure() {
    return failure;
  }

  /** From now on, a signal to stop cancels this instead of ending the process. */
  public Cancellation cancelOnSignal() {
    Cancellation cancellation = new Cancellation();
    StopSignals.forwardTo(cancellation, console);
    return cancellation;
  }

  /** Prints a result in the form that was asked for. */
  public void print(Object asJson, Supplier<Object> asText) {
    if (json) {
      console.printJson(asJson);
    } else {
      console.print(asText.get());
    }
  }

  private int dispatch(CommandLine chosen) {
    if (help) {
      console.print(usage(chosen));
      return 0;
    }
    if (version) {
      Version build = Version.ofThisProcess();
      print(build, build::toString);
      return 0;
    }
    if (!(chosen.<Object>getCommand() instanceof Action action)) {
      throw new IceliftException(Fault.USAGE, "Name a command.\n" + usage(chosen));
    }
    if (verbose) {
      Logs.showAll(console);
    } else if (action.staysUp()) {
      Logs.showEvents(console);
    } else if (action.usesEngine()) {
      Logs.showWarnings(console);
    } else {
      Logs.showNothing();
    }
    if (action.staysUp()) {
      console.showAllApplications();
    }
    reachesLake = action.usesEngine();
    startsAfresh = action.startsAfresh();
    return action.run();
  }

  /** Java puts U+FFFD for bytes that the locale cannot decode, and a --param would load as that. */
  private static void refuseGarbled(String... arguments) {
    if (Stream.of(arguments).anyMatch(argument -> argument.contains("\uFFFD"))) {
      throw new IceliftException(
          Fault.USAGE,
          "An argument has characters that this process's locale cannot decode. Set LC_ALL to a UTF-8 locale; in YARN cluster mode, as spark.yarn.appMasterEnv.LC_ALL.");
    }
  }

  private int report(IceliftException failure) {
    record Cause(Fault fault, String message, int exitStatus) {}
    record Report(Cause error) {}

    Fault fault = failure.fault();
    if (verbose || fault == Fault.INTERNAL) {
      StringWriter trace = new StringWriter();
      failure.printStackTrace(new PrintWriter(trace));
      console.log(trace.toString().stripTrailing());
    }
    failedWith(failure.getMessage());
    console.log("error: " + failure.getMessage());
    if (json) {
      console.printJson(new Report(new Cause(fault, failure.getMessage(), fault.exitStatus())));
    }
    return fault.exitStatus();
  }

  private static String usage(CommandLine command) {
    return command
        .setUsageHelpWidth(100)
        .getUsageMessage(CommandLine.Help.Ansi.OFF)
        .stripTrailing();
  }

  private static String explain(ParameterException failure) {
    CommandLine command = failure.getCommandLine();
    if (failure instanceof UnmatchedArgumentException unmatched) {
      String typed = unmatched.getUnmatched().get(0);
      if (unmatched.isUnknownOption()) {
        var options = command.getCommandSpec().optionsMap().keySet();
        return "There is no option " + typed + ". " + Suggestions.forName(typed, options);
      }
      if (!command.getSubcommands().isEmpty()) {
        var names = command.getSubcommands().keySet();
        return "There is no command '" + typed + "'. " + Suggestions.forName(typed, names);
      }
    }
    return "%s. See: %s --help"
        .formatted(failure.getMessage(), command.getCommandSpec().qualifiedName());
  }
}
