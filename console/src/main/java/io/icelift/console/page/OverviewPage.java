package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.duration;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static io.icelift.console.html.Ui.numberCell;
import static io.icelift.console.html.Ui.stat;
import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.span;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.action.Actions;
import io.icelift.console.action.Tasks;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.RunRow;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Every main task, those that need attention first. */
public record OverviewPage(Actions can) {
  public void register(Site site) {
    site.get("/", Role.VIEWER, this::page);
  }

  private DomContent page(Visit visit) {
    List<Tasks.State> tasks = can.tasks().overview().tasks();
    boolean edits = visit.may(Role.EDITOR);
    DomContent addTables =
        edits
            ? linkButton(visit.say("Add tables"), "/onboard").withClass("button primary")
            : NOTHING;
    DomContent heading =
        heading(
            NOTHING,
            visit.say("Tasks"),
            NOTHING,
            edits ? linkButton(visit.say("New main task"), "/task/settings") : NOTHING,
            tasks.isEmpty() ? NOTHING : addTables);
    if (tasks.isEmpty()) {
      return Layout.page(
          visit,
          visit.say("Tasks"),
          heading,
          box(
              "card",
              empty(
                  visit.say("No tasks yet"),
                  visit.say(
                      "Pick a datasource and tick its tables. Icelift suggests how to load each one."),
                  addTables)));
    }
    Paging<Tasks.State> paging =
        new Paging<>(
            visit, tasks, it -> it.mainCode() + " " + requireNonNullElse(it.description(), ""));
    return Layout.page(
        visit,
        visit.say("Tasks"),
        heading,
        Parts.refresher(visit, tasks.stream().anyMatch(Tasks.State::running), "counts", "tasks"),
        box(
                "card stats",
                count(visit.say("Failing"), "bad", tasks, Tasks.State::failing),
                count(visit.say("Late"), "warn", tasks, it -> it.missedFiring() != null),
                count(visit.say("Running"), "info", tasks, Tasks.State::running),
                count(visit.say("Main tasks"), "", tasks, it -> true),
                stat(
                    visit.say("Sub-tasks"),
                    text(number(tasks.stream().mapToLong(Tasks.State::subTasks).sum()))))
            .withId("counts"),
        card(
            visit.say("Main tasks"),
            paging.search("/", "tasks"),
            Parts.part(
                "tasks",
                paging.rows(
                    "/",
                    List.of(
                        visit.say("Main task"),
                        visit.say("Result"),
                        visit.say("Last run"),
                        "#" + visit.say("Duration"),
                        visit.say("Trend"),
                        "#" + visit.say("Sub-tasks"),
                        visit.say("Next firing")),
                    task -> row(visit, task)))));
  }

  private static DomContent count(
      String label, String tone, List<Tasks.State> tasks, Predicate<Tasks.State> counted) {
    long count = tasks.stream().filter(counted).count();
    return stat(label, span(number(count)).withClass(count == 0 ? "muted" : "ink " + tone));
  }

  private static DomContent row(Visit visit, Tasks.State task) {
    Optional<RunRow> last = task.last();
    String error = task.failing() ? last.map(RunRow::error).orElse(null) : null;
    return tr(
        td(
            linkTo(task.mainCode(), Links.task(task.mainCode())).withClass("name"),
            error != null
                ? box("line ink bad", text(error)).withTitle(error)
                : box("line muted", text(requireNonNullElse(task.description(), "")))),
        td(Parts.standing(visit, task)).withClass("nowrap"),
        td(
            last.<DomContent>map(
                    run -> a(visit.when(run.startedAt())).withHref(Links.run(run.runId())))
                .orElse(muted(null))),
        td(duration(last.map(RunRow::durationMs).orElse(null))).withClass("number"),
        td(Charts.trend(visit, task.runs())),
        numberCell(task.subTasks()),
        td(
            task.nextFiring() == null ? muted(null) : visit.when(task.nextFiring()),
            box("line muted", task.scheduleCron() == null ? NOTHING : code(task.scheduleCron()))));
  }
}
