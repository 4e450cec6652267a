package io.icelift.cli;

import io.icelift.cli.output.ReconcileReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.reconcile.ReconcileRequest;
import io.icelift.reconcile.Reconciliation;
import io.icelift.run.RunListener;
import io.icelift.run.RunRequest;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "reconcile",
    description = "Compare a main task's targets with their sources, row by row.",
    sortOptions = false)
final class ReconcileCommand implements Action {
  private final Invocation invocation;

  @Parameters(paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Option(
      names = "--sub",
      paramLabel = "SUB",
      description = "Compare only this sub-task. Repeatable.")
  List<String> subCodes = new ArrayList<>();

  @Option(
      names = "--repair",
      description = "Write and delete just the rows that differ. Can be undone.")
  boolean repairs;

  @Option(
      names = "--keep-extra",
      description = "Allow rows that the source has lost, as in an archive.")
  boolean keepsExtra;

  @Option(
      names = "--delete-extra",
      description = "Have a repair delete rows that the source has lost, although no run would.")
  boolean deletesExtra;

  @Option(
      names = "--ignore-pending",
      description = "Exit 0 if the next run will load all that differs.")
  boolean ignoresPending;

  @Option(
      names = "--show",
      paramLabel = "N",
      description = "Name N rows for each kind of difference. Default: 10.")
  int shown = 10;

  @Option(
      names = "--biz-date",
      paramLabel = "DATE",
      description = "$${biz_date}. Default: that of the last run.")
  @Nullable String bizDate;

  @Option(
      names = "--param",
      paramLabel = "KEY=VALUE",
      description = "The variable $${KEY}. Default: those of the last run.")
  List<String> parameters = new ArrayList<>();

  @Option(names = "--wait", description = "Have a repair wait for a live run, rather than exit 3.")
  boolean waits;

  ReconcileCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    RunOptions variables = new RunOptions();
    variables.bizDate = bizDate;
    variables.parameters = parameters;
    RunRequest asRun = variables.preview(mainCode, subCodes);
    ReconcileRequest request =
        new ReconcileRequest(
            mainCode,
            subCodes,
            asRun.bizDate(),
            asRun.parameters(),
            repairs,
            extra(),
            shown,
            waits);
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    try (ConfigStore store = workspace.openStore()) {
      try (Engine engine =
          workspace.newEngine(store, store.read(mainCode).main(), "reconcile " + mainCode)) {
        if (engine instanceof SparkEngine spark) {
          spark.startInBackground();
        }
        Reconciliation result =
            workspace
                .newRunner(store, engine, RunListener.NONE)
                .reconciler()
                .reconcile(request, cancellation, invocation.console()::log);
        invocation.print(result, () -> ReconcileReport.of(result));
        return result.isClean(ignoresPending) ? 0 : 1;
      }
    }
  }

  private ReconcileRequest.Extra extra() {
    if (keepsExtra && deletesExtra) {
      throw new IceliftException(
          Fault.USAGE, "--keep-extra and --delete-extra contradict each other. Leave one out.");
    }
    return keepsExtra
        ? ReconcileRequest.Extra.KEEP
        : deletesExtra ? ReconcileRequest.Extra.DELETE : ReconcileRequest.Extra.REPORT;
  }
}
