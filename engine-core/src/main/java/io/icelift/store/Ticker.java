package io.icelift.store;

import io.icelift.engine.Threads;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** Repeats a chore on a daemon thread that is never interrupted, as that can close H2's file. */
final class Ticker implements AutoCloseable {
  private final String name;
  private final CountDownLatch closed = new CountDownLatch(1);

  Ticker(String name) {
    this.name = name;
  }

  void every(Duration interval, Runnable chore) {
    Threads.start(
        name,
        () -> {
          while (!Threads.await(closed, interval)) {
            chore.run();
          }
        });
  }

  @Override
  public void close() {
    closed.countDown();
  }
}
