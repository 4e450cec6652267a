package io.icelift.error;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** An expected failure. Its message names the cause and the remedy, and holds no secret. */
public class IceliftException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final Fault fault;

  public IceliftException(Fault fault, String message) {
    this(fault, message, null);
  }

  public IceliftException(Fault fault, String message, @Nullable Throwable cause) {
    super(Secrets.redact(message), cause);
    this.fault = fault;
  }

  public Fault fault() {
    return fault;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }
}
