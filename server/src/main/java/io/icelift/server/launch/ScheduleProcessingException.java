package io.icelift.server.launch;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import org.jspecify.annotations.Nullable;

/** A main task could not be submitted, or its process failed. */
public final class ScheduleProcessingException extends IceliftException {
  private static final long serialVersionUID = 1L;

  public ScheduleProcessingException(String message, @Nullable Throwable cause) {
    super(Fault.EXTERNAL, message, cause);
  }
}
