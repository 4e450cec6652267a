package io.icelift.cli;

import static java.util.Objects.requireNonNullElse;

import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.console.WebConsole;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lineage.delivery.Couriers;
import io.icelift.server.http.ApiServer;
import io.icelift.server.launch.Launcher;
import io.icelift.server.schedule.CronRunner;
import io.icelift.server.schedule.HistoryRetention;
import io.icelift.server.schema.SchemaService;
import io.icelift.server.watch.Watcher;
import io.icelift.settings.ServerSettings;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Serve the console and the HTTP API, and watch the directories in the settings.")
final class ServeCommand implements Action {
  private final Invocation invocation;

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Instead of server.port. 0 takes any free one.")
  @Nullable Integer port;

  @Option(names = "--schedule", description = "Run main tasks as their schedule_cron says.")
  boolean schedule;

  @Option(
      names = "--max-runs",
      paramLabel = "N",
      description = "With --schedule, start at most N runs at a time. Default: 4.")
  @Nullable Integer maxRuns;

  private record Listening(String url, @Nullable String token) {
    @Override
    public String toString() {
      return "Listening on "
          + url
          + (token == null
              ? ""
              : "\nThe settings have no server.tokens, so only this machine can connect, with this admin's token:\n"
                  + token);
    }
  }

  private ServeCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  static CommandLine of(Invocation invocation) {
    return new CommandLine(new ServeCommand(invocation));
  }

  @Override
  public boolean startsAfresh() {
    return true;
  }

  @Override
  public int run() {
    if (port != null && (port < 0 || port > 65535)) {
      throw new IceliftException(Fault.USAGE, "--port takes a number from 0 to 65535.");
    }
    if (maxRuns != null && (maxRuns < 1 || !schedule)) {
      throw new IceliftException(
          Fault.USAGE, "--max-runs takes 1 or more, and goes with --schedule.");
    }
    Workspace workspace = invocation.workspace();
    Settings settings = workspace.settings();
    ServerSettings listen =
        settings.server().withPort(requireNonNullElse(port, settings.server().port()));
    Cancellation stop = invocation.cancelOnSignal();

    try (ConfigStore store = workspace.openStore();
        SchemaService schema =
            new SchemaService(
                settings,
                store,
                Launcher.of(settings),
                stop,
                LoggerFactory.getLogger(ServeCommand.class)::info);
        WebConsole console =
            new WebConsole(settings, store, workspace.newEditor(store), workspace.plugins());
        ApiServer server = new ApiServer(listen, store, schema, console);
        Couriers unusedCouriers = Couriers.forServer(store, workspace.receivers(store));
        HistoryRetention unusedRetention = new HistoryRetention(store, listen.historyRetention());
        Watcher unusedWatcher = Watcher.start(settings, store);
        CronRunner unusedRunner =
            schedule ? CronRunner.start(settings, store, requireNonNullElse(maxRuns, 4)) : null) {
      Listening listening = new Listening(server.url(), server.generatedToken());
      invocation.print(listening, listening::toString);
      stop.await();
    }
    return 0;
  }

  @Override
  public boolean staysUp() {
    return true;
  }
}
