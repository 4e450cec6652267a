package io.icelift.server.http;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.Map;

/**
 * The wrong tokens of the last minute, from all callers together: behind a proxy they have one
 * address, and a guesser may have many. A client that repeats one stale token counts once.
 */
final class Guesses {
  static final int MOST = 20;
  static final Duration WITHIN = Duration.ofMinutes(1);

  private final InstantSource clock;
  private final Map<String, Instant> firstSeen = new HashMap<>();

  Guesses(InstantSource clock) {
    this.clock = clock;
  }

  /** Whether the caller may learn if this token is right. */
  synchronized boolean admit(String token, boolean right) {
    Instant now = clock.instant();
    firstSeen.values().removeIf(seen -> !seen.plus(WITHIN).isAfter(now));
    if (firstSeen.size() >= MOST) {
      return false;
    }
    if (!right) {
      firstSeen.putIfAbsent(token, now);
    }
    return true;
  }
}
