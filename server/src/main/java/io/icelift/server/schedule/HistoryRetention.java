package io.icelift.server.schedule;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.IceliftException;
import io.icelift.store.Activity;
import io.icelift.store.ConfigStore;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes old runs from the history, at once and then every hour, until it is closed. */
public final class HistoryRetention implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryRetention.class);
  private static final Duration INTERVAL = Duration.ofHours(1);

  private final Cancellation stop = new Cancellation();

  /** With a null retention, it deletes nothing. */
  public HistoryRetention(ConfigStore store, @Nullable Duration retention) {
    if (retention != null) {
      Threads.start(
          "icelift-retention",
          () -> {
            do {
              sweep(new Activity(store), retention);
            } while (!stop.await(INTERVAL));
          });
    }
  }

  private void sweep(Activity activity, Duration retention) {
    Instant before = Instant.now().minus(retention);
    try {
      long deleted = activity.deleteRunsBefore(before, stop);
      if (deleted > 0) {
        LOG.info("Deleted {} runs from before {} from the history.", deleted, before);
      }
    } catch (IceliftException e) {
      LOG.warn("Old runs stay in the history for now: {}", e.getMessage());
    }
  }

  @Override
  public void close() {
    stop.cancel("The server is stopping.");
  }
}
