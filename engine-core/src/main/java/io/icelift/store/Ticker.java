package io.icelift.store;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Repeats a chore on a daemon thread that is never interrupted, as that can close H2's file. */
final class Ticker implements AutoCloseable {
  private final String name;
  private final CountDownLatch closed = new CountDownLatch(1);

  Ticker(String name) {
    this.name = name;
  }

  void every(Duration interval, Runnable chore) {
    Thread thread =
        new Thread(
            () -> {
              try {
                while (!closed.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
                  chore.run();
                }
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    closed.countDown();
  }
}
