package io.icelift.preview;

import java.time.LocalDate;
import java.util.List;

/**
 * What a run of a main task would do if it started now.
 *
 * @param subTasks in the run's order
 */
public record TaskPlan(
    String mainCode, LocalDate bizDate, List<String> caveats, List<SubTaskPlan> subTasks) {
  public TaskPlan {
    caveats = List.copyOf(caveats);
    subTasks = List.copyOf(subTasks);
  }

  public int exitStatus() {
    return subTasks.stream().anyMatch(sub -> sub.outlook() == SubTaskPlan.Outlook.FAILS) ? 1 : 0;
  }
}
