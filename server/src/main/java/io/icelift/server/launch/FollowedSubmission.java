package io.icelift.server.launch;

import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.server.launch.SubmittedRuns.Ending;
import io.icelift.server.launch.SubmittedRuns.Observer;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunHistory;
import io.icelift.store.Status;
import io.icelift.store.Submissions;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One submission, from spark-submit to its end. The driver has the last word: spark-submit may die
 * before it does, as on Ctrl-C, or exit with 0 although it failed.
 */
final class FollowedSubmission {
  private static final Logger LOG = LoggerFactory.getLogger(FollowedSubmission.class);
  private static final Pattern ANNOUNCEMENT =
      Pattern.compile("(?:Submitted application|Application report for) (application_\\d+_\\d+)");
  private static final String GIVEN_UP = "Its submitter has reported it as failed.";
  private static final int DIED_OF_A_SIGNAL = 128;

  /**
   * How long things may take.
   *
   * @param cleanUp from asking the driver to stop until its application is killed
   * @param silence after which a driver that has outlived spark-submit counts as dead
   */
  record Patience(Duration poll, Duration cleanUp, Duration silence) {
    // A command that is told to stop has 30 s in all, and the kill takes some of them.
    static final Patience DEFAULT =
        new Patience(Duration.ofMillis(500), Duration.ofSeconds(15), Duration.ofSeconds(16));
  }

  private final String key = UUID.randomUUID().toString();
  private final ProcessLauncher processes;
  private final Submissions submissions;
  private final RunHistory history;
  private final Patience patience;
  private final Observer observer;
  private final Cancellation abort = new Cancellation();
  private final Set<String> endedRuns = new HashSet<>();
  private Submissions.Row row;
  private Instant lastHeard = Instant.now();
  private @Nullable String stopReason;
  private @Nullable Instant abortAt;

  FollowedSubmission(
      ProcessLauncher processes, ConfigStore store, Patience patience, Observer observer) {
    this.processes = processes;
    this.submissions = new Submissions(store);
    this.history = store.history();
    this.patience = patience;
    this.observer = observer;
    this.row = submissions.open(key);
  }

  Ending run(Launch launch, Set<String> references, Cancellation cancellation) {
    Instant deadline = Instant.now().plus(launch.timeout());
    Launch unlimited =
        new Launch(
            launch.name(),
            launch.program(),
            launch.arguments(),
            launch.sparkConf(),
            Launch.NO_LIMIT);
    CompletableFuture<Child.Exit> process =
        CompletableFuture.supplyAsync(
            () -> processes.submit(unlimited, key, references, abort, this::readLine),
            work -> Threads.start("icelift-submit", work));
    try {
      while (true) {
        boolean exited = process.isDone();
        if (stopReason == null) {
          stopReason =
              cancellation
                  .reason()
                  .orElse(
                      Instant.now().isAfter(deadline)
                          ? ProcessLauncher.timedOut(launch.timeout())
                          : null);
        }
        poll(exited);
        if (exited && !driverMayGoOn()) {
          return ending(launch, process.join());
        }
        abortIfOverdue();
        new Cancellation().sleep(patience.poll());
      }
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      abort.cancel(requireNonNullElse(stopReason, "The submission has ended."));
    }
  }

  private void readLine(String line) {
    Matcher announcement = ANNOUNCEMENT.matcher(line);
    if (announcement.find()) {
      observer.application(announcement.group(1));
    }
  }

  private void poll(boolean exited) {
    try {
      Submissions.Row now = submissions.find(key);
      if (now.stopReason() == null && (stopReason != null || (exited && now.driver() == null))) {
        // Or an application that is still in a queue would run after it was given up for lost.
        now = submissions.stop(key, requireNonNullElse(stopReason, GIVEN_UP));
      }
      if (now.beats() != row.beats() || (row.driver() == null && now.driver() != null)) {
        lastHeard = Instant.now();
      }
      row = now;
      row.runIds().stream().filter(id -> !endedRuns.contains(id)).toList().forEach(this::relay);
    } catch (IceliftException e) {
      LOG.debug("The submission is looked up again shortly", e);
    }
  }

  private void relay(String runId) {
    history
        .find(runId)
        .ifPresent(
            detail -> {
              String application = detail.run().engineId();
              if (application != null) {
                observer.application(application);
              }
              observer.run(detail);
              if (detail.run().status() != Status.RUNNING) {
                endedRuns.add(runId);
              }
            });
  }

  private boolean driverMayGoOn() {
    return row.driver() != null
        && row.exitStatus() == null
        && abort.reason().isEmpty()
        && Instant.now().isBefore(lastHeard.plus(patience.silence()));
  }

  private void abortIfOverdue() {
    if (abortAt == null && (stopReason != null || row.exitStatus() != null)) {
      abortAt = Instant.now().plus(row.driver() == null ? Duration.ZERO : patience.cleanUp());
    }
    if (abortAt != null && !Instant.now().isBefore(abortAt)) {
      abort.cancel(requireNonNullElse(stopReason, "Its driver has ended."));
    }
  }

  private Ending ending(Launch launch, Child.Exit exit) {
    Integer status = row.exitStatus();
    boolean cutShort = abort.reason().isPresent() || exit.status() > DIED_OF_A_SIGNAL;
    // One that has recorded its end is left to finish, so that YARN shows the same outcome.
    String remains = cutShort && status == null ? processes.kill(launch.name(), key) : "";
    if (status != null) {
      return new Ending(status, row.runIds(), row.fault(), row.message(), true);
    }
    try {
      submissions.stop(key, GIVEN_UP);
    } catch (IceliftException e) {
      LOG.debug("A driver that wakes is not told to stop", e);
    }
    Fault fault = row.driver() == null ? Fault.USAGE : Fault.EXTERNAL;
    String message =
        (row.driver() == null
                ? "Its driver did not get as far as a run."
                : "Its driver died or went silent, and recorded no outcome.")
            + " spark-submit ended with status %d after:\n%s"
                .formatted(exit.status(), exit.lastWords());
    if (stopReason != null) {
      fault = Fault.CANCELLED;
      message = stopReason;
    }
    return new Ending(fault.exitStatus(), row.runIds(), fault, message + remains, false);
  }
}
