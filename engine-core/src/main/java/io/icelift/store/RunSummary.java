package io.icelift.store;

/** A run, and the totals of its sub-tasks. */
public record RunSummary(RunRow run, Totals totals) {
  public record Totals(
      long subTasks,
      long succeeded,
      long failed,
      long rowsRead,
      long rowsWritten,
      long rowsDeleted) {}
}
