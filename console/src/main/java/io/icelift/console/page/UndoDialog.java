package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.alerts;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.checkbox;
import static io.icelift.console.html.Ui.grid;
import static io.icelift.console.html.Ui.hidden;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.numberCell;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.span;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.action.Actions;
import io.icelift.console.action.Runs;
import io.icelift.console.html.Links;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.lake.UndoPlan;
import io.icelift.server.undo.UndoResult;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.Codes;
import j2html.tags.DomContent;
import java.util.List;

/** Shows what undoing a run would discard, and then does it. */
public record UndoDialog(Actions can) {
  public void register(Site site) {
    site.get("/run/undo", Role.EDITOR, UndoDialog::open);
    site.post("/run/undo/preview", Role.EDITOR, this::preview);
    site.post("/run/undo", Role.EDITOR, this::undo);
  }

  private static DomContent open(Visit visit) {
    return Parts.modal(
        visit,
        visit.say("Undo this run"),
        each(
            hidden("id", visit.required("id")),
            p(
                visit.say(
                    "Puts its tables and watermarks back as they were before it. The config stays as it is.")),
            checkbox(
                "and_later",
                visit.say("Later runs too"),
                visit.say("Needed if the tables have been loaded again since.")),
            checkbox(
                "downstream",
                visit.say("Downstream loads too"),
                visit.say("Those that have read these tables since, in any main task.")),
            box("stack", Parts.busy(visit.say("Looking at the tables…")))
                .attr("hx-post", "/run/undo/preview")
                .attr("hx-trigger", "load, change from:closest form")
                .attr("hx-sync", "this:replace")),
        span().withId("undo-action"));
  }

  private DomContent preview(Visit visit) {
    Runs.Undo asked = visit.asks(Runs.Undo.class);
    UndoResult result =
        can.runs()
            .undo(
                visit.caller(),
                new Runs.Undo(
                    asked.id(), asked.subs(), asked.andLater(), asked.downstream(), true));
    return each(
        report(visit, result),
        span(result.verdict() == UndoResult.Verdict.DRY_RUN
                ? Parts.confirm(visit.say("Undo"), "danger", "/run/undo")
                : NOTHING)
            .withId("undo-action")
            .attr("hx-swap-oob", "true"));
  }

  private DomContent undo(Visit visit) {
    UndoResult result = can.runs().undo(visit.caller(), visit.asks(Runs.Undo.class));
    return result.runId() == null ? report(visit, result) : visit.goTo(Links.run(result.runId()));
  }

  private static DomContent report(Visit visit, UndoResult result) {
    return each(
        result.verdict() == UndoResult.Verdict.NOTHING_TO_UNDO
            ? alert("info", visit.say("There is nothing to undo."))
            : NOTHING,
        each(
            result.tables().stream()
                .filter(it -> it.outcome() != UndoPlan.Outcome.UNTOUCHED)
                .map(plan -> plan(visit, plan))),
        alerts("warn", result.notes()));
  }

  private static DomContent plan(Visit visit, UndoPlan plan) {
    String none = visit.say("none");
    return card(
        plan.table(),
        plan.outcome() == UndoPlan.Outcome.ALREADY_UNDONE
            ? badge("quiet", visit.say("Already undone"))
            : NOTHING,
        plan.discarded().isEmpty()
            ? NOTHING
            : grid(
                List.of(
                    visit.say("Discards"),
                    visit.say("Time"),
                    visit.say("Run"),
                    "#" + visit.say("Written"),
                    "#" + visit.say("Deleted")),
                plan.discarded().stream()
                    .map(
                        it ->
                            tr(
                                td(Codes.fold(it.kind().name())),
                                td(visit.time(it.at())),
                                td(mono(it.runId())),
                                numberCell(it.rowsWritten()),
                                numberCell(it.rowsDeleted())))),
        box(
            "remarks padded",
            plan.refusal() == null ? NOTHING : alert("bad", plan.refusal()),
            plan.outcome() == UndoPlan.Outcome.READY && plan.snapshotId() == null
                ? alert("warn", visit.say("The table becomes empty."))
                : NOTHING,
            each(
                plan.watermarks(),
                it ->
                    hint(
                        visit.say(
                            "Watermark of {0}: {1} → {2}",
                            it.task(),
                            requireNonNullElse(it.from(), none),
                            requireNonNullElse(it.to(), none)))),
            each(plan.notes(), note -> hint(note))));
  }
}
