package io.icelift.store;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A run's hold on its main task, renewed in the background until it is closed. */
public final class Lease implements AutoCloseable {
  private static final String LOST =
      "This run lost its lease, having been silent for too long, and another run may have taken the task over.";
  private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

  /** By both local clocks: the steady one stands still while a machine is suspended. */
  record Moment(long nanos, Instant wall) {
    static Moment now() {
      return new Moment(System.nanoTime(), Instant.now());
    }

    boolean isWithin(Duration span) {
      return System.nanoTime() - nanos < span.toNanos() && Instant.now().isBefore(wall.plus(span));
    }
  }

  private final Sessions sessions;
  private final LeaseTiming timing;
  private final String mainKey;
  private final String runId;
  private final Cancellation run;
  private final Ticker heartbeat = new Ticker("icelift-lease");
  private final AtomicBoolean held = new AtomicBoolean(true);
  private volatile Moment renewalAsked;

  private Lease(
      Sessions sessions,
      LeaseTiming timing,
      String mainKey,
      String runId,
      Moment asked,
      Cancellation run) {
    this.sessions = sessions;
    this.timing = timing;
    this.mainKey = mainKey;
    this.runId = runId;
    this.renewalAsked = asked;
    this.run = run;
  }

  static Lease begin(
      Sessions sessions,
      LeaseTiming timing,
      String mainKey,
      String runId,
      Moment asked,
      Cancellation run) {
    Lease lease = new Lease(sessions, timing, mainKey, runId, asked, run);
    lease.heartbeat.every(timing.heartbeat(), lease::beat);
    return lease;
  }

  public String runId() {
    return runId;
  }

  /**
   * Throws unless the lease is certainly held, with most of its term ahead. Asks the database only
   * when the heartbeat has fallen behind.
   *
   * @throws IceliftException of {@link Fault#CANCELLED} if it is lost, or {@link Fault#PASSING} if
   *     the database cannot tell
   */
  public void check() {
    if (held.get() && !renewalAsked.isWithin(timing.certainty())) {
      try {
        renew();
      } catch (IceliftException e) {
        throw unconfirmed(e.getMessage());
      }
    }
    if (!held.get()) {
      throw new IceliftException(Fault.CANCELLED, LOST);
    }
    if (!renewalAsked.isWithin(timing.certainty())) {
      throw unconfirmed("The config database is answering too slowly. Check its load.");
    }
  }

  /** Releases the lease; if the database cannot be reached, it runs out by itself. */
  @Override
  public void close() {
    heartbeat.close();
    held.set(false);
    try {
      sessions.call(LeaseMapper.class, mapper -> mapper.release(mainKey, runId));
    } catch (IceliftException e) {
      LOG.debug("The lease is left to run out", e);
    }
  }

  String mainKey() {
    return mainKey;
  }

  private void beat() {
    try {
      renew();
      sessions
          .call(LeaseMapper.class, mapper -> mapper.stopReason(mainKey, runId))
          .ifPresent(run::cancel);
    } catch (IceliftException e) {
      LOG.debug("A heartbeat failed", e);
    }
  }

  private void renew() {
    Moment asked = Moment.now();
    if (sessions.call(
        LeaseMapper.class, mapper -> mapper.renew(mainKey, runId, timing.term().toMillis()))) {
      renewalAsked = asked;
    } else if (held.getAndSet(false)) {
      heartbeat.close();
      run.cancel(LOST);
    }
  }

  private static IceliftException unconfirmed(String cause) {
    return new IceliftException(
        Fault.PASSING,
        "This write was held back, because the run cannot confirm its lease. " + cause);
  }
}
