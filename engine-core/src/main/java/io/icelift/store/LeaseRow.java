package io.icelift.store;

import org.jspecify.annotations.Nullable;

/**
 * A row of {@code t_etl_v2_lease}.
 *
 * @param remainingMs until it expires, by the database's clock
 */
record LeaseRow(
    String runId, String host, long pid, @Nullable String pidScope, long beats, long remainingMs) {
  boolean isAbandoned() {
    return remainingMs <= 0 || ThisProcess.INSTANCE.knowsToBeDead(pidScope, pid);
  }

  /** Whether nobody renewed or took the lease between the two readings. */
  boolean isUnchangedSince(LeaseRow earlier) {
    return runId.equals(earlier.runId) && beats == earlier.beats;
  }

  String holder() {
    return "run " + runId + " (process " + pid + " on " + host + ")";
  }
}
