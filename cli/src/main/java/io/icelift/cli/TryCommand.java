package io.icelift.cli;

import io.icelift.cli.output.TrialReport;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.SubmittedCommand;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.preview.Trial;
import io.icelift.run.RunRequest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "try",
    description = "Show a sub-task's first rows and its checks on them, and write nothing.",
    sortOptions = false)
public final class TryCommand implements Action {
  private final Invocation invocation;

  @Parameters(index = "0", paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Parameters(index = "1", paramLabel = "SUB", description = "One of its sub_codes.")
  String subCode = "";

  @Option(
      names = "--limit",
      paramLabel = "ROWS",
      description = "How many rows to sample and check. Default: 1000.")
  int limit = 1000;

  @Option(names = "--show", paramLabel = "ROWS", description = "How many to show. Default: 20.")
  int shown = 20;

  @Mixin RunOptions options = new RunOptions();

  @Mixin Preview preview = new Preview();

  TryCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  /** The entry under spark-submit. */
  public static void main(String[] arguments) {
    SubmittedCommand.run(TryCommand::new, arguments);
  }

  @Override
  public int run() {
    RunRequest request = options.preview(mainCode, List.of(subCode));
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    Trial trial =
        preview.of(
            workspace,
            mainCode,
            (previews, rows) -> previews.sample(rows, request, limit, shown, cancellation));
    if (invocation.wantsJson()) {
      invocation.console().printJson(trial);
    } else {
      TrialReport.print(trial, invocation.console());
    }
    return trial.exitStatus();
  }
}
