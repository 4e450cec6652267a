package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.chip;
import static io.icelift.console.html.Ui.duration;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.grid;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.numberCell;
import static io.icelift.console.html.Ui.opener;
import static io.icelift.console.html.Ui.stat;
import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.action.Actions;
import io.icelift.console.action.Tasks;
import io.icelift.console.html.Graph;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import j2html.tags.DomContent;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A main task: its sub-tasks as a graph and a list, and its latest runs. */
public record TaskPage(Actions can) {
  private static final int MOST_DRAWN = 60;
  private static final int RUNS_SHOWN = 10;

  public void register(Site site) {
    site.get("/task", Role.VIEWER, this::page);
  }

  private DomContent page(Visit visit) {
    Tasks.Detail task = can.tasks().detail(visit.required("main"));
    Tasks.State state = task.state();
    String code = state.mainCode();
    List<Tasks.Sub> failuresFirst =
        task.subs().stream()
            .sorted(
                Comparator.comparing(
                    sub -> sub.last() == null || sub.last().status() != Status.FAILED))
            .toList();
    Paging<Tasks.Sub> paging =
        new Paging<>(
            visit,
            failuresFirst,
            it ->
                String.join(
                    " ",
                    it.subCode(),
                    requireNonNullElse(it.sourceTable(), ""),
                    requireNonNullElse(it.targetTable(), "")));
    DomContent add =
        visit.may(Role.EDITOR)
            ? linkButton(visit.say("New sub-task"), Links.to("/sub", "main", code))
            : NOTHING;
    return Layout.page(
        visit,
        code,
        Parts.refresher(visit, state.running(), "standing", "subs", "runs"),
        Parts.part("standing", top(visit, task)),
        task.subs().isEmpty()
            ? box(
                "card",
                empty(
                    visit.say("No sub-tasks yet"),
                    visit.say("A sub-task loads one table, or runs one piece of SQL."),
                    add,
                    visit.may(Role.EDITOR)
                        ? linkButton(visit.say("Add tables"), Links.to("/onboard", "main", code))
                            .withClass("button primary")
                        : NOTHING))
            : card(
                visit.say("Sub-tasks"),
                box("actions", paging.search(Links.task(code), "subs"), add),
                Parts.part(
                    "subs",
                    graph(visit, task, paging.found()),
                    paging.rows(
                        Links.task(code),
                        List.of(
                            visit.say("Sub-task"),
                            visit.say("Result"),
                            visit.say("Source"),
                            visit.say("Target"),
                            "#" + visit.say("Written"),
                            "#" + visit.say("Duration")),
                        sub -> row(visit, code, sub)))),
        task.runs().isEmpty() ? NOTHING : Parts.part("runs", runs(visit, task)));
  }

  private static DomContent top(Visit visit, Tasks.Detail task) {
    Tasks.State state = task.state();
    String code = state.mainCode();
    return each(
        heading(
            Parts.crumbs(visit, null),
            code,
            each(
                Parts.standing(visit, state),
                state.description() == null ? NOTHING : muted(state.description())),
            linkButton(visit.say("History"), Links.to("/history", "main", code)),
            linkButton(visit.say("Settings"), Links.to("/task/settings", "main", code)),
            state.last().map(run -> LaunchPage.controls(visit, run, true)).orElse(NOTHING),
            visit.may(Role.EDITOR) && state.enabled() && !state.running() && !task.subs().isEmpty()
                ? opener(visit.say("Run…"), "primary", Links.to("/launch/new", "main", code))
                    .withId("run")
                : NOTHING),
        box(
            "card stats",
            stat(
                visit.say("Last run"),
                state
                    .last()
                    .<DomContent>map(
                        run -> a(visit.when(run.startedAt())).withHref(Links.run(run.runId())))
                    .orElse(muted(null))),
            stat(
                visit.say("Duration"),
                text(duration(state.last().map(RunRow::durationMs).orElse(null)))),
            stat(visit.say("Trend"), Charts.trend(visit, state.runs())),
            stat(
                visit.say("Next firing"),
                state.nextFiring() == null ? muted(null) : visit.when(state.nextFiring())),
            stat(
                visit.say("Config version"),
                linkTo("v" + task.version(), Links.version(code, task.version())))));
  }

  /** Those that were found, where they wait or are waited for, and their neighbours. */
  private static DomContent graph(Visit visit, Tasks.Detail task, List<Tasks.Sub> found) {
    Map<String, Tasks.Sub> byCode = new HashMap<>();
    Map<String, List<String>> neighbours = new HashMap<>();
    for (Tasks.Sub sub : task.subs()) {
      byCode.put(sub.subCode(), sub);
      for (String before : sub.after()) {
        neighbours.computeIfAbsent(before, it -> new ArrayList<>()).add(sub.subCode());
        neighbours.computeIfAbsent(sub.subCode(), it -> new ArrayList<>()).add(before);
      }
    }
    List<String> linked =
        found.stream()
            .map(Tasks.Sub::subCode)
            .filter(neighbours::containsKey)
            .flatMap(
                code ->
                    Stream.concat(
                        Stream.of(code), neighbours.getOrDefault(code, List.of()).stream()))
            .distinct()
            .limit(MOST_DRAWN + 1)
            .toList();
    if (linked.isEmpty()) {
      return NOTHING;
    }
    return box(
        "canvas",
        Graph.of(
            linked.stream()
                .limit(MOST_DRAWN)
                .sorted()
                .map(code -> requireNonNull(byCode.get(code)))
                .map(
                    sub ->
                        new Graph.Box(
                            sub.subCode(),
                            sub.subCode(),
                            requireNonNullElse(sub.targetTable(), "SQL"),
                            sub.enabled() && sub.last() != null
                                ? Parts.tone(sub.last().status())
                                : "quiet",
                            Links.sub(task.state().mainCode(), sub.subCode()),
                            sub.after()))
                .toList()),
        linked.size() > MOST_DRAWN
            ? hint(visit.say("The graph shows {0} sub-tasks. Search to see others.", MOST_DRAWN))
            : NOTHING);
  }

  private static DomContent row(Visit visit, String mainCode, Tasks.Sub sub) {
    SubRunRow last = sub.last();
    String error = last != null && last.status() == Status.FAILED ? last.error() : null;
    return tr(
        td(
            linkTo(sub.subCode(), Links.sub(mainCode, sub.subCode())).withClass("name"),
            error == null ? NOTHING : box("line ink bad", text(error)).withTitle(error)),
        td(
            !sub.enabled()
                ? badge("quiet", visit.say("Off"))
                : last == null
                    ? muted(null)
                    : a(Parts.status(visit, last.status())).withHref(Links.run(last.runId()))),
        td(
            sub.sourceTable() == null && sub.hasSql() ? NOTHING : mono(sub.sourceTable()),
            sub.hasSql() ? chip("SQL") : NOTHING,
            sub.incrField() == null
                ? NOTHING
                : chip(visit.say("incremental")).withTitle(sub.incrField())),
        td(Parts.tableLink(sub.targetTable())),
        last == null ? td(muted(null)).withClass("number") : numberCell(last.rowsWritten()),
        td(duration(last == null ? null : last.durationMs())).withClass("number"));
  }

  private static DomContent runs(Visit visit, Tasks.Detail task) {
    return card(
        visit.say("Latest runs"),
        NOTHING,
        grid(
            List.of(
                visit.say("Run"),
                visit.say("Result"),
                visit.say("Started"),
                visit.say("Business date"),
                visit.say("Config version"),
                "#" + visit.say("Duration")),
            task.runs().stream()
                .limit(RUNS_SHOWN)
                .map(
                    run ->
                        tr(
                            td(
                                linkTo("#" + run.runNumber(), Links.run(run.runId()))
                                    .withClass("name"),
                                Parts.kind(visit, run)),
                            td(Parts.status(visit, run.status())),
                            td(visit.time(run.startedAt())),
                            td(run.bizDate().toString()),
                            td(
                                linkTo(
                                    "v" + run.configVersion(),
                                    Links.version(run.mainCode(), run.configVersion()))),
                            td(duration(run.durationMs())).withClass("number")))));
  }
}
