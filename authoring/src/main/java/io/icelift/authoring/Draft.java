package io.icelift.authoring;

import io.icelift.config.DatasourceRow;
import io.icelift.store.ConfigEdit;
import io.icelift.store.RowChange;
import java.util.List;

/**
 * Rows as an editor wants them. A masked secret in them stands for the stored one.
 *
 * @param datasources to add or change; {@code before} is the row that the editor saw, masked or not
 */
public record Draft(List<ConfigEdit.Task> tasks, List<RowChange<DatasourceRow>> datasources) {
  public Draft {
    tasks = List.copyOf(tasks);
    datasources = List.copyOf(datasources);
  }

  public static Draft of(ConfigEdit.Task task) {
    return new Draft(List.of(task), List.of());
  }
}
