package io.icelift.cli.output;

import static java.util.stream.Collectors.joining;

import io.icelift.check.Words;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.store.SubRunRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The part of a run's report that says what maintenance removed. */
final class MaintenanceReport {
  private static final int MOST_FILES_SHOWN = 20;

  private MaintenanceReport() {}

  /** A line for each operation that found something to do; empty if none did. */
  static Optional<Table> table(List<SubRunRow> subTasks) {
    return tableOf(subTasks.stream().flatMap(sub -> sub.maintenance().results().stream()).toList());
  }

  static Optional<Table> tableOf(List<MaintenanceResult> all) {
    List<MaintenanceResult> results = all.stream().filter(MaintenanceResult::foundWork).toList();
    Table table =
        Table.of("table", "maintenance", "rows", "snapshots", "files", "size", "new files")
            .alignRight(2, 3, 4, 5, 6);
    for (MaintenanceResult result : results) {
      table.add(
          result.table(),
          (result.dryRun() ? "would " : "") + Text.of(result.action()).replace('_', ' '),
          count(result.rows()),
          count(result.snapshots()),
          count(result.files()),
          result.files() == 0 ? "" : Words.size(result.bytes()),
          count(result.filesWritten()));
    }
    return results.isEmpty() ? Optional.empty() : Optional.of(table);
  }

  static List<String> remarks(SubRunRow sub) {
    List<String> remarks = new ArrayList<>();
    List<MaintenanceResult> results = sub.maintenance().results();
    for (MaintenanceResult result : results) {
      if (result.note() != null) {
        remarks.add(Text.labelled(result.table(), result.note()));
      }
      if (!result.listed().isEmpty() && result.action() != MaintenanceResult.Action.COMPACT) {
        remarks.add(Text.labelled(result.table(), listing(result)));
      }
    }
    if (!results.isEmpty()
        && results.stream().noneMatch(MaintenanceResult::foundWork)
        && sub.error() == null) {
      remarks.add(Text.labelled(sub.subCode() + " note", "Nothing to delete, compact or expire."));
    }
    if (!results.isEmpty() && results.stream().allMatch(MaintenanceResult::dryRun)) {
      remarks.add(Text.labelled(sub.subCode() + " note", "A dry run: nothing was changed."));
    }
    return remarks;
  }

  private static String listing(MaintenanceResult result) {
    long more = result.files() - MOST_FILES_SHOWN;
    return (result.action().freesSpace()
            ? "These files would be deleted"
            : "These files would leave the table")
        + result.listed().stream().limit(MOST_FILES_SHOWN).collect(joining("\n", ":\n", ""))
        + (more > 0 ? "\nand " + Words.number(more) + " more" : "");
  }

  private static String count(long count) {
    return count == 0 ? "" : Words.number(count);
  }
}
