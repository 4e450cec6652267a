package io.icelift.store;

import java.util.List;

/** A run, and its sub-tasks in their order. */
public record RunDetail(RunRow run, List<SubRunRow> subTasks) {
  public RunDetail {
    subTasks = List.copyOf(subTasks);
  }
}
