package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.chip;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.poster;
import static j2html.TagCreator.a;
import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dialog;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.pre;
import static j2html.TagCreator.text;

import io.icelift.console.action.Tasks;
import io.icelift.console.html.Links;
import io.icelift.console.web.Visit;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import j2html.tags.DomContent;
import j2html.tags.specialized.ButtonTag;
import j2html.tags.specialized.DivTag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What several pages show in the same way. */
final class Parts {
  private Parts() {}

  static String tone(Status status) {
    return switch (status) {
      case SUCCEEDED -> "good";
      case FAILED, KILLED -> "bad";
      case RUNNING -> "info";
      case CANCELLED -> "warn";
      case PENDING, SKIPPED -> "quiet";
    };
  }

  static DomContent status(Visit visit, Status status) {
    return badge(
        tone(status),
        switch (status) {
          case PENDING -> visit.say("Waiting");
          case RUNNING -> visit.say("Running");
          case SUCCEEDED -> visit.say("Succeeded");
          case FAILED -> visit.say("Failed");
          case SKIPPED -> visit.say("Skipped");
          case CANCELLED -> visit.say("Cancelled");
          case KILLED -> visit.say("Killed");
        });
  }

  static DomContent standing(Visit visit, Tasks.State task) {
    if (!task.enabled()) {
      return badge("quiet", visit.say("Off"));
    }
    return each(
        task.last()
            .map(run -> status(visit, run.status()))
            .orElse(badge("quiet", visit.say("Not run yet"))),
        task.missedFiring() == null
            ? NOTHING
            : badge("warn", visit.say("Late"))
                .withTitle(visit.say("It was due at {0}", visit.time(task.missedFiring()))));
  }

  /** What sets a run apart from a plain one. */
  static DomContent kind(Visit visit, RunRow run) {
    return each(
        run.kind() == RunKind.UNDO ? chip(visit.say("undo")) : NOTHING,
        run.kind() == RunKind.REPAIR ? chip(visit.say("repair")) : NOTHING,
        run.dryRun() ? chip(visit.say("dry run")) : NOTHING,
        run.fullRefresh() ? chip(visit.say("full refresh")) : NOTHING,
        run.resumes() != null ? chip(visit.say("resumed")) : NOTHING,
        run.subCodes().isEmpty() ? NOTHING : chip(visit.say("partial")));
  }

  static DomContent crumbs(Visit visit, @Nullable String mainCode) {
    return each(
        linkTo(visit.say("Tasks"), "/"),
        mainCode == null ? NOTHING : linkTo(mainCode, Links.task(mainCode)));
  }

  static DomContent tableLink(@Nullable String name) {
    return name == null || name.contains("*")
        ? mono(name)
        : a(code(name)).withHref(Links.table(name));
  }

  /** A part of a page that {@link #refresher} can replace. */
  static DomContent part(String id, DomContent... content) {
    return box("stack", content).withId(id);
  }

  /** While the page is live, fetches it every few seconds and replaces these parts together. */
  static DomContent refresher(Visit visit, boolean isLive, String... ids) {
    DivTag refresher = div().withId("refresher").isHidden();
    return isLive
        ? refresher
            .attr("hx-get", visit.here())
            .attr("hx-trigger", "every 2s")
            .attr("hx-include", "main")
            .attr("hx-select", "#refresher")
            .attr("hx-select-oob", "#" + String.join(",#", ids))
            .attr("hx-swap", "outerHTML")
        : refresher;
  }

  static DomContent modal(Visit visit, String name, DomContent content, DomContent... actions) {
    return dialog(
        form(
            h2(name),
            box("stack dialog-body", content),
            div().withId("dialog-outcome").withClass("stack"),
            box(
                "actions",
                button(visit.say("Close"))
                    .withType("button")
                    .withClass("button")
                    .attr("data-close", "true"),
                each(actions))));
  }

  /** A dialog's main button. */
  static ButtonTag confirm(String label, String tone, String address) {
    return poster(label, tone, address, "#dialog-outcome").withId("confirm");
  }

  static DomContent reason(Visit visit) {
    return box(
        "field",
        label(visit.say("Why?")).withFor("reason"),
        input()
            .withId("reason")
            .withName("reason")
            .isRequired()
            .isAutofocus()
            .attr("autocomplete", "off")
            .withPlaceholder(visit.say("Goes into the history, with your name")));
  }

  static DomContent busy(String words) {
    return box("busy", text(words));
  }

  static DomContent log(List<String> lines) {
    return pre(String.join("\n", lines)).withClass("log");
  }
}
