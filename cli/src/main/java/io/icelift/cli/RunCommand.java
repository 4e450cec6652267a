package io.icelift.cli;

import io.icelift.alert.Alerts;
import io.icelift.cli.output.Progress;
import io.icelift.cli.output.RunReport;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.run.RunRequest;
import io.icelift.run.RunResult;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Run a main task's sub-tasks.", sortOptions = false)
final class RunCommand implements Action {
  private final Invocation invocation;

  @Parameters(paramLabel = "MAIN", description = "A main_code in t_etl_v2_main.")
  String mainCode = "";

  @Option(names = "--sub", paramLabel = "SUB", description = "Run only this sub-task. Repeatable.")
  List<String> subCodes = new ArrayList<>();

  @Option(
      names = "--biz-date",
      paramLabel = "DATE",
      description = "$${biz_date}, as yyyy-MM-dd or yyyyMMdd. Default: yesterday.")
  @Nullable String bizDate;

  @Option(
      names = "--param",
      paramLabel = "KEY=VALUE",
      description = "The variable $${KEY}. Repeatable.")
  List<String> parameters = new ArrayList<>();

  @Option(
      names = "--resume",
      description = "Run what the last run left unfinished, with its date and parameters.")
  boolean resume;

  @Option(names = "--full-refresh", description = "Read everything, and replace the targets' rows.")
  boolean fullRefresh;

  @Option(
      names = "--from",
      paramLabel = "VALUE",
      description = "Read from this incr_field value on. Leaves the watermark alone.")
  @Nullable String from;

  @Option(
      names = "--to",
      paramLabel = "VALUE",
      description = "Read up to and with this value. A day counts whole.")
  @Nullable String to;

  @Option(names = "--wait", description = "Wait for a live run of the task, rather than exit 3.")
  boolean waits;

  @Option(
      names = "--dry-run",
      description = "List what the Aging sub-tasks would remove, and change nothing.")
  boolean dryRun;

  RunCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int run() {
    RunRequest request =
        new RunRequest(
            mainCode, subCodes, date(), variables(), resume, fullRefresh, from, to, waits, dryRun);
    Workspace workspace = invocation.workspace();
    Cancellation cancellation = invocation.cancelOnSignal();
    try (SparkEngine engine = workspace.newEngine(mainCode)) {
      engine.startInBackground();
      RunResult result =
          new Alerts(workspace.settings().alertWebhook())
              .reporting(mainCode, () -> run(request, workspace, engine, cancellation));
      RunReport report = RunReport.of(result);
      invocation.print(report, report::toString);
      return result.exitStatus();
    }
  }

  private RunResult run(
      RunRequest request, Workspace workspace, SparkEngine engine, Cancellation cancellation) {
    try (ConfigStore store = workspace.openStore();
        Progress progress = Progress.on(invocation.console())) {
      return workspace.newRunner(store, engine, progress).run(request, cancellation);
    }
  }

  private @Nullable LocalDate date() {
    if (bizDate == null) {
      return null;
    }
    try {
      return LocalDate.parse(
          bizDate.strip(),
          bizDate.contains("-")
              ? DateTimeFormatter.ISO_LOCAL_DATE
              : DateTimeFormatter.BASIC_ISO_DATE);
    } catch (DateTimeParseException e) {
      throw new IceliftException(
          Fault.USAGE,
          "--biz-date '" + bizDate + "' is not a date. Write yyyy-MM-dd or yyyyMMdd.",
          e);
    }
  }

  private Map<String, String> variables() {
    Map<String, String> variables = new HashMap<>();
    for (String parameter : parameters) {
      String[] parts = parameter.split("=", 2);
      if (parts.length < 2) {
        throw new IceliftException(
            Fault.USAGE, "--param '" + parameter + "' has no value. Write KEY=VALUE.");
      }
      if (variables.put(parts[0], parts[1]) != null) {
        throw new IceliftException(
            Fault.USAGE, "--param " + parts[0] + " is given twice. Remove one.");
      }
    }
    return variables;
  }
}
