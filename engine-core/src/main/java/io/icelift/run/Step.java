package io.icelift.run;

import io.icelift.LoadResult;
import io.icelift.store.Status;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sub-task at its place in a run.
 *
 * @param number from 1
 */
record Step(int number, SubTask task) {
  SubTaskResult notStarted(Status status, @Nullable String why) {
    return result(status, null, Duration.ZERO, List.of(), why, null);
  }

  SubTaskResult running(Instant startedAt) {
    return result(Status.RUNNING, startedAt, Duration.ZERO, List.of(), null, null);
  }

  SubTaskResult result(
      Status status,
      @Nullable Instant startedAt,
      Duration duration,
      List<LoadResult> loads,
      @Nullable String error,
      @Nullable String stackTrace) {
    return new SubTaskResult(
        number,
        task.code(),
        task.config().target(),
        status,
        startedAt,
        duration,
        loads,
        error,
        stackTrace);
  }
}
