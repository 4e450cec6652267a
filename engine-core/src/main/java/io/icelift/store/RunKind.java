package io.icelift.store;

/** Which command a row of the run history stands for. */
public enum RunKind {
  RUN,
  UNDO,
  /** {@code reconcile --repair}. */
  REPAIR
}
