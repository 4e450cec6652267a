package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.alerts;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static j2html.TagCreator.each;
import static j2html.TagCreator.span;

import io.icelift.authoring.DiffLine;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.Finding;
import io.icelift.authoring.RowDiff;
import io.icelift.console.web.Visit;
import j2html.tags.DomContent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Differences between config rows, side by side, and the dialog that asks before they are saved.
 */
final class Changes {
  private static final int MOST_ROWS = 200;

  private Changes() {}

  static DomContent of(Visit visit, List<RowDiff> changes) {
    return each(
        each(changes.stream().limit(MOST_ROWS).map(change -> row(visit, change))),
        changes.size() > MOST_ROWS
            ? hint(
                visit.say(
                    "And {0} more rows, which icelift config diff shows.",
                    number(changes.size() - MOST_ROWS)))
            : NOTHING);
  }

  static DomContent findings(EditResult result) {
    return each(alerts("bad", texts(result.errors())), alerts("warn", texts(result.warnings())));
  }

  /** The dialog for an edit that has been checked. Its button also posts the page's own fields. */
  static DomContent review(
      Visit visit, String name, EditResult checked, DomContent more, String address) {
    if (checked.changes().isEmpty() || !checked.errors().isEmpty()) {
      return Parts.modal(
          visit,
          name,
          each(
              checked.errors().isEmpty()
                  ? alert("info", visit.say("Nothing would change."))
                  : NOTHING,
              findings(checked)));
    }
    return Parts.modal(
        visit,
        name,
        each(of(visit, checked.changes()), findings(checked), more, Parts.reason(visit)),
        Parts.confirm(visit.say("Save"), "primary", address)
            .attr("hx-include", "#editor, dialog form"));
  }

  /** Goes on to the address, unless the edit was refused. */
  static DomContent afterSaving(Visit visit, EditResult result, String address) {
    return result.errors().isEmpty() ? visit.goTo(address) : findings(result);
  }

  private static List<String> texts(List<Finding> findings) {
    return findings.stream().limit(MOST_ROWS).map(Finding::toString).toList();
  }

  private static DomContent row(Visit visit, RowDiff change) {
    String table =
        switch (change.table()) {
          case "main" -> visit.say("Main task");
          case "sub" -> visit.say("Sub-task");
          default -> visit.say("Datasource");
        };
    DomContent kind =
        switch (change.kind()) {
          case ADDED -> badge("good", visit.say("Added"));
          case CHANGED -> badge("info", visit.say("Changed"));
          case REMOVED -> badge("bad", visit.say("Removed"));
        };
    return card(
        change.code(),
        box("actions", muted(table), kind),
        box(
            change.kind() == RowDiff.Kind.CHANGED ? "diff" : "diff one-sided",
            each(change.cells(), Changes::cell)));
  }

  private static DomContent cell(RowDiff.Cell cell) {
    if (cell.lines().isEmpty()) {
      return line(cell.column(), cell.before(), cell.after(), true);
    }
    List<DomContent> lines = new ArrayList<>();
    Deque<String> removed = new ArrayDeque<>();
    for (DiffLine line : cell.lines()) {
      if (line.kind() == DiffLine.Kind.REMOVED) {
        removed.add(line.text());
        continue;
      }
      boolean same = line.kind() == DiffLine.Kind.SAME;
      while (same && !removed.isEmpty()) {
        lines.add(line(lines.isEmpty() ? cell.column() : "", removed.poll(), null, true));
      }
      lines.add(
          line(
              lines.isEmpty() ? cell.column() : "",
              same ? line.text() : removed.poll(),
              line.text(),
              !same));
    }
    removed.forEach(
        text -> lines.add(line(lines.isEmpty() ? cell.column() : "", text, null, true)));
    return each(lines.stream());
  }

  private static DomContent line(
      String column, @Nullable String before, @Nullable String after, boolean differs) {
    return box(
        column.isEmpty() ? "diff-line" : "diff-line first",
        span(column).withClass("muted"),
        side(before, differs ? "removed" : ""),
        side(after, differs ? "added" : ""));
  }

  private static DomContent side(@Nullable String words, String classes) {
    return words == null ? span().withClass("absent") : span(words).withClass(classes);
  }
}
