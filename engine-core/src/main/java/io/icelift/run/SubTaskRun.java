package io.icelift.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lineage.Trace;
import io.icelift.store.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;

/**
 * Runs one sub-task on a thread of its own, and stops it at its time-out or when the run is
 * cancelled.
 */
final class SubTaskRun {
  // An interrupt can close H2's file or leave a commit's outcome unknown, so it is the last resort.
  private static final Duration GRACE = Duration.ofSeconds(3);
  private static final int GRACES_FOR_A_WRITE = 20;
  private static final Duration NO_TIMEOUT = Duration.ofMillis(Long.MAX_VALUE);

  private final RunScope run;
  private final Step step;
  private final Cancellation cancellation = new Cancellation();
  private final SupervisedSession session;
  private final CountDownLatch ended = new CountDownLatch(1);
  private final CountDownLatch endedOrCancelled = new CountDownLatch(1);
  private volatile boolean returned;
  private volatile @Nullable Throwable failure;

  SubTaskRun(RunScope run, Step step) {
    this.run = run;
    this.step = step;
    this.session = new SupervisedSession(run, step.task().config().key(), cancellation);
  }

  SubTaskResult execute(Instant startedAt) {
    long start = System.nanoTime();
    Duration timeout = requireNonNullElse(step.task().config().options().timeout(), NO_TIMEOUT);
    Thread worker = Threads.start("icelift-" + step.task().code(), this::work);
    boolean timedOut;
    try (Cancellation.Registration unused =
        run.cancellation().onCancel(endedOrCancelled::countDown)) {
      timedOut = !Threads.await(endedOrCancelled, timeout);
    }
    String stopReason =
        timedOut
            ? "Stopped at its time-out of "
                + timeout.toString().substring(2).toLowerCase(Locale.ROOT)
                + ". Raise the option timeout, or find what slowed it."
            : run.cancellation().reason().orElse(null);
    boolean interrupted = stopReason != null && ended.getCount() > 0 && stop(worker, stopReason);

    Duration duration = Duration.ofNanos(System.nanoTime() - start);
    // A processor that swallows the interrupt and returns has not done its work, unless it
    // published.
    if (returned && !(interrupted && session.results().loads().isEmpty())) {
      return step.result(Status.SUCCEEDED, startedAt, duration, session.results(), null, null);
    }
    if (stopReason != null) {
      String abandoned =
          ended.getCount() > 0
              ? " Its processor would not stop, and was left behind without the right to write."
              : "";
      return step.result(
          timedOut ? Status.FAILED : Status.CANCELLED,
          startedAt,
          duration,
          session.results(),
          stopReason + abandoned,
          null);
    }
    Throwable cause = requireNonNull(failure);
    return step.result(
        Status.FAILED,
        startedAt,
        duration,
        session.results(),
        cause instanceof IceliftException expected
            ? expected.getMessage()
            : Failures.describe(cause),
        Failures.stackTrace(cause));
  }

  Trace trace() {
    return session.results().trace();
  }

  /** Whether all that it did was to load, which is harmless to repeat. */
  boolean onlyLoaded() {
    return !session.ranStatements() && !session.results().loads().isEmpty();
  }

  /** Whether it failed for the settings, as when Spark cannot start, and not for its own row. */
  boolean failedOnSettings() {
    return failure instanceof IceliftException expected && expected.fault() == Fault.USAGE;
  }

  private void work() {
    try {
      Thread.currentThread().setContextClassLoader(run.plugins());
      session.open();
      requireNonNull(step.task().processor()).execute(session, step.task().config());
      returned = true;
    } catch (Throwable e) {
      failure = e;
    } finally {
      try {
        // Cleaning up may touch H2's file.
        boolean unused = Thread.interrupted();
        session.close();
      } finally {
        ended.countDown();
        endedOrCancelled.countDown();
      }
    }
  }

  /** Whether it took an interrupt. */
  private boolean stop(Thread worker, String reason) {
    // Apart, because breaking off a read can itself block on a silent server.
    Threads.start("icelift-cancel-" + step.task().code(), () -> cancellation.cancel(reason));
    int graces = 0;
    do {
      if (Threads.await(ended, GRACE)) {
        return false;
      }
    } while ((session.isWriting() || returned) && ++graces < GRACES_FOR_A_WRITE);
    boolean cutShort = !returned;
    worker.interrupt();
    Threads.await(ended, GRACE);
    return cutShort;
  }
}
