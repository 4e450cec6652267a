package io.icelift.cli.wiring;

/** A command whose options have been filled in. */
public interface Action {
  /** Does the work, and gives the exit status. */
  int run();

  /** A command that only talks to the config database is quicker without a logging framework. */
  default boolean usesEngine() {
    return true;
  }

  /** Whether it may be the first to use the embedded default. Others would find nothing there. */
  default boolean startsAfresh() {
    return false;
  }

  /** A command that stays up logs what it does, with the time. */
  default boolean staysUp() {
    return false;
  }
}
