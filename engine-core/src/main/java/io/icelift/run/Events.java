package io.icelift.run;

import io.icelift.error.Secrets;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a listener of one event at a time, and keeps its failures away from the run. */
final class Events {
  private static final Logger LOG = LoggerFactory.getLogger(Events.class);

  private final RunListener listener;

  Events(RunListener listener) {
    this.listener = listener;
  }

  synchronized void send(Consumer<RunListener> event) {
    try {
      event.accept(listener);
    } catch (RuntimeException e) {
      LOG.warn("A run listener failed: {}", Failures.describe(e));
    }
  }

  void notice(String message) {
    send(it -> it.notice(Secrets.redact(message)));
  }
}
