package io.icelift.error;

/** Whose problem a failure is, which decides the exit status and whether to try again. */
public enum Fault {
  /** Bad usage, settings or main task: nothing ran. */
  USAGE(2),
  /** Another live run holds the task. */
  BUSY(3),
  /** A sub-task's row asks for something that cannot be done. */
  CONFIG(1),
  /** A value or row cannot arrive as it is. */
  DATA(1),
  /** A source, catalog or file system refused, and would again. */
  EXTERNAL(1),
  /** A lost connection, deadlock or race: worth another attempt. */
  PASSING(1),
  /** Stopped by a timeout, a signal or a lost lease. */
  CANCELLED(1),
  /** A defect in Icelift or in a processor. The only kind that is shown with a stack trace. */
  INTERNAL(1);

  private final int exitStatus;

  Fault(int exitStatus) {
    this.exitStatus = exitStatus;
  }

  public int exitStatus() {
    return exitStatus;
  }
}
