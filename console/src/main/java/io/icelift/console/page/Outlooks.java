package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.alerts;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.fact;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.each;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;
import static java.util.stream.Collectors.joining;

import io.icelift.check.CheckResult;
import io.icelift.console.html.Ui;
import io.icelift.console.web.Visit;
import io.icelift.engine.Forecast;
import io.icelift.engine.Sample;
import io.icelift.preview.LoadOutline;
import io.icelift.preview.SubTaskPlan;
import io.icelift.preview.TaskPlan;
import io.icelift.preview.Trial;
import io.icelift.store.Codes;
import j2html.tags.DomContent;
import java.math.BigDecimal;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What plan and try have found. */
final class Outlooks {
  private Outlooks() {}

  static DomContent plan(Visit visit, TaskPlan plan) {
    return each(
        plan.subTasks(),
        sub ->
            card(
                visit.say("Plan for {0}", plan.bizDate()),
                switch (sub.outlook()) {
                  case READY -> badge("good", visit.say("Ready"));
                  case UNCHECKED -> badge("warn", visit.say("Partly unchecked"));
                  case FAILS -> badge("bad", visit.say("Would fail"));
                },
                box(
                    "remarks padded",
                    findings(sub),
                    each(sub.loads(), load -> dl(effect(visit, load), detail(visit, load))),
                    dl(
                        fact(visit.say("After"), String.join(", ", sub.after())),
                        otherWork(visit, sub)),
                    each(
                        Stream.concat(plan.caveats().stream(), sub.caveats().stream())
                            .map(Ui::hint)))));
  }

  /** A plan in brief. */
  static DomContent consequence(Visit visit, TaskPlan plan) {
    return each(
        plan.subTasks(),
        sub ->
            each(
                findings(sub),
                dl(each(sub.loads(), load -> effect(visit, load)), otherWork(visit, sub))));
  }

  static DomContent trial(Visit visit, Trial trial) {
    return each(
        trial.loads(),
        load ->
            card(
                visit.say("Sample of {0}", load.plan().target()),
                muted(
                    visit.say(
                        "{0} of {1} sampled rows",
                        load.rows().rows().size(), number(load.sampled()))),
                load.rows().rows().isEmpty()
                    ? empty(
                        visit.say("No rows"),
                        visit.say("The window is empty, or the SQL keeps none of its rows."))
                    : sample(load.rows()),
                load.checks().isEmpty() && load.caveats().isEmpty()
                    ? NOTHING
                    : box(
                        "remarks padded",
                        each(load.checks(), check -> check(visit, check)),
                        each(load.caveats(), caveat -> hint(caveat)))));
  }

  private static DomContent findings(SubTaskPlan sub) {
    return each(
        sub.error() == null
            ? NOTHING
            : alert(sub.outlook() == SubTaskPlan.Outlook.FAILS ? "bad" : "warn", sub.error()),
        alerts("warn", sub.warnings()));
  }

  private static DomContent effect(Visit visit, LoadOutline load) {
    Forecast counts = load.counts();
    return each(
        fact(
            visit.say("Load"),
            load.writeMode()
                + (load.key().isEmpty() ? "" : " (" + String.join(", ", load.key()) + ")")
                + " → "
                + load.target()),
        fact(visit.say("Window"), load.window()),
        counts == null
            ? NOTHING
            : each(
                fact(
                    visit.say("Rows to load"),
                    (counts.estimated() ? "≈ " : "")
                        + (counts.inWindow() == null
                            ? number(counts.kept())
                            : visit.say(
                                "{0}, from {1} in the source",
                                number(counts.kept()), number(counts.inWindow())))),
                fact(
                    visit.say("Target"),
                    visit.say(
                        "{0} rows now, of which {1} would go or be replaced",
                        number(counts.targetRows()), number(counts.deleted())))),
        fact(visit.say("Schema"), String.join("\n", load.schemaChanges())));
  }

  private static DomContent detail(Visit visit, LoadOutline load) {
    return each(
        fact(visit.say("Source"), load.source()),
        fact("SQL", load.query() == null ? load.condition() : load.query()),
        fact(visit.say("Scope"), load.scope()),
        fact(visit.say("Next watermark"), load.nextWatermark()),
        fact(visit.say("Columns"), String.join("\n", load.columnRules())),
        fact(visit.say("Checks"), String.join("\n", load.checks())));
  }

  private static DomContent otherWork(Visit visit, SubTaskPlan sub) {
    return each(
        fact(visit.say("Statements"), String.join(";\n", sub.statements())),
        fact(visit.say("Schema"), String.join("\n", sub.tableChanges())),
        fact(
            visit.say("Aging"),
            sub.maintenance().stream()
                .map(
                    it ->
                        it.table()
                            + ", "
                            + Codes.fold(it.action().name())
                            + ": "
                            + visit.say(
                                "{0} rows, {1} files, {2} snapshots",
                                number(it.rows()), number(it.files()), number(it.snapshots())))
                .collect(joining("\n"))));
  }

  private static DomContent check(Visit visit, CheckResult check) {
    DomContent verdict =
        switch (check.verdict()) {
          case PASSED -> badge("good", visit.say("Passed"));
          case PASSED_ON_SAMPLE -> badge("good", visit.say("Passed on the sample"));
          case WARNED -> badge("warn", visit.say("Warned"));
          case FAILED -> badge("bad", visit.say("Failed"));
          case NOT_JUDGED -> badge("quiet", visit.say("Not judged"));
        };
    return each(
        box("title", verdict, mono(check.check()), muted(check.finding())),
        check.sample().rows().isEmpty() ? NOTHING : box("card", sample(check.sample())));
  }

  private static DomContent sample(Sample sample) {
    return box(
        "scroll tall",
        table(
                thead(tr(each(sample.columns(), column -> th(column)))),
                tbody(each(sample.rows(), row -> tr(each(row.stream().map(Outlooks::cell))))))
            .withClass("compact sample"));
  }

  private static DomContent cell(@Nullable Object value) {
    return value == null
        ? td(muted("NULL"))
        : td(value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
  }
}
