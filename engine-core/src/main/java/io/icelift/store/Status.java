package io.icelift.store;

/** Where a run or one of its sub-tasks stands. */
public enum Status {
  /** A sub-task whose turn has not come. */
  PENDING,
  RUNNING,
  SUCCEEDED,
  FAILED,
  /** Never started. */
  SKIPPED,
  /** Stopped by a signal or by the loss of the lease. */
  CANCELLED,
  /** Its process died or went silent without recording an outcome. */
  KILLED
}
