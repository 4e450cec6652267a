package io.icelift.run;

import io.icelift.load.SessionResults;
import io.icelift.store.Status;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A sub-task at its place in a run.
 *
 * @param number from 1
 */
record Step(int number, SubTask task) {
  SubTaskResult notStarted(Status status, @Nullable String why) {
    return result(status, null, Duration.ZERO, SessionResults.NONE, why, null);
  }

  SubTaskResult running(Instant startedAt) {
    return result(Status.RUNNING, startedAt, Duration.ZERO, SessionResults.NONE, null, null);
  }

  SubTaskResult result(
      Status status,
      @Nullable Instant startedAt,
      Duration duration,
      SessionResults results,
      @Nullable String error,
      @Nullable String stackTrace) {
    return new SubTaskResult(
        number,
        task.code(),
        task.config().target(),
        status,
        startedAt,
        duration,
        results.loads(),
        results.maintenance(),
        results.notes(),
        results.warnings(),
        error,
        stackTrace);
  }
}
