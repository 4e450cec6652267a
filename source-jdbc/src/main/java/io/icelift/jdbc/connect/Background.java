package io.icelift.jdbc.connect;

import java.time.Duration;

/** Runs driver calls that may block for as long as a server stays silent. */
final class Background {
  private Background() {}

  /** The thread inherits the caller's context class loader, and never keeps the JVM alive. */
  static Thread start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }

  /** Waits for the work, but no longer than the limit. */
  static void attempt(String name, Duration limit, Runnable work) {
    // A task that is being killed has been interrupted, and still has to clean up in order.
    boolean interrupted = Thread.interrupted();
    try {
      start(name, work).join(limit.toMillis());
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
