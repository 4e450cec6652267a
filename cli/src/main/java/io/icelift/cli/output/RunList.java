package io.icelift.cli.output;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icelift.check.Words;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.RunSummary;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;

/** Runs from the history, newest first. */
public record RunList(List<Entry> runs) {

  public record Entry(@JsonUnwrapped RunRow run, boolean configChanged, RunSummary.Totals totals) {}

  public static RunList of(List<RunSummary> runs, Predicate<RunRow> firstAfterChange) {
    return new RunList(
        runs.stream()
            .map(
                run ->
                    new Entry(
                        run.run(),
                        run.run().kind() == RunKind.RUN && firstAfterChange.test(run.run()),
                        run.totals()))
            .toList());
  }

  public String text(ZoneId zone) {
    if (runs.isEmpty()) {
      return "No runs yet.";
    }
    String started = "started (" + Text.of(zone) + ")";
    Table table =
        Table.of("run", "main task", "status", started, "time", "config", "succeeded", "written")
            .alignRight(4, 5, 6, 7);
    for (Entry entry : runs) {
      RunRow run = entry.run();
      table.add(
          run.runId(),
          run.mainCode(),
          Text.of(run.status())
              + (run.dryRun() ? " (dry run)" : "")
              + (run.kind() == RunKind.RUN ? "" : " (" + Text.of(run.kind()) + ")"),
          Text.time(run.startedAt(), zone),
          Text.duration(run.durationMs()),
          (entry.configChanged() ? "* " : "") + run.configVersion(),
          entry.totals().succeeded() + "/" + entry.totals().subTasks(),
          Words.number(entry.totals().rowsWritten()));
    }
    return table
        + (runs.stream().anyMatch(Entry::configChanged)
            ? "\n\n* The first run after a change of config. See: icelift config history MAIN"
            : "");
  }
}
