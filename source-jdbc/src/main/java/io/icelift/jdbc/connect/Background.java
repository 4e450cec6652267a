package io.icelift.jdbc.connect;

import io.icelift.engine.Threads;
import java.time.Duration;

/** Runs driver calls that may block for as long as a server stays silent. */
final class Background {
  private Background() {}

  /** Waits for the work, but no longer than the limit. */
  static void attempt(String name, Duration limit, Runnable work) {
    // A task that is being killed has been interrupted, and still has to clean up in order.
    boolean interrupted = Thread.interrupted();
    try {
      Threads.start(name, work).join(limit.toMillis());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
