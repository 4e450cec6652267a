package io.icelift.cli.wiring;

import io.icelift.cli.output.Console;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.LoggerFactory;

/**
 * Turns SIGTERM, SIGINT and SIGHUP into a cancellation. A shutdown hook would not do: the JVM runs
 * all hooks at once, so Spark, Hadoop and H2 would close what the run needs to discard its files
 * and record its end.
 */
final class StopSignals {
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final Cancellation cancellation;
  private final Console console;

  private StopSignals(Cancellation cancellation, Console console) {
    this.cancellation = cancellation;
    this.console = console;
  }

  static void forwardTo(Cancellation cancellation, Console console) {
    StopSignals signals = new StopSignals(cancellation, console);
    for (String name : List.of("TERM", "INT", "HUP")) {
      try {
        handle(name, () -> signals.stop("SIG" + name));
      } catch (ReflectiveOperationException e) {
        LoggerFactory.getLogger(StopSignals.class)
            .warn(
                "This JVM keeps SIG{} to itself, so it will end a run without clean-up.", name, e);
      }
    }
  }

  private void stop(String signal) {
    if (cancellation.reason().isPresent()) {
      giveUp();
    }
    console.log("Stopping on " + signal + ". Send it again to skip the clean-up.");
    CompletableFuture.delayedExecutor(GRACE.toSeconds(), TimeUnit.SECONDS, Runnable::run)
        .execute(this::giveUp);
    cancellation.cancel("Stopped by " + signal + ".");
  }

  private void giveUp() {
    console.log("Exiting before the clean-up is done. The tables are intact, and a rerun is safe.");
    Runtime.getRuntime().halt(Fault.CANCELLED.exitStatus());
  }

  // By reflection, because javac's warning about sun.misc cannot be suppressed.
  private static void handle(String name, Runnable action) throws ReflectiveOperationException {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    MethodHandle run =
        MethodHandles.publicLookup()
            .findVirtual(Runnable.class, "run", MethodType.methodType(void.class))
            .bindTo(action);
    signal
        .getMethod("handle", signal, handler)
        .invoke(
            null,
            signal.getConstructor(String.class).newInstance(name),
            MethodHandleProxies.asInterfaceInstance(
                handler, MethodHandles.dropArguments(run, 0, signal)));
  }
}
