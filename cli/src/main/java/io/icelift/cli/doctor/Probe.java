package io.icelift.cli.doctor;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Causes;
import io.icelift.error.IceliftException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * A check on a thread of its own, which is left behind if it does not answer in time. Whatever it
 * throws becomes a finding.
 */
public final class Probe {
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<List<Finding>> findings;

  public interface Check extends Function<Cancellation, List<Finding>> {}

  /** Starts the check. */
  public Probe(String subject, Duration patience, Check check) {
    Finding silence =
        Finding.failed(
            subject,
            "No answer within %s s. Check its host and port, that it is up, and that no firewall or lock is in the way. If it is only slow, raise --timeout."
                .formatted(patience.toSeconds()));
    this.findings =
        CompletableFuture.supplyAsync(
                () -> check.apply(cancellation), work -> Threads.start("icelift-doctor", work))
            .exceptionally(failure -> List.of(Finding.failed(subject, words(failure))))
            .completeOnTimeout(List.of(silence), patience.toMillis(), TimeUnit.MILLISECONDS);
  }

  /** Waits for them. */
  public List<Finding> findings() {
    List<Finding> found = findings.join();
    cancellation.cancel("The check is over.");
    return found;
  }

  /** A failure's message, or where a class is missing, what to do about that. */
  static String words(Throwable failure) {
    if (lacksClass(failure)) {
      return "A client library is missing (%s). Put its jars into lib/drivers, and give them to spark-submit with --jars."
          .formatted(Causes.root(failure).getMessage());
    }
    return Causes.chain(failure).stream()
        .filter(IceliftException.class::isInstance)
        .map(Throwable::getMessage)
        .findFirst()
        .orElseGet(() -> "The check failed unexpectedly: " + Causes.root(failure));
  }

  static boolean lacksClass(Throwable failure) {
    Throwable root = Causes.root(failure);
    return root instanceof ClassNotFoundException || root instanceof NoClassDefFoundError;
  }
}
