package io.icelift.server.http;

import io.icelift.engine.Threads;
import io.javalin.config.RoutesConfig;
import io.javalin.http.HttpStatus;
import io.javalin.http.ServiceUnavailableResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves {@code /health}. It needs no token, so it tells no cause, and callers share one probe. */
final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(2);

  private final Runnable probe;
  private CompletableFuture<Boolean> latest = CompletableFuture.completedFuture(true);

  record Healthy(String status) {}

  /** Takes what throws unless the config database answers. */
  Health(Runnable probe) {
    this.probe = probe;
  }

  void register(RoutesConfig routes) {
    routes.get(
        "/health",
        request -> {
          if (!ask()
              .copy()
              .completeOnTimeout(false, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
              .join()) {
            throw new ServiceUnavailableResponse(
                "The config database does not answer. The server's log says why.");
          }
          JsonReplies.send(request, HttpStatus.OK, new Healthy("OK"));
        },
        Access.ANYONE);
  }

  private synchronized CompletableFuture<Boolean> ask() {
    if (latest.isDone()) {
      latest =
          CompletableFuture.supplyAsync(
              this::answers, work -> Threads.start("icelift-health", work));
    }
    return latest;
  }

  private boolean answers() {
    try {
      probe.run();
      return true;
    } catch (RuntimeException e) {
      LOG.warn("Unhealthy: {}", e.getMessage());
      return false;
    }
  }
}
