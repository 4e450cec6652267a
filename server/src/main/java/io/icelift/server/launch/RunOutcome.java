package io.icelift.server.launch;

import io.icelift.error.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * How a launched run ended.
 *
 * @param runId null if nothing ran
 * @param message why it failed, or had nothing to do
 * @param reported whether the run lived to give its own result, and so has sent its own alert
 */
public record RunOutcome(
    boolean succeeded, @Nullable String runId, @Nullable String message, boolean reported) {
  /** Of a launch that threw. */
  public static RunOutcome of(Throwable failure) {
    return new RunOutcome(false, null, Secrets.redact(String.valueOf(failure.getMessage())), false);
  }
}
