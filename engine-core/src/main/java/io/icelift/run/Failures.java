package io.icelift.run;

import io.icelift.error.Causes;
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
    // A wrapper without a message of its own, as reflection throws, says nothing.
    Throwable said =
        Causes.chain(failure).stream()
            .filter(link -> link.getMessage() != null)
            .findFirst()
            .orElse(Causes.root(failure));
    return Secrets.redact(Causes.describe(said, Throwable::toString));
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
