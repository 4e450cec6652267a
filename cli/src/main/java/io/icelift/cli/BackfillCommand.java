package io.icelift.cli;

import io.icelift.cli.output.SchemaReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.SubmittedCommand;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.lake.declared.TableYaml;
import io.icelift.server.schema.Steps;
import io.icelift.settings.Settings;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaStore;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** The run that {@code schema apply} launches for a table whose old rows need a default. */
@Command(name = "backfill", hidden = true, description = "Carry out one step of a recorded apply.")
public final class BackfillCommand implements Action {
  private final Invocation invocation;

  @Parameters(index = "0", paramLabel = "APPLY_ID")
  String applyId = "";

  @Parameters(index = "1", paramLabel = "STEP")
  int step;

  BackfillCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  /** The entry under spark-submit. */
  public static void main(String[] arguments) {
    SubmittedCommand.run(BackfillCommand::new, arguments);
  }

  @Override
  public int run() {
    Workspace workspace = invocation.workspace();
    Settings settings = workspace.settings();
    Cancellation cancellation = invocation.cancelOnSignal();
    try (SparkEngine engine = workspace.newEngine("schema backfill")) {
      engine.startInBackground();
      try (ConfigStore store = workspace.openStore()) {
        SchemaApplyRow row =
            Steps.backfill(
                new SchemaStore(store),
                applyId,
                step,
                new TableYaml(settings.catalogs().keySet(), settings.timezone()),
                engine::catalog,
                engine.backfillWorkers(cancellation));
        invocation.print(
            Map.of("status", row.outcome()), () -> SchemaReport.ofHistory(List.of(row)));
      }
    }
    return 0;
  }
}
