package io.icelift.server.schedule;

import io.icelift.alert.Alerts;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RunOutcome;
import io.icelift.settings.Settings;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.WatchStore;
import java.time.Clock;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs main tasks as their {@code schedule_cron} says. It claims a firing only when it can start
 * the run, so one that has to wait is left for whichever server is free first.
 */
public final class CronRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CronRunner.class);
  private static final Duration POLL = Duration.ofSeconds(2);

  private final Schedules schedules;
  private final WatchStore watched;
  private final Launcher launcher;
  private final Alerts alerts;
  private final Duration timeout;
  private final int mostRuns;
  private final Cancellation stop = new Cancellation();
  private final Map<String, CompletableFuture<Void>> running = new ConcurrentHashMap<>();
  private boolean failing;

  CronRunner(Settings settings, ConfigStore store, Launcher launcher, Clock clock, int mostRuns) {
    this.schedules = new Schedules(store, clock);
    this.watched = new WatchStore(store);
    this.launcher = launcher;
    this.alerts = new Alerts(settings.alertWebhook());
    this.timeout = settings.watch().runTimeout();
    this.mostRuns = mostRuns;
  }

  /** Fires until it is closed, with at most so many runs at a time. */
  public static CronRunner start(Settings settings, ConfigStore store, int mostRuns) {
    CronRunner runner =
        new CronRunner(
            settings,
            store,
            Launcher.ofTasks(settings, store),
            Clock.system(settings.timezone()),
            mostRuns);
    Threads.start(
        "icelift-schedule",
        () -> {
          do {
            runner.fireDue();
          } while (!runner.stop.await(POLL));
        });
    LOG.info("Firing schedules in the zone {}.", settings.timezone());
    return runner;
  }

  synchronized void fireDue() {
    running.values().removeIf(CompletableFuture::isDone);
    try {
      for (Schedules.Due due : schedules.due(code -> true)) {
        if (stop.reason().isEmpty()
            && running.size() < mostRuns
            && !running.containsKey(Codes.fold(due.mainCode()))
            && !isWatched(due.mainCode())
            && schedules.claim(due)) {
          running.put(
              Codes.fold(due.mainCode()),
              CompletableFuture.runAsync(
                  () -> run(due), work -> Threads.start("icelift-scheduled-run", work)));
        }
      }
      failing = false;
    } catch (RuntimeException | Error e) {
      // This is tried every few seconds.
      if (!failing) {
        LOG.error("No schedule is fired until this is over: {}", e.getMessage(), e);
      }
      failing = true;
    }
  }

  /** Waits for the runs that it has launched, but no longer than one takes to stop. */
  synchronized void awaitRuns() {
    CompletableFuture.allOf(running.values().toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, Launcher.LONGEST_STOP.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  /** Stops the runs that it has launched, and waits for that. It does not close the store. */
  @Override
  public void close() {
    stop.cancel("The server is stopping.");
    awaitRuns();
  }

  /** The watcher fires its own tasks, after a look at their files. */
  private boolean isWatched(String mainCode) {
    return watched.stateOf(mainCode).filter(state -> !state.directory().isEmpty()).isPresent();
  }

  private void run(Schedules.Due due) {
    String code = due.mainCode();
    LocalDate bizDate = due.latest().toLocalDate().minusDays(1);
    if (due.first().isBefore(due.latest())) {
      LOG.warn(
          "The firings of {} from {} to {} count as one. If each business date needs its run, use icelift run --biz-date for the others.",
          code,
          due.first(),
          due.latest());
    }
    LOG.info("The schedule of {} fires, for business date {}.", code, bizDate);
    RunOutcome outcome;
    try {
      outcome = launcher.run(Launch.ofFiring(code, bizDate, timeout), stop);
    } catch (RuntimeException | Error e) {
      outcome = RunOutcome.of(e);
    }
    if (outcome.succeeded()) {
      LOG.info("{} succeeded{}.", code, outcome.runId() == null ? "" : ": run " + outcome.runId());
      return;
    }
    String message =
        "%s failed for business date %s. %s".formatted(code, bizDate, outcome.message());
    LOG.error("{}", message);
    if (!outcome.reported()) {
      alerts.send(Alerts.Event.SUBMISSION_FAILED, code, outcome.runId(), message);
    }
  }
}
