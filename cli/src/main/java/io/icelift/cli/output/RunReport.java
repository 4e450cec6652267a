package io.icelift.cli.output;

import static java.util.Objects.requireNonNull;

import io.icelift.check.Words;
import io.icelift.run.RunResult;
import io.icelift.store.RunDetail;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run, the same whether it has just ended or comes from the history. */
public record RunReport(
    @Nullable String runId,
    String mainCode,
    @Nullable Long configVersion,
    Status status,
    @Nullable LocalDate bizDate,
    @Nullable String engineId,
    @Nullable Long durationMs,
    @Nullable String message,
    List<SubRunRow> subTasks) {

  public static RunReport of(RunResult run) {
    return new RunReport(
        run.runId(),
        run.mainCode(),
        run.configVersion(),
        run.status(),
        run.bizDate(),
        run.engineId(),
        run.duration().toMillis(),
        run.message(),
        run.subTasks().stream()
            .map(sub -> sub.toRow(requireNonNull(run.runId()), run.engineId()))
            .toList());
  }

  public static RunReport of(RunDetail detail) {
    RunRow run = detail.run();
    return new RunReport(
        run.runId(),
        run.mainCode(),
        run.configVersion(),
        run.status(),
        run.bizDate(),
        run.engineId(),
        run.durationMs(),
        run.error(),
        detail.subTasks());
  }

  /** The summary, then what traces each load: its window, watermark and snapshot. */
  public String detailed() {
    Table loads = Table.of("sub-task", "window", "watermark", "snapshot");
    subTasks.forEach(
        sub -> loads.add(sub.subCode(), sub.readWindow(), sub.watermark(), sub.snapshotId()));
    return "%s\n\n%s\n\nBusiness date %s, engine %s."
        .formatted(this, loads, bizDate, Objects.requireNonNullElse(engineId, "not started"));
  }

  /** A table of the sub-tasks, their errors and notes, and the verdict. */
  @Override
  public String toString() {
    if (runId == null) {
      return String.valueOf(message);
    }
    List<String> remarks = new ArrayList<>();
    subTasks.forEach(sub -> remarks.addAll(remarks(sub)));
    remarks.add(verdict());
    return table()
        + "\n\n"
        + MaintenanceReport.table(subTasks).map(table -> table + "\n\n").orElse("")
        + String.join("\n", remarks);
  }

  private Table table() {
    Table table =
        Table.of("sub-task", "status", "mode", "read", "written", "deleted", "time", "target")
            .alignRight(3, 4, 5, 6);
    for (SubRunRow sub : subTasks) {
      Function<Long, String> count = rows -> sub.writeMode() == null ? "" : Words.number(rows);
      table.add(
          sub.subCode(),
          Text.of(sub.status()),
          sub.writeMode(),
          count.apply(sub.rowsRead()),
          count.apply(sub.rowsWritten()),
          sub.rowsDeleted() > 0 ? Words.number(sub.rowsDeleted()) : count.apply(0L),
          Text.duration(sub.durationMs()),
          sub.targetTable());
    }
    return table;
  }

  private static List<String> remarks(SubRunRow sub) {
    List<String> remarks = new ArrayList<>();
    if (sub.error() != null) {
      remarks.add(Text.labelled(sub.subCode() + " " + Text.of(sub.status()), sub.error()));
    }
    sub.warnings()
        .forEach(warning -> remarks.add(Text.labelled(sub.subCode() + " warning", warning)));
    sub.notes().forEach(note -> remarks.add(Text.labelled(sub.subCode() + " note", note)));
    remarks.addAll(MaintenanceReport.remarks(sub));
    return remarks;
  }

  private String verdict() {
    long warnings = subTasks.stream().mapToLong(sub -> sub.warnings().size()).sum();
    return "Run %s of %s, config version %d: %s%s%s.%s"
        .formatted(
            runId,
            mainCode,
            configVersion,
            Text.of(status),
            durationMs == null ? "" : " after " + Text.duration(durationMs),
            warnings == 0 ? "" : ", with " + Words.count(warnings, "warning"),
            message == null ? "" : " " + message);
  }
}
