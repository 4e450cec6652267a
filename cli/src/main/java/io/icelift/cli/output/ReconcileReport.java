package io.icelift.cli.output;

import static java.util.stream.Collectors.joining;

import io.icelift.check.Words;
import io.icelift.engine.Differences;
import io.icelift.reconcile.Finding;
import io.icelift.reconcile.Reconciliation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** A reconcile in words: a line for each sub-task, the rows that differ, and the verdict. */
public final class ReconcileReport {
  private ReconcileReport() {}

  public static String of(Reconciliation result) {
    List<String> parts = new ArrayList<>(List.of(counts(result.subTasks()).toString()));
    Table rows = Table.of("sub-task", "difference", "row", "columns");
    boolean anyRow = false;
    List<String> remarks = new ArrayList<>();
    for (Finding finding : result.subTasks()) {
      Differences found = finding.differences();
      for (Differences.Sample sample :
          found == null ? List.<Differences.Sample>of() : found.samples()) {
        rows.add(
            finding.subCode(),
            Text.of(sample.kind()) + (sample.pending() ? ", pending" : ""),
            sample.row(),
            String.join(", ", sample.columns()));
        anyRow = true;
      }
      if (found != null && !found.columns().isEmpty()) {
        remarks.add(
            Text.labelled(
                finding.subCode() + " differs in",
                found.columns().entrySet().stream()
                    .map(column -> column.getKey() + " (" + Words.number(column.getValue()) + ")")
                    .collect(joining(", "))));
      }
      finding
          .notes()
          .forEach(note -> remarks.add(Text.labelled(finding.subCode() + " note", note)));
      if (finding.error() != null) {
        remarks.add(Text.labelled(finding.subCode() + " failed", finding.error()));
      }
    }
    if (anyRow) {
      parts.add(rows.toString());
    }
    remarks.add(verdict(result));
    parts.add(String.join("\n", remarks));
    return String.join("\n\n", parts);
  }

  private static Table counts(List<Finding> findings) {
    Table table =
        Table.of(
                "sub-task",
                "result",
                "source",
                "target",
                "missing",
                "extra",
                "differing",
                "pending",
                "table")
            .alignRight(2, 3, 4, 5, 6, 7);
    for (Finding finding : findings) {
      Function<ToLongFunction<Differences>, String> count =
          rows ->
              Optional.ofNullable(finding.differences())
                  .map(found -> Words.number(rows.applyAsLong(found)))
                  .orElse("");
      table.add(
          finding.subCode(),
          Text.of(finding.outcome()),
          count.apply(Differences::sourceRows),
          count.apply(Differences::targetRows),
          count.apply(found -> found.missing().drift()),
          count.apply(found -> found.extra().drift()),
          count.apply(found -> found.differing().drift()),
          count.apply(found -> found.total().pending()),
          finding.targetTable());
    }
    return table;
  }

  private static String verdict(Reconciliation result) {
    String counts =
        Stream.of(Finding.Outcome.values())
            .filter(outcome -> result.count(outcome) > 0)
            .map(outcome -> result.count(outcome) + " " + Text.of(outcome))
            .collect(joining(", "));
    String next = "";
    if (result.runId() != null
        && result.count(Finding.Outcome.REPAIRED) + result.count(Finding.Outcome.DRIFTED) > 0) {
      next = " To take the repair back: icelift undo " + result.runId();
    } else if (result.count(Finding.Outcome.DRIFTED) > 0) {
      next = " --repair corrects those rows.";
    } else if (result.count(Finding.Outcome.BEHIND) > 0) {
      next = " The next run loads what is pending.";
    }
    return result.mainCode()
        + ": "
        + (counts.isEmpty() ? "no sub-task is switched on" : counts)
        + "."
        + next;
  }
}
