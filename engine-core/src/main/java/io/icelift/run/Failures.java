package io.icelift.run;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/** Puts unexpected failures into words that may be shown and stored. */
final class Failures {
  private Failures() {}

  /** The failure's type and message, and its cause's if that adds something. */
  static String describe(Throwable failure) {
    Throwable cause = failure.getCause();
    String text = failure.toString();
    if (cause != null && !text.contains(cause.toString())) {
      text = failure.getMessage() == null ? cause.toString() : text + ", caused by " + cause;
    }
    return Secrets.redact(text);
  }

  /** Null for an expected failure, whose message says all that is needed. */
  static @Nullable String stackTrace(Throwable failure) {
    if (failure instanceof IceliftException expected && expected.fault() != Fault.INTERNAL) {
      return null;
    }
    StringWriter trace = new StringWriter();
    failure.printStackTrace(new PrintWriter(trace));
    return Secrets.redact(trace.toString());
  }
}
