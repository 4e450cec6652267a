package io.icelift.server.launch;

import io.icelift.engine.Cancellation;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Has another process do what needs Spark. Each call waits for its process, which cancelling stops,
 * and throws a {@link ScheduleProcessingException} if it cannot be started. Thread-safe.
 */
public interface Launcher {
  /** After a cancellation, a call has returned within this time. */
  Duration LONGEST_STOP = Duration.ofSeconds(40);

  /**
   * Through spark-submit where the settings name a {@code spark.home}, else {@code bin/icelift}.
   */
  static Launcher of(Settings settings) {
    return new ProcessLauncher(settings, Installation.ofThisProcess());
  }

  /** For main tasks only. It also learns the outcome of a driver that is in the cluster. */
  static Launcher ofTasks(Settings settings, ConfigStore store) {
    return settings.spark().inCluster() ? new SubmittedRuns(settings, store) : of(settings);
  }

  RunOutcome run(Launch launch, Cancellation cancellation);

  /** Also hands over each line that the process logs, with its secrets masked. */
  default RunOutcome run(Launch launch, Cancellation cancellation, Consumer<String> log) {
    return run(launch, cancellation);
  }

  /** Asks the runner itself, with Spark's parser and all processors, about rows not yet stored. */
  RowProblems check(TaskRows rows, Cancellation cancellation);
}
