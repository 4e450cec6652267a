package io.icelift.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import io.icelift.alert.Alerts;
import io.icelift.cli.output.RangeReport;
import io.icelift.cli.output.RelayedProgress;
import io.icelift.cli.output.RunReport;
import io.icelift.cli.wiring.Invocation;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.run.BizDates;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.SubmittedRuns;
import io.icelift.server.launch.SubmittedRuns.Ending;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.Status;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code icelift run}, where the settings name a cluster that only spark-submit can reach. */
public record RemoteRun(Invocation invocation, Workspace workspace, Cancellation cancellation) {
  /** The runs as the history has them, or else one report of why there was none. */
  public record Result(int exitStatus, List<RunReport> reports) {}

  /**
   * Empty if the task needs no cluster: it is switched off, or runs on another engine.
   *
   * @param arguments those of {@code run}, for the driver
   */
  public Optional<Result> submit(
      String mainCode, List<String> arguments, @Nullable BizDates range) {
    Settings settings = workspace.settings();
    Alerts alerts = new Alerts(settings.alertWebhook());
    boolean alerted = false;
    try (ConfigStore store = workspace.openStore()) {
      if (!SubmittedRuns.needsCluster(store.read(mainCode).main())) {
        return Optional.empty();
      }
      Ending ending = follow(store, Launch.ofCommand(mainCode, arguments));
      alerted = ending.reported();
      if (ending.fault() != null) {
        String run = ending.lastRunId() == null ? "" : "Run " + ending.lastRunId() + ": ";
        // --resume, which the message may advise, would finish only the day that broke off.
        String rest =
            range == null
                ? ""
                : RangeReport.of(range, reports(store, mainCode, ending))
                    .advice()
                    .map(" "::concat)
                    .orElse("");
        throw new IceliftException(ending.fault(), run + ending.message() + rest);
      }
      List<RunReport> reports = reports(store, mainCode, ending);
      if (ending.exitStatus() != 0
          && reports.stream().allMatch(it -> it.status() == Status.SUCCEEDED)) {
        // A later day of a range could not start.
        invocation.console().log("error: " + ending.message());
      }
      return Optional.of(new Result(ending.exitStatus(), reports));
    } catch (IceliftException e) {
      if (!alerted) {
        alerts.send(Alerts.Event.SUBMISSION_FAILED, mainCode, null, e.getMessage());
      }
      throw e;
    }
  }

  private Ending follow(ConfigStore store, Launch launch) {
    Settings settings = workspace.settings();
    if (settings.spark().home() == null) {
      throw new IceliftException(
          Fault.USAGE,
          "The master %s needs your cluster's spark-submit. Set spark.home in the settings."
              .formatted(settings.spark().master()));
    }
    try (RelayedProgress progress = new RelayedProgress(invocation.console())) {
      return new SubmittedRuns(settings, store).submit(launch, cancellation, progress);
    }
  }

  private static List<RunReport> reports(ConfigStore store, String mainCode, Ending ending) {
    if (ending.runIds().isEmpty()) {
      String why = requireNonNullElse(ending.message(), "There was nothing to run.");
      return List.of(
          new RunReport(null, mainCode, null, Status.SKIPPED, null, null, 0L, why, List.of()));
    }
    return ending.runIds().stream()
        .map(id -> RunReport.of(store.history().find(id).orElseThrow()))
        .toList();
  }
}
