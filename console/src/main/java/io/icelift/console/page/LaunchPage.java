package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.checkbox;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hidden;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.opener;
import static j2html.TagCreator.each;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.p;
import static j2html.TagCreator.textarea;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.action.Actions;
import io.icelift.console.action.Launches;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import j2html.tags.DomContent;

/** Starting, resuming and cancelling runs, and the wait until a run has begun. */
public record LaunchPage(Actions can) {
  public void register(Site site) {
    site.get("/launch/new", Role.EDITOR, LaunchPage::ask);
    site.post(
        "/launch",
        Role.EDITOR,
        visit ->
            visit.goTo(
                Links.to(
                    "/launch",
                    "id",
                    can.launches()
                        .start(visit.caller(), visit.asks(Launches.Request.class))
                        .id())));
    site.get("/launch", Role.VIEWER, this::page);
    site.get("/run/cancel", Role.EDITOR, LaunchPage::askToCancel);
    site.post(
        "/run/cancel",
        Role.EDITOR,
        visit ->
            visit.goTo(Links.run(can.runs().cancel(visit.caller(), visit.required("id")).runId())));
  }

  /** The button that cancels or resumes this run, if either can be done. */
  static DomContent controls(Visit visit, RunRow run, boolean isLatest) {
    if (!visit.may(Role.EDITOR)
        || run.kind() != RunKind.RUN
        || !isLatest
        || run.status() == Status.SUCCEEDED) {
      return NOTHING;
    }
    return run.status() == Status.RUNNING
        ? opener(visit.say("Cancel run…"), "danger", Links.to("/run/cancel", "id", run.runId()))
            .withId("cancel")
        : opener(
                visit.say("Resume…"),
                "",
                Links.to("/launch/new", "main", run.mainCode(), "resume", true))
            .withId("resume");
  }

  /** The prefix keeps the ids of two such pairs on one page apart. */
  static DomContent variables(Visit visit, String prefix) {
    return box(
        "fields",
        box(
            "field",
            label(visit.say("Business date")).withFor(prefix + "date"),
            input().withId(prefix + "date").withName("biz_date").withPlaceholder("yyyy-MM-dd"),
            hint(visit.say("Blank for yesterday."))),
        box(
            "field",
            label(visit.say("Parameters")).withFor(prefix + "params"),
            textarea()
                .withId(prefix + "params")
                .withName("params")
                .withRows("1")
                .withPlaceholder("region=east"),
            hint(visit.say("KEY=VALUE, one on each line."))));
  }

  private static DomContent ask(Visit visit) {
    String main = visit.required("main");
    String sub = visit.field("sub");
    if (visit.field("resume") != null) {
      return Parts.modal(
          visit,
          visit.say("Resume {0}", main),
          each(
              hidden("main", main),
              hidden("resume", true),
              p(
                  visit.say(
                      "Runs what the last run left unfinished, with its date and parameters."))),
          Parts.confirm(visit.say("Resume"), "primary", "/launch"));
    }
    return Parts.modal(
        visit,
        visit.say("Run {0}", sub == null ? main : main + " / " + sub),
        each(
            hidden("main", main),
            hidden("subs", sub),
            p(visit.say("Runs the config as it is saved.")),
            variables(visit, "run-"),
            checkbox(
                "full_refresh",
                visit.say("Full refresh"),
                visit.say("Reads everything again, and replaces the rows of the targets."))),
        Parts.confirm(visit.say("Start"), "primary", "/launch"));
  }

  private static DomContent askToCancel(Visit visit) {
    return Parts.modal(
        visit,
        visit.say("Cancel this run?"),
        each(
            hidden("id", visit.required("id")),
            p(
                visit.say(
                    "Sub-tasks that have finished keep their rows. The others publish nothing, and can be resumed."))),
        Parts.confirm(visit.say("Cancel the run"), "danger", "/run/cancel"));
  }

  private DomContent page(Visit visit) {
    Launches.State launch = can.launches().find(visit.required("id"));
    if (launch.runId() != null) {
      return visit.goTo(Links.run(launch.runId()));
    }
    String name = launch.ended() ? visit.say("Nothing ran") : visit.say("Starting");
    return Layout.page(
        visit,
        name,
        Parts.refresher(visit, !launch.ended(), "launch"),
        Parts.part(
            "launch",
            heading(Parts.crumbs(visit, launch.mainCode()), name, NOTHING),
            launch.ended()
                ? alert(
                    launch.succeeded() ? "info" : "bad", requireNonNullElse(launch.message(), name))
                : box(
                    "card",
                    Parts.busy(visit.say("The run appears here as soon as its process is up."))),
            launch.log().isEmpty()
                ? NOTHING
                : card(visit.say("Log"), NOTHING, Parts.log(launch.log()))));
  }
}
