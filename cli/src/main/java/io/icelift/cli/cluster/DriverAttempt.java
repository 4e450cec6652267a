package io.icelift.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import io.icelift.alert.Alerts;
import io.icelift.cli.wiring.Submission;
import io.icelift.cli.wiring.Workspace;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.store.ConfigStore;
import io.icelift.store.Submissions;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The driver's side of a submission. Of all attempts of one application only the first runs: YARN
 * would repeat statements that have taken effect, with no one having asked for that.
 */
public final class DriverAttempt {
  private static final Logger LOG = LoggerFactory.getLogger(DriverAttempt.class);
  private static final Duration HEARTBEAT = Duration.ofSeconds(1);

  /**
   * How a command ended that did not fail as a whole.
   *
   * @param message why it failed, or had nothing to do
   */
  public record Verdict(int exitStatus, @Nullable String message) {}

  private final Submissions submissions;
  private final String key;
  private final Cancellation cancellation;
  private final List<String> runIds = new CopyOnWriteArrayList<>();

  DriverAttempt(Submissions submissions, String key, Cancellation cancellation) {
    this.submissions = submissions;
    this.key = key;
    this.cancellation = cancellation;
  }

  /** Does the work {@link #once} if this process is the driver of a submission, else plainly. */
  public static Verdict around(
      Workspace workspace,
      String mainCode,
      Cancellation cancellation,
      Function<Consumer<String>, Verdict> work) {
    Optional<String> key = new Submission(System.getProperties()).key();
    if (key.isEmpty()) {
      return work.apply(runId -> {});
    }
    Alerts alerts = new Alerts(workspace.settings().alertWebhook());
    try (ConfigStore store = open(workspace, mainCode, alerts)) {
      return new DriverAttempt(new Submissions(store), key.get(), cancellation)
          .once(mainCode, alerts, work);
    }
  }

  private static ConfigStore open(Workspace workspace, String mainCode, Alerts alerts) {
    try {
      return workspace.openStore();
    } catch (IceliftException e) {
      // An Icelift that submitted this driver finds no outcome, and sends the alert itself.
      if (System.getProperty(Submissions.KEY_PROPERTY) == null) {
        alerts.send(Alerts.Event.RUN_FAILED, mainCode, null, e.getMessage());
      }
      throw e;
    }
  }

  /**
   * Does the work and records its end, or else repeats the end of the attempt that did.
   *
   * @param work is given what to tell of each run's id
   */
  Verdict once(String mainCode, Alerts alerts, Function<Consumer<String>, Verdict> work) {
    String driver = UUID.randomUUID().toString();
    submissions.open(key);
    Submissions.Row row = submissions.claim(key, driver);
    if (row.driver() == null) {
      throw new IceliftException(Fault.CANCELLED, row.stopReason() + " Nothing ran.");
    }
    if (!driver.equals(row.driver())) {
      return repeat(row, mainCode, alerts);
    }
    CountDownLatch ended = new CountDownLatch(1);
    Threads.start("icelift-submission", () -> beatUntil(ended));
    try {
      Verdict verdict = work.apply(runIds::add);
      end(verdict.exitStatus(), null, verdict.message());
      return verdict;
    } catch (IceliftException e) {
      end(e.fault().exitStatus(), e.fault(), e.getMessage());
      throw e;
    } catch (RuntimeException | Error e) {
      end(Fault.INTERNAL.exitStatus(), Fault.INTERNAL, "Icelift failed unexpectedly: " + e);
      throw e;
    } finally {
      ended.countDown();
    }
  }

  private Verdict repeat(Submissions.Row first, String mainCode, Alerts alerts) {
    Integer status = first.exitStatus();
    String message = requireNonNullElse(first.message(), "It succeeded.");
    if (status == null) {
      status = Fault.EXTERNAL.exitStatus();
      message = "The driver died or went silent. Run the task again, or finish it with --resume.";
      submissions.end(key, status, Fault.EXTERNAL, message);
      String runId = first.runIds().stream().reduce((earlier, later) -> later).orElse(null);
      alerts.send(Alerts.Event.RUN_FAILED, mainCode, runId, message);
    }
    message = "Only the first attempt of an application runs, and it ended so: " + message;
    LOG.warn("{}", message);
    return new Verdict(status, message);
  }

  private void beatUntil(CountDownLatch ended) {
    while (!Threads.await(ended, HEARTBEAT)) {
      try {
        String stopReason = beat().stopReason();
        if (stopReason != null) {
          cancellation.cancel(stopReason);
        }
      } catch (IceliftException e) {
        LOG.debug("A heartbeat failed", e);
      }
    }
  }

  private synchronized Submissions.Row beat() {
    return submissions.beat(key, List.copyOf(runIds));
  }

  private void end(int exitStatus, @Nullable Fault fault, @Nullable String message) {
    try {
      beat();
      submissions.end(key, exitStatus, fault, message == null ? null : Secrets.redact(message));
    } catch (IceliftException e) {
      LOG.warn(
          "Whoever submitted this application will not learn how it ended. {}", e.getMessage());
    }
  }
}
