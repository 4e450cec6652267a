package io.icelift.store;

import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A main task's rows under a version number.
 *
 * @param mainCode trimmed
 * @param version the latest one if the task has no row, and 0 if it never had a version
 * @param main null if the task has no row
 * @param datasources those that the task names
 */
public record TaskVersion(
    String mainCode,
    long version,
    @Nullable MainRow main,
    List<SubRow> subs,
    List<DatasourceRow> datasources) {
  public TaskVersion {
    subs = List.copyOf(subs);
    datasources = List.copyOf(datasources);
  }

  /** A task before its first version. */
  public static TaskVersion none(String mainCode) {
    return new TaskVersion(mainCode, 0, null, List.of(), List.of());
  }

  /** What leads from these rows to those: first the main row, then sub-tasks, then datasources. */
  public List<RowChange<?>> changesTo(TaskVersion later) {
    List<RowChange<?>> changes =
        new ArrayList<>(RowChange.between(ConfigTable.MAIN, mains(), later.mains()));
    changes.addAll(RowChange.between(ConfigTable.SUB, subs, later.subs));
    changes.addAll(RowChange.between(ConfigTable.DATASOURCE, datasources, later.datasources));
    return changes;
  }

  /** Its main row, if it has one. */
  public List<MainRow> mains() {
    return main == null ? List.of() : List.of(main);
  }
}
