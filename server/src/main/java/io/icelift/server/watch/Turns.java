package io.icelift.server.watch;

import io.icelift.engine.Cancellation;
import io.icelift.store.Lease;
import io.icelift.store.Leases;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** Lets watchers take turns, by the leases that keep runs apart. */
record Turns(Leases leases, Cancellation stop) {
  /**
   * Waits for the turn, and holds it during the work.
   *
   * @param work is told whether another watcher had the turn just before
   */
  <T> T take(String subject, Function<Boolean, T> work) {
    // Losing the lease cancels this, and must not stop the watcher.
    Cancellation wait = new Cancellation();
    AtomicBoolean waited = new AtomicBoolean();
    try (Cancellation.Registration unused =
            stop.onCancel(() -> wait.cancel(stop.reason().orElseThrow()));
        Lease unusedLease =
            leases.acquire(
                "(watcher) " + subject,
                UUID.randomUUID().toString(),
                /* waits= */ true,
                wait,
                message -> waited.set(true))) {
      return work.apply(waited.get());
    }
  }
}
