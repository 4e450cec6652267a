package io.icelift.cli;

import static java.util.Objects.requireNonNull;

import io.icelift.alert.Alerts;
import io.icelift.cli.cluster.DriverAttempt;
import io.icelift.cli.cluster.RemoteRun;
import io.icelift.cli.output.Progress;
import io.icelift.cli.output.RangeReport;
import io.icelift.cli.output.RunReport;
import io.icelift.cli.output.SetValues;
import io.icelift.cli.wiring.Action;
import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Submission;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.run.BizDates;
import io.icelift.run.RunRequest;
import io.icelift.run.RunResult;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import io.icelift.store.ThisProcess;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Run a main task's sub-tasks.", sortOptions = false)
final class RunCommand implements Action {
  private final Invocation invocation;
  private @Nullable SparkEngine spark;

  @Parameters(paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Option(names = "--sub", paramLabel = "SUB", description = "Run only this sub-task. Repeatable.")
  List<String> subCodes = new ArrayList<>();

  @Mixin RunOptions options = new RunOptions();

  @Option(
      names = "--resume",
      description = "Run what the last run left unfinished, with its date and parameters.")
  boolean resume;

  @Option(names = "--wait", description = "Wait for a live run of the task, rather than exit 3.")
  boolean waits;

  @Option(
      names = "--dry-run",
      description = "List what the Aging sub-tasks would remove, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--set-values",
      description = "Also print the outcome as DolphinScheduler's output parameters.")
  boolean setsValues;

  @Option(
      names = "--by",
      paramLabel = "NAME",
      description = "Who starts it, for the history. Default: the operating-system user.")
  String startedBy = ThisProcess.user();

  @Spec @Nullable CommandSpec spec;

  RunCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    BizDates range = options.range();
    RunRequest request = options.request(mainCode, subCodes, resume, waits, dryRun, startedBy);
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    if (invocation.host() == Host.STANDALONE && workspace.settings().spark().needsSubmit()) {
      Optional<RemoteRun.Result> remote =
          new RemoteRun(invocation, workspace, cancellation)
              .submit(mainCode, driversArguments(), range);
      if (remote.isPresent()) {
        print(remote.get().reports(), range);
        return remote.get().exitStatus();
      }
    }
    Alerts alerts = new Alerts(workspace.settings().alertWebhook());
    try {
      // Without a Trino, Spark need not wait for the task's row. YARN fails an application that has
      // no Spark.
      boolean onYarn = new Submission(System.getProperties()).isYarnCluster();
      if (workspace.settings().trino() == null || onYarn) {
        var unused = spark(workspace);
      }
      DriverAttempt.Verdict verdict =
          DriverAttempt.around(
              workspace,
              mainCode,
              cancellation,
              runIds -> {
                Function<RunRequest, RunResult> runner =
                    day ->
                        alerts.reporting(mainCode, () -> run(day, workspace, cancellation, runIds));
                BizDates.Outcome outcome =
                    range == null
                        ? BizDates.Outcome.after(List.of(runner.apply(request)))
                        : range.runEach(request, runner, invocation.console()::log);
                print(outcome.runs().stream().map(RunReport::of).toList(), range);
                return new DriverAttempt.Verdict(outcome.exitStatus(), outcome.explanation());
              });
      if (onYarn && verdict.exitStatus() == 0) {
        var unused = spark(workspace).identifier();
      }
      Optional.ofNullable(verdict.message()).ifPresent(invocation::failedWith);
      return verdict.exitStatus();
    } finally {
      if (spark != null) {
        spark.close();
      }
    }
  }

  /** Starts Spark when it is first asked for. */
  private SparkEngine spark(Workspace workspace) {
    if (spark == null) {
      spark = workspace.newEngine(mainCode);
      spark.startInBackground();
    }
    return spark;
  }

  private void print(List<RunReport> reports, @Nullable BizDates range) {
    reports.stream()
        .map(RunReport::engineId)
        .filter(Objects::nonNull)
        .forEach(invocation.console()::adopt);
    Object report = range == null ? reports.get(0) : RangeReport.of(range, reports);
    invocation.print(report, report::toString);
    if (setsValues) {
      SetValues.print(reports, invocation.wantsJson(), invocation.console());
    }
  }

  /** This command's own options and its main task, as they were given. */
  List<String> driversArguments() {
    List<String> arguments = new ArrayList<>();
    for (OptionSpec option :
        requireNonNull(spec).commandLine().getParseResult().matchedOptionsSet()) {
      if (!option.inherited() && !option.longestName().equals("--by")) {
        option
            .originalStringValues()
            .forEach(value -> arguments.add(option.longestName() + "=" + value));
      }
    }
    // The driver may run as another user.
    arguments.addAll(List.of("--by=" + startedBy, "--", mainCode));
    return arguments;
  }

  private RunResult run(
      RunRequest request, Workspace workspace, Cancellation cancellation, Consumer<String> runIds) {
    try (ConfigStore store = workspace.openStore();
        Progress progress = Progress.on(invocation.console()).telling(runIds)) {
      MainRow main = store.read(mainCode).main();
      // One that is switched off needs no engine.
      try (Engine trino =
          MainTask.parse(main).flatMap(unused -> workspace.trinoFor(store, main)).orElse(null)) {

        return workspace
            .newRunner(store, trino == null ? spark(workspace) : trino, progress)
            .run(request, cancellation);
      }
    }
  }
}
