package io.icelift.server.watch;

import io.icelift.alert.Alerts;
import io.icelift.engine.Cancellation;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RunOutcome;
import io.icelift.server.launch.ScheduleProcessingException;
import io.icelift.server.watch.RootReport.Run;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.Digests;
import io.icelift.store.RunRow;
import io.icelift.store.RunSummary;
import io.icelift.store.Status;
import io.icelift.store.WatchState;
import io.icelift.store.WatchStore;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Launches the run that a main task is owed, and records how it ended. */
final class Submitter {
  private static final Logger LOG = LoggerFactory.getLogger(Submitter.class);
  private static final Duration POLL = Duration.ofSeconds(1);

  record Result(Run run, @Nullable String runId, @Nullable String error) {
    static final Result NONE = new Result(Run.NONE, null, null);
  }

  private final ConfigStore config;
  private final WatchStore store;
  private final Launcher launcher;
  private final Alerts alerts;
  private final Duration timeout;
  private final Cancellation stop;

  Submitter(
      ConfigStore config, Launcher launcher, Alerts alerts, Duration timeout, Cancellation stop) {
    this.config = config;
    this.store = new WatchStore(config);
    this.launcher = launcher;
    this.alerts = alerts;
    this.timeout = timeout;
    this.stop = stop;
  }

  /** Returns once no run is owed, or one has failed. */
  Result submitIfDue(String mainCode) {
    // A main code may be as long as a lease's key.
    String subject = Digests.sha256(Codes.fold(mainCode).getBytes(StandardCharsets.UTF_8));
    Result result = Result.NONE;
    while (result.run() != Run.FAILED && state(mainCode).isDue()) {
      result = new Turns(config.leases(), stop).take(subject, waited -> serve(mainCode, waited));
    }
    return result;
  }

  private Result serve(String mainCode, boolean afterAnother) {
    WatchState state = state(mainCode);
    if (!state.isDue()) {
      return Result.NONE;
    }
    if (afterAnother && state.error() != null && state.submitted() == state.wanted()) {
      // The other watcher has only just tried, and has said so.
      return new Result(Run.FAILED, null, state.error());
    }
    if (state.submitted() > state.served()) {
      // The run may have outlived its watcher, or somebody may have repeated it by hand.
      Optional<RunRow> since = awaitRunAfter(mainCode, state.submittedAfterRun());
      if (since.filter(Submitter::didAll).isPresent()) {
        return succeeded(mainCode, state.submitted(), since.get().runId(), null);
      }
      if (since.filter(run -> run.status() == Status.RUNNING).isPresent()) {
        return failed(mainCode, outcomeOf(since.get()), null);
      }
    }
    return submit(state);
  }

  private Result submit(WatchState state) {
    String mainCode = state.mainCode();
    long lastRun = lastRun(mainCode).map(RunRow::runNumber).orElse(0L);
    store.submitting(state, lastRun);
    LOG.info("Submitting {}.", mainCode);
    RunOutcome outcome;
    try {
      outcome = launcher.run(Launch.ofTask(mainCode, state.sparkConf(), timeout), stop);
    } catch (ScheduleProcessingException e) {
      return failed(mainCode, new RunOutcome(false, null, e.getMessage(), false), e);
    }
    return outcome.succeeded()
        ? succeeded(mainCode, state.wanted(), outcome.runId(), outcome.message())
        : failed(mainCode, outcome, null);
  }

  private Result succeeded(
      String mainCode, long wanted, @Nullable String runId, @Nullable String remark) {
    store.served(mainCode, wanted);
    if (runId == null) {
      LOG.info("{}", remark == null ? mainCode + " had nothing to run." : remark);
      return Result.NONE;
    }
    LOG.info("Run {} of {} succeeded.", runId, mainCode);
    return new Result(Run.SUCCEEDED, runId, null);
  }

  private Result failed(String mainCode, RunOutcome outcome, @Nullable Exception cause) {
    ScheduleProcessingException failure =
        new ScheduleProcessingException(
            "%s failed, and is tried again at the next scan. %s"
                .formatted(mainCode, outcome.message()),
            cause);
    LOG.error("{}: {}", failure.getClass().getSimpleName(), failure.getMessage(), failure);
    if (!outcome.reported() && stop.reason().isEmpty()) {
      alerts.send(Alerts.Event.SUBMISSION_FAILED, mainCode, outcome.runId(), failure.getMessage());
    }
    store.failed(mainCode, failure.getMessage());
    return new Result(Run.FAILED, outcome.runId(), failure.getMessage());
  }

  /**
   * The task's last run, if it came after the one with this number, once it has ended or is
   * overdue.
   */
  private Optional<RunRow> awaitRunAfter(String mainCode, long runNumber) {
    Instant deadline = Instant.now().plus(timeout);
    while (true) {
      Optional<RunRow> last = lastRun(mainCode).filter(run -> run.runNumber() > runNumber);
      if (last.isEmpty()
          || last.get().status() != Status.RUNNING
          || Instant.now().isAfter(deadline)) {
        return last;
      }
      stop.sleep(POLL);
    }
  }

  private Optional<RunRow> lastRun(String mainCode) {
    return config.history().latestOf(mainCode, 1).stream().findFirst().map(RunSummary::run);
  }

  private WatchState state(String mainCode) {
    return store.stateOf(mainCode).orElseThrow();
  }

  private static RunOutcome outcomeOf(RunRow run) {
    String message =
        run.status() == Status.RUNNING
            ? "Run %s is still going after watch.run_timeout, and is not this watcher's child. Stop it where it runs."
                .formatted(run.runId())
            : run.error();
    return new RunOutcome(didAll(run), run.runId(), message, false);
  }

  private static boolean didAll(RunRow run) {
    return run.status() == Status.SUCCEEDED
        && !run.dryRun()
        && run.subCodes().isEmpty()
        && run.resumes() == null;
  }
}
