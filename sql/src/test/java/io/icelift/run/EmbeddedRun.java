package io.icelift.run;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.migration.TestDatabase;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

/** A process that runs task {@code m} on the embedded database, and hangs in sub-task {@code b}. */
final class EmbeddedRun {
  static final String HANGING = "hanging";

  private EmbeddedRun() {}

  public static void main(String[] arguments) {
    Cancellation signal = new Cancellation();
    CountDownLatch ended = new CountDownLatch(1);
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  signal.cancel("Stopped by a signal.");
                  Threads.await(ended, Duration.ofSeconds(20));
                }));
    FakeEngine engine = new FakeEngine();
    engine.onStage.put(
        "b",
        cancellation -> {
          // Long enough for the history to be written.
          cancellation.sleep(Duration.ofSeconds(1));
          System.out.println(HANGING);
          cancellation.sleep(Duration.ofMinutes(1));
        });
    try (ConfigStore store = open(Path.of(arguments[0]))) {
      runner(store, engine).run(RunRequest.of("m"), signal);
    } finally {
      ended.countDown();
    }
  }

  static ConfigStore open(Path directory) {
    return ConfigStore.open(Settings.embedded(directory).configDb(), TestDatabase.LOADER);
  }

  static EtlV2MainRunner runner(ConfigStore store, FakeEngine engine) {
    return new EtlV2MainRunner(
        store,
        engine,
        new ProcessorRegistry(new Processors.Plain(), Map.of(), TestDatabase.LOADER),
        ZoneOffset.UTC,
        RunListener.NONE);
  }
}
