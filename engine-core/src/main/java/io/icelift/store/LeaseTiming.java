package io.icelift.store;

import java.time.Duration;

/** How often a lease is renewed, and how long it outlasts its last renewal. */
public record LeaseTiming(Duration heartbeat, Duration term) {
  public static final LeaseTiming DEFAULT =
      new LeaseTiming(Duration.ofSeconds(1), Duration.ofSeconds(15));

  /** How long after a renewal a commit may begin. The rest of the term is for finishing it. */
  Duration certainty() {
    return term.dividedBy(3);
  }

  Duration poll() {
    return heartbeat.dividedBy(5);
  }
}
