package io.icelift.cli;

import io.icelift.cli.output.PlanReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.SubmittedCommand;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Durations;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.preview.TaskPlan;
import io.icelift.run.RunRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "plan",
    description = "Show what a run would do, and write nothing.",
    sortOptions = false)
public final class PlanCommand implements Action {
  private final Invocation invocation;

  @Parameters(paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Option(names = "--sub", paramLabel = "SUB", description = "Plan only this sub-task. Repeatable.")
  List<String> subCodes = new ArrayList<>();

  @Mixin RunOptions options = new RunOptions();

  @Option(
      names = "--count-for",
      paramLabel = "TIME",
      description = "How long the rows of one sub-task may be counted. Default: 30s.")
  String patience = "30s";

  @Mixin Preview preview = new Preview();

  PlanCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  /** The entry under spark-submit. */
  public static void main(String[] arguments) {
    SubmittedCommand.run(PlanCommand::new, arguments);
  }

  @Override
  public int run() {
    RunRequest request = options.preview(mainCode, subCodes);
    Duration longest = patience();
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    TaskPlan plan =
        preview.of(
            workspace,
            mainCode,
            (previews, rows) ->
                previews.plan(
                    rows,
                    request,
                    longest,
                    cancellation,
                    subCode -> invocation.console().log(subCode + ": planning")));
    invocation.print(plan, () -> PlanReport.of(plan));
    return plan.exitStatus();
  }

  private Duration patience() {
    try {
      return Durations.parsePositive(patience);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(
          Fault.USAGE, "--count-for '" + patience + "': " + e.getMessage(), e);
    }
  }
}
