package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.util.List;

/** Changes to config rows that are saved together or not at all. */
public record ConfigEdit(List<Task> tasks, List<RowChange<DatasourceRow>> datasources) {
  public ConfigEdit {
    tasks = List.copyOf(tasks);
    datasources = List.copyOf(datasources);
  }

  /**
   * All the rows that a main task is to have.
   *
   * @param expectedVersion the version that was edited; 0 for a task that never had one
   */
  public record Task(long expectedVersion, MainRow main, List<SubRow> subs) {
    public Task {
      subs = List.copyOf(subs);
    }

    public String mainCode() {
      return Cells.trim(main.mainCode());
    }
  }
}
