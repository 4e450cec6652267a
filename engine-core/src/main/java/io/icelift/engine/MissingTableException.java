package io.icelift.engine;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;

/** A datasource has no table of the name that was looked up. */
public final class MissingTableException extends IceliftException {
  private static final long serialVersionUID = 1L;

  public MissingTableException(Problem problem) {
    super(Fault.CONFIG, problem.toString());
  }
}
