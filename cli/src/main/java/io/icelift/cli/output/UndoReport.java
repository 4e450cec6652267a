package io.icelift.cli.output;

import static java.util.Objects.requireNonNullElse;

import io.icelift.check.Words;
import io.icelift.lake.UndoPlan;
import io.icelift.server.undo.UndoResult;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** An undo in words: the commits that go, where watermarks end up, and the verdict. */
public final class UndoReport {
  private static final int MOST_COMMITS_SHOWN = 10;

  private UndoReport() {}

  public static String of(UndoResult result, ZoneId zone) {
    List<String> parts = new ArrayList<>();
    if (result.tables().stream().anyMatch(plan -> !plan.discarded().isEmpty())) {
      parts.add(commits(result.tables(), zone).toString());
    }
    if (result.tables().stream().anyMatch(plan -> !plan.watermarks().isEmpty())) {
      parts.add(watermarks(result.tables()).toString());
    }
    List<String> remarks = new ArrayList<>();
    for (UndoPlan plan : result.tables()) {
      plan.notes().forEach(note -> remarks.add(Text.labelled(plan.table(), note)));
      if (plan.refusal() != null) {
        remarks.add(Text.labelled(plan.table() + " cannot be undone", plan.refusal()));
      }
    }
    result.notes().forEach(note -> remarks.add(Text.labelled("note", note)));
    remarks.add(verdict(result));
    parts.add(String.join("\n", remarks));
    return String.join("\n\n", parts);
  }

  private static Table commits(List<UndoPlan> plans, ZoneId zone) {
    Table table =
        Table.of("table", "discards", "run", "config", "committed", "written", "deleted")
            .alignRight(3, 5, 6);
    for (UndoPlan plan : plans) {
      List<UndoPlan.Discarded> commits = plan.discarded();
      for (int i = 0; i < commits.size(); i++) {
        UndoPlan.Discarded commit = commits.get(i);
        // The earliest says most: it is where the table goes back to.
        if (i < MOST_COMMITS_SHOWN || i == commits.size() - 1) {
          table.add(
              i == 0 ? plan.table() : null,
              Text.of(commit.kind()),
              commit.runId(),
              commit.configVersion(),
              Text.time(commit.at(), zone),
              Words.number(commit.rowsWritten()),
              Words.number(commit.rowsDeleted()));
        } else if (i == MOST_COMMITS_SHOWN) {
          table.add(
              null,
              Words.number(commits.size() - MOST_COMMITS_SHOWN - 1L) + " more",
              null,
              null,
              null,
              null,
              null);
        }
      }
    }
    return table;
  }

  private static Table watermarks(List<UndoPlan> plans) {
    Table table = Table.of("sub-task", "watermark", "goes to");
    plans.stream()
        .flatMap(plan -> plan.watermarks().stream())
        .forEach(
            change ->
                table.add(
                    change.task(),
                    requireNonNullElse(change.from(), "none"),
                    requireNonNullElse(change.to(), "none")));
    return table;
  }

  private static String verdict(UndoResult result) {
    String undone = tables(result, UndoPlan.Outcome.UNDONE);
    return switch (result.verdict()) {
      case UNDONE -> "Undid " + undone + ". To take this back: icelift undo " + result.runId();
      case DRY_RUN ->
          "This would undo " + tables(result, UndoPlan.Outcome.READY) + ". Nothing was changed.";
      case NOTHING_TO_UNDO ->
          "Nothing to undo: no table holds a commit of these runs, or it has been undone already."
              + " A run that moved only a watermark leaves no trace once the snapshots of its time have expired; icelift watermark set moves that back.";
      case REFUSED -> "Nothing was changed. --sub undoes single sub-tasks.";
      case INCOMPLETE ->
          "Stopped after undoing "
              + undone
              + ". The same command finishes it, and this takes it back: icelift undo "
              + result.runId();
    };
  }

  private static String tables(UndoResult result, UndoPlan.Outcome outcome) {
    return Words.count(
        result.tables().stream().filter(plan -> plan.outcome() == outcome).count(), "table");
  }
}
