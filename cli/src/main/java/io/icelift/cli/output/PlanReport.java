package io.icelift.cli.output;

import io.icelift.check.Words;
import io.icelift.engine.Forecast;
import io.icelift.preview.LoadOutline;
import io.icelift.preview.SubTaskPlan;
import io.icelift.preview.TaskPlan;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A plan as text: a block for each sub-task, and then all that needs a look. */
public final class PlanReport {
  private static final int LABEL_WIDTH = 10;

  private final List<String> lines = new ArrayList<>();

  PlanReport() {}

  public static String of(TaskPlan plan) {
    PlanReport report = new PlanReport();
    plan.subTasks().forEach(report::add);
    report.lines.addAll(plan.caveats());
    for (SubTaskPlan sub : plan.subTasks()) {
      sub.warnings().forEach(it -> report.lines.add(Text.labelled(sub.subCode() + " warning", it)));
      if (sub.outlook() == SubTaskPlan.Outlook.FAILS) {
        report.lines.add(Text.labelled(sub.subCode() + " would fail", String.valueOf(sub.error())));
      }
    }
    report.lines.add(
        "Plan of %s, business date %s: %d ready, %d not fully checked, %d would fail. Nothing was written."
            .formatted(
                plan.mainCode(),
                plan.bizDate(),
                count(plan, SubTaskPlan.Outlook.READY),
                count(plan, SubTaskPlan.Outlook.UNCHECKED),
                count(plan, SubTaskPlan.Outlook.FAILS)));
    return report.toString();
  }

  @Override
  public String toString() {
    return String.join("\n", lines);
  }

  void add(LoadOutline load) {
    field(
        "load",
        "%s %sinto %s%s"
            .formatted(
                load.writeMode(),
                load.source() == null ? "" : "from " + load.source() + " ",
                load.target(),
                load.key().isEmpty() ? "" : ", by " + String.join(", ", load.key())));
    field(
        "window",
        load.nextWatermark() == null
            ? load.window()
            : load.window() + "; next watermark " + load.nextWatermark());
    field("condition", load.condition());
    field("query", load.query());
    field("scope", load.scope());
    load.columnRules().forEach(rule -> field("column", rule));
    Forecast counts = load.counts();
    if (counts != null) {
      field("source", source(load, counts));
      field("target", target(load, counts));
    }
  }

  void field(String label, @Nullable String text) {
    if (text != null) {
      String indent = " ".repeat(3 + LABEL_WIDTH + 1);
      lines.add(
          ("   %-" + LABEL_WIDTH + "s %s").formatted(label, text.replace("\n", "\n" + indent)));
    }
  }

  private void add(SubTaskPlan sub) {
    lines.add("%d. %s: %s".formatted(sub.step(), sub.subCode(), Text.of(sub.outlook())));
    field("after", sub.after().isEmpty() ? null : String.join(", ", sub.after()));
    for (LoadOutline load : sub.loads()) {
      add(load);
      load.schemaChanges().forEach(change -> field("schema", change));
      field("checks", load.checks().isEmpty() ? null : String.join("; ", load.checks()));
    }
    sub.statements().forEach(statement -> field("statement", statement));
    sub.tableChanges().forEach(change -> field("schema", change));
    if (!sub.maintenance().isEmpty()) {
      field(
          "aging",
          MaintenanceReport.tableOf(sub.maintenance())
              .map(Table::toString)
              .orElse("Nothing to delete, compact or expire."));
      sub.maintenance().forEach(result -> field("caveat", result.note()));
    }
    sub.caveats().forEach(caveat -> field("caveat", caveat));
    field("for now", sub.outlook() == SubTaskPlan.Outlook.FAILS ? null : sub.error());
    lines.add("");
  }

  private static String source(LoadOutline load, Forecast counts) {
    Long inWindow = counts.inWindow();
    Integer splits = counts.splits();
    List<String> parts = new ArrayList<>();
    if (inWindow != null) {
      parts.add(
          (counts.estimated() ? "about " : "")
              + Words.rows(inWindow)
              + (splits == null ? "" : " in " + Words.count(splits, "split")));
    }
    if (load.query() != null) {
      parts.add("the query gives " + Words.rows(counts.kept()));
    } else if (load.condition() != null && inWindow != null) {
      parts.add(
          "the condition keeps %s and drops %s"
              .formatted(Words.number(counts.kept()), Words.number(inWindow - counts.kept())));
    }
    if (counts.aged() > 0) {
      parts.add("aging leaves out " + Words.number(counts.aged()));
    }
    return String.join("; ", parts);
  }

  private static String target(LoadOutline load, Forecast counts) {
    return Words.rows(counts.targetRows())
        + (counts.targetRows() == 0
            ? ""
            : "; "
                + Words.number(counts.deleted())
                + (load.clears() ? " would be replaced" : " would be deleted"));
  }

  private static long count(TaskPlan plan, SubTaskPlan.Outlook outlook) {
    return plan.subTasks().stream().filter(sub -> sub.outlook() == outlook).count();
  }
}
