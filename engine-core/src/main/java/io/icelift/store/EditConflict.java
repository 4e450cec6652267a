package io.icelift.store;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;

/** Somebody else changed the rows after this edit was begun. Nothing was saved. */
public final class EditConflict extends IceliftException {
  private static final long serialVersionUID = 1L;

  private EditConflict(String message) {
    super(Fault.USAGE, message);
  }

  public static EditConflict ofTask(String mainCode, long expected, long actual) {
    return new EditConflict(
        "Main task %s is at config version %d, but this edit is of %s. Nothing was saved. See icelift config history %s, then make the edit again."
            .formatted(
                mainCode, actual, expected == 0 ? "a new task" : "version " + expected, mainCode));
  }

  public static EditConflict ofDatasource(String name) {
    return new EditConflict(
        "Somebody else has changed datasource "
            + name
            + " meanwhile. Nothing was saved. Look at it, then make the edit again.");
  }
}
