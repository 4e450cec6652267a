package io.icelift.server.launch;

import io.icelift.run.RunListener.SubTaskProblem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run would find wrong with a task's rows.
 *
 * @param ofTask what stops the task as a whole: a bad main row, or a cycle
 */
public record RowProblems(@Nullable String ofTask, List<SubTaskProblem> ofSubTasks) {
  public RowProblems {
    ofSubTasks = List.copyOf(ofSubTasks);
  }
}
