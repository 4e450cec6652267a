package io.icelift.jdbc.connect;

import io.icelift.engine.Cancellation;

/**
 * Counts connections. Unlike a semaphore it grants part of a request, and a wait can be cancelled.
 */
public final class Permits {
  private int free;

  public Permits(int count) {
    this.free = count;
  }

  /** Waits until one is free, then takes as many of those wanted as are. */
  public int take(int wanted, Cancellation cancellation) {
    try (var unused = cancellation.onCancel(() -> give(0))) {
      synchronized (this) {
        cancellation.check();
        while (free == 0) {
          wait();
          cancellation.check();
        }
        int taken = Math.min(wanted, free);
        free -= taken;
        return taken;
      }
    } catch (InterruptedException e) {
      throw Failures.interrupted(e);
    }
  }

  public synchronized void give(int count) {
    free += count;
    notifyAll();
  }
}
