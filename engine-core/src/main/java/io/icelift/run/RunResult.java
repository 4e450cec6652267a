package io.icelift.run;

import io.icelift.error.Fault;
import io.icelift.store.Status;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended. One with nothing to do is {@link Status#SKIPPED}, is not recorded, and so has no
 * id, version or date.
 *
 * @param subTasks in the run's order
 * @param message why there was nothing to do, or why the run did not succeed
 * @param badSettings whether sub-tasks failed for the settings, and nothing was published
 */
public record RunResult(
    String mainCode,
    @Nullable String runId,
    @Nullable Long configVersion,
    Status status,
    @Nullable LocalDate bizDate,
    @Nullable String engineId,
    Duration duration,
    List<SubTaskResult> subTasks,
    @Nullable String message,
    boolean badSettings) {
  public RunResult {
    subTasks = List.copyOf(subTasks);
  }

  static RunResult nothingToDo(String mainCode, String why) {
    return new RunResult(
        mainCode, null, null, Status.SKIPPED, null, null, Duration.ZERO, List.of(), why, false);
  }

  /** The message, then each failed sub-task's error. Null for a run that succeeded. */
  public @Nullable String explanation() {
    if (message == null) {
      return null;
    }
    StringBuilder text = new StringBuilder(message);
    subTasks.stream()
        .filter(sub -> sub.status() == Status.FAILED)
        .forEach(sub -> text.append("\n%s: %s".formatted(sub.subCode(), sub.error())));
    return text.toString();
  }

  public int exitStatus() {
    if (badSettings) {
      return Fault.USAGE.exitStatus();
    }
    return status == Status.SUCCEEDED || status == Status.SKIPPED ? 0 : 1;
  }
}
