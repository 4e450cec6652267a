package io.icelift.run;

import io.icelift.error.Problem;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Follows a run as it goes. Calls come from several threads, but one at a time, and hold no secret.
 */
public interface RunListener {
  RunListener NONE = new RunListener() {};

  /**
   * A run that is about to start its sub-tasks.
   *
   * @param subCodes in the run's order
   * @param resumes for {@code --resume}, the run with which the chain of attempts began
   */
  record Start(
      String runId,
      String mainCode,
      long configVersion,
      LocalDate bizDate,
      List<String> subCodes,
      @Nullable String resumes) {
    public Start {
      subCodes = List.copyOf(subCodes);
    }
  }

  record SubTaskProblem(String subCode, Problem problem) {
    @Override
    public String toString() {
      return subCode + ": " + problem;
    }
  }

  /** Something about the run as a whole: it waits for a lease, or could not save its history. */
  default void notice(String message) {}

  default void runStarted(Start start) {}

  /** Every problem of every row, after {@link #runStarted} and before any sub-task. Never empty. */
  default void problemsFound(List<SubTaskProblem> problems) {}

  default void subTaskStarted(String subCode) {}

  default void subTaskActivity(String subCode, String activity) {}

  /** Once for each sub-task, also for one that never started. */
  default void subTaskFinished(SubTaskResult result) {}
}
