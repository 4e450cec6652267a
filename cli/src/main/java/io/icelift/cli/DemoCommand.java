package io.icelift.cli;

import static io.icelift.cli.demo.SampleShop.NAME;

import io.icelift.cli.demo.SampleShop;
import io.icelift.cli.output.Progress;
import io.icelift.cli.output.QueryResult;
import io.icelift.cli.output.RunReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.run.RunRequest;
import io.icelift.run.RunResult;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;

@Command(name = "demo", description = "Load a sample database, change it, and load the change.")
final class DemoCommand implements Action {
  private static final Path DIRECTORY = Path.of(Settings.EMBEDDED_DIRECTORY);
  private static final String SALES = "SELECT * FROM iceberg." + NAME + ".sales ORDER BY shop";

  private record Report(List<RunReport> runs, List<String> nextCommands) {}

  private final Invocation invocation;

  DemoCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    if (invocation.config() != null || findsSettings()) {
      invocation.console().log("The demo leaves your settings aside, and works in ./" + DIRECTORY);
    }
    Workspace workspace = Workspace.embedded(DIRECTORY);
    Cancellation cancellation = invocation.cancelOnSignal();
    try (SparkEngine engine = workspace.newEngine("demo")) {
      engine.startInBackground();
      try (ConfigStore store = workspace.openStore()) {
        Tour tour = new Tour(workspace, store, engine, cancellation);
        boolean complete = tour.take();
        if (invocation.wantsJson()) {
          invocation.console().printJson(new Report(tour.runs, nextCommands()));
        }
        return complete ? 0 : 1;
      }
    }
  }

  private static boolean findsSettings() {
    return System.getenv(SettingsFile.VARIABLE) != null || Files.exists(Path.of(SettingsFile.NAME));
  }

  private static List<String> nextCommands() {
    return Stream.of(
            "runs",
            "watermark show " + NAME,
            "sql \"SELECT * FROM iceberg." + NAME + ".orders WHERE status = 'refunded'\"",
            "run " + NAME)
        .map(DemoCommand::command)
        .toList();
  }

  /** Spelt as the user started this command, and aimed at the same embedded default. */
  private static String command(String arguments) {
    String program = System.getProperty("icelift.command", "icelift");
    String quoted =
        program.matches("[\\w./-]+") ? program : "'" + program.replace("'", "'\\''") + "'";
    String config = findsSettings() ? " --config " + DIRECTORY : "";
    return quoted + " " + arguments + config;
  }

  private final class Tour {
    private final Workspace workspace;
    private final ConfigStore store;
    private final SparkEngine engine;
    private final Cancellation cancellation;
    private final List<RunReport> runs = new ArrayList<>();

    Tour(Workspace workspace, ConfigStore store, SparkEngine engine, Cancellation cancellation) {
      this.workspace = workspace;
      this.store = store;
      this.engine = engine;
      this.cancellation = cancellation;
    }

    /** False if a load did not succeed. */
    boolean take() {
      SampleShop shop = new SampleShop(DIRECTORY);
      shop.create();
      say("1. A shop's database has 1,000 orders. These rows of t_etl_v2_sub are the whole job:\n");
      say(shop.configRows());

      say("\n2. The first run loads everything.\n");
      // A full refresh, because an earlier demo may have left tables and a watermark.
      if (!load(RunRequest.of(NAME).withFullRefresh())) {
        return false;
      }

      say(
          "\n3. Three orders are refunded and two come in. The next run reads only recent orders.\n");
      shop.change();
      if (!load(RunRequest.of(NAME))) {
        return false;
      }

      if (!invocation.wantsJson()) {
        say("\n4. The result, in Iceberg: " + SALES + "\n");
        engine.query(
            SALES,
            new Datasources(List.of()),
            cancellation,
            (columns, rows) -> new QueryResult(columns, rows).printTable(invocation.console()));
        say("\nTry next, from this directory:\n  " + String.join("\n  ", nextCommands()));
        say(
            "\nTo see all this in the web console, open the address that this prints, and sign in with its token:\n  "
                + command("serve"));
      }
      return true;
    }

    private boolean load(RunRequest request) {
      RunResult result;
      try (Progress progress = Progress.on(invocation.console())) {
        result = workspace.newRunner(store, engine, progress).run(request, cancellation);
      }
      RunReport report = RunReport.of(result);
      runs.add(report);
      say("\n" + report);
      return result.exitStatus() == 0;
    }

    private void say(String text) {
      if (!invocation.wantsJson()) {
        invocation.console().print(text);
      }
    }
  }
}
