package io.icelift.store;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.time.Duration;
import java.util.function.Consumer;

/** Keeps the runs of one main task apart. */
public final class Leases {
  private final Sessions sessions;
  private final LeaseTiming timing;

  Leases(Sessions sessions, LeaseTiming timing) {
    this.sessions = sessions;
    this.timing = timing;
  }

  /** Has a run cancel itself at its next heartbeat, wherever it is. False if it holds no lease. */
  public boolean askToStop(String runId, String reason) {
    return sessions.call(LeaseMapper.class, mapper -> mapper.askToStop(runId, reason));
  }

  /**
   * Takes a main task's lease. A holder that is silent is watched until it renews its lease, which
   * shows that it is alive, or until the lease runs out.
   *
   * @param waits whether to wait for a live holder too
   * @param cancellation ends the wait; cancelled in turn if the lease is later lost
   * @param onWait told, once per holder, what is being waited for
   * @throws IceliftException of {@link Fault#BUSY} if the holder is alive and {@code waits} is
   *     false
   */
  public Lease acquire(
      String mainCode,
      String runId,
      boolean waits,
      Cancellation cancellation,
      Consumer<String> onWait) {
    String key = Codes.fold(mainCode);
    LeaseRow watched = null;
    long watchedSince = 0;
    String announced = null;
    while (true) {
      cancellation.check();
      Lease.Moment asked = Lease.Moment.now();
      LeaseRow held = sessions.call(LeaseMapper.class, mapper -> mapper.find(key)).orElse(null);
      if (held == null) {
        if (sessions.insertIfAbsent(
            LeaseMapper.class,
            mapper -> mapper.insert(key, runId, ThisProcess.INSTANCE, timing.term().toMillis()))) {
          return Lease.begin(sessions, timing, key, runId, asked, cancellation);
        }
        continue;
      }
      if (watched == null || !held.isUnchangedSince(watched)) {
        if (watched != null && !waits) {
          throw new IceliftException(
              Fault.BUSY,
              "Main task "
                  + mainCode
                  + " is held by "
                  + held.holder()
                  + ", which is alive. Let it finish, or run with --wait.");
        }
        watched = held;
        watchedSince = System.nanoTime();
      }
      Duration silence = Duration.ofNanos(System.nanoTime() - watchedSince);
      // Our own id means an insert whose answer was lost. The silence counts in case the database's
      // clock was set back.
      if (held.runId().equals(runId)
          || held.isAbandoned()
          || silence.compareTo(timing.term()) > 0) {
        sessions.call(LeaseMapper.class, mapper -> mapper.evictUnlessRenewed(key, held));
        continue;
      }
      if (!held.runId().equals(announced)
          && (waits || silence.compareTo(timing.heartbeat().multipliedBy(2)) > 0)) {
        announced = held.runId();
        onWait.accept(
            waits
                ? "Waiting for " + held.holder() + " to finish."
                : "Waiting %d s for the lease of %s, which is silent, to run out."
                    .formatted(held.remainingMs() / 1000 + 1, held.holder()));
      }
      cancellation.sleep(timing.poll());
    }
  }
}
