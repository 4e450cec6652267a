package io.icelift.cli;

import io.icelift.cli.output.UndoReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.lake.Catalogs;
import io.icelift.server.undo.UndoRequest;
import io.icelift.server.undo.UndoResult;
import io.icelift.server.undo.UndoService;
import io.icelift.store.ConfigStore;
import io.icelift.store.ThisProcess;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "undo",
    description = "Put a run's tables and watermarks back as they were before it.",
    sortOptions = false)
final class UndoCommand implements Action {
  private final Invocation invocation;

  @Parameters(
      paramLabel = "RUN_ID | MAIN",
      description = "A run, a repair or an undo. With --since-config-version, a main task.")
  String subject = "";

  @Option(
      names = "--since-config-version",
      paramLabel = "VERSION",
      description = "Undo every run of this config version and of later ones.")
  @Nullable Long version;

  @Option(names = "--and-later", description = "Undo the task's later runs too.")
  boolean andLater;

  @Option(names = "--sub", paramLabel = "SUB", description = "Undo only this sub-task. Repeatable.")
  List<String> subCodes = new ArrayList<>();

  @Option(
      names = "--downstream",
      description = "Undo the loads that have read those tables since, in any main task.")
  boolean downstream;

  @Option(names = "--dry-run", description = "List what would be discarded, and change nothing.")
  boolean dryRun;

  @Option(names = "--wait", description = "Wait for live runs, rather than exit 3.")
  boolean waits;

  UndoCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    UndoRequest request =
        new UndoRequest(
            subject, version, andLater, subCodes, downstream, dryRun, waits, ThisProcess.user());
    Workspace workspace = invocation.workspace();
    ZoneId zone = workspace.settings().timezone();
    try (ConfigStore store = workspace.openStore();
        Catalogs catalogs = Catalogs.of(workspace.settings(), workspace.plugins())) {
      UndoResult result =
          new UndoService(store, catalogs, zone, invocation.console()::log)
              .undo(request, invocation.cancelOnSignal());
      invocation.print(result, () -> UndoReport.of(result, zone));
      return result.exitStatus();
    }
  }
}
