package io.icelift.cli;

import io.icelift.cli.output.WatchReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.server.watch.Watcher;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "watch", description = "Turn sql.yaml files into config rows, and run them.")
final class WatchCommand implements Action {
  private final Invocation invocation;

  @Option(
      names = "--once",
      description = "Scan both directories now, wait for the runs, and exit 1 if either failed.")
  boolean once;

  private WatchCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  static CommandLine of(Invocation invocation) {
    return new CommandLine(new WatchCommand(invocation))
        .addSubcommand(new CheckRowsCommand(invocation));
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    Settings settings = workspace.settings();
    if (settings.watch().isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          "There is nothing to watch. Give watch.create_table_dir or watch.aging_dir in icelift.yaml.");
    }
    Cancellation cancellation = invocation.cancelOnSignal();
    try (ConfigStore store = workspace.openStore()) {
      if (once) {
        WatchReport report = new WatchReport(Watcher.once(settings, store, cancellation));
        invocation.print(report, report::toString);
        return report.exitStatus();
      }
      try (Watcher unused = Watcher.start(settings, store)) {
        cancellation.await();
      }
      return 0;
    }
  }

  @Override
  public boolean staysUp() {
    return true;
  }
}
