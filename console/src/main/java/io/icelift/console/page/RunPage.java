package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.alerts;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.duration;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.fact;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static io.icelift.console.html.Ui.numberCell;
import static io.icelift.console.html.Ui.opener;
import static io.icelift.console.html.Ui.padded;
import static io.icelift.console.html.Ui.stat;
import static j2html.TagCreator.dl;
import static j2html.TagCreator.each;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.icelift.check.Words;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Launches;
import io.icelift.console.action.Runs;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.error.Secrets;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import j2html.tags.DomContent;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A run, live: a timeline of its sub-tasks, with what each read, wrote and found. */
public record RunPage(Actions can) {
  public void register(Site site) {
    site.get("/run", Role.VIEWER, this::page);
  }

  private DomContent page(Visit visit) {
    Runs.Detail detail = can.runs().find(visit.required("id"));
    RunRow run = detail.run();
    boolean running = run.status() == Status.RUNNING;
    String name = visit.say("Run #{0}", run.runNumber());
    Instant end = endOf(detail);
    Launches.State launch = detail.launch();
    String address = Links.run(run.runId());
    Paging<SubRunRow> paging =
        new Paging<>(
            visit,
            detail.subTasks().stream()
                .sorted(Comparator.comparing(sub -> sub.status() != Status.FAILED))
                .toList(),
            it -> it.subCode() + " " + requireNonNullElse(it.targetTable(), ""));
    return Layout.page(
        visit,
        run.mainCode() + " · " + name,
        Parts.refresher(
            visit, running || (launch != null && !launch.ended()), "standing", "steps", "about"),
        Parts.part(
            "standing",
            heading(
                Parts.crumbs(visit, run.mainCode()),
                name,
                each(Parts.status(visit, run.status()), Parts.kind(visit, run)),
                visit.may(Role.EDITOR) && !running && !run.dryRun()
                    ? opener(visit.say("Undo…"), "", Links.to("/run/undo", "id", run.runId()))
                        .withId("undo")
                    : NOTHING,
                LaunchPage.controls(visit, run, detail.isLatest())),
            run.error() == null ? NOTHING : alert(Parts.tone(run.status()), run.error()),
            stats(visit, detail, end)),
        card(
            visit.say("Sub-tasks"),
            paging.search(address, "steps"),
            Parts.part(
                "steps",
                detail.subTasks().isEmpty()
                    ? empty(visit.say("No sub-tasks"), visit.say("None was switched on."))
                    : paging.rows(
                        address,
                        List.of(
                            visit.say("Sub-task"),
                            visit.say("Result"),
                            visit.say("Timeline"),
                            "#" + visit.say("Duration"),
                            "#" + visit.say("Read"),
                            "#" + visit.say("Written"),
                            "#" + visit.say("Deleted"),
                            visit.say("Window")),
                        sub -> step(visit, run, sub, end)))),
        Parts.part(
            "about",
            run.kind() == RunKind.UNDO
                ? NOTHING
                : card(
                    visit.say("Log"),
                    NOTHING,
                    launch == null || launch.log().isEmpty()
                        ? padded(
                            muted(
                                visit.say(
                                    "The log is with whatever started this run, such as your scheduler. The console keeps those of the runs that it starts, until it stops.")))
                        : Parts.log(launch.log())),
            card(
                visit.say("Details"),
                NOTHING,
                padded(
                    dl(
                        fact(visit.say("Run id"), run.runId()),
                        fact(visit.say("Started by"), run.startedBy()),
                        fact(visit.say("Business date"), run.bizDate().toString()),
                        fact(
                            visit.say("Parameters"),
                            Secrets.redact(
                                new TreeMap<>(run.parameters())
                                    .entrySet().stream()
                                        .map(Object::toString)
                                        .collect(joining("\n")))),
                        fact(visit.say("Application"), run.engineId()))))));
  }

  private static Instant endOf(Runs.Detail detail) {
    RunRow run = detail.run();
    if (run.status() == Status.RUNNING) {
      return Instant.now();
    }
    // A killed run has no end of its own.
    return Stream.concat(
            Stream.ofNullable(run.finishedAt()),
            detail.subTasks().stream()
                .flatMap(
                    sub ->
                        Stream.ofNullable(sub.startedAt())
                            .map(
                                start ->
                                    start.plusMillis(requireNonNullElse(sub.durationMs(), 0L)))))
        .max(Comparator.naturalOrder())
        .orElse(run.startedAt());
  }

  private static DomContent stats(Visit visit, Runs.Detail detail, Instant end) {
    RunRow run = detail.run();
    List<SubRunRow> subs = detail.subTasks();
    return box(
        "card stats",
        stat(visit.say("Started"), text(visit.time(run.startedAt()))),
        stat(
            visit.say("Duration"),
            text(duration(Duration.between(run.startedAt(), end).toMillis()))),
        stat(
            visit.say("Succeeded"),
            text(
                number(subs.stream().filter(it -> it.status() == Status.SUCCEEDED).count())
                    + " / "
                    + number(subs.size()))),
        stat(visit.say("Read"), text(number(subs.stream().mapToLong(SubRunRow::rowsRead).sum()))),
        stat(
            visit.say("Written"),
            text(number(subs.stream().mapToLong(SubRunRow::rowsWritten).sum()))),
        stat(
            visit.say("Config version"),
            linkTo("v" + run.configVersion(), Links.version(run.mainCode(), run.configVersion()))
                .withId("version")));
  }

  private static DomContent step(Visit visit, RunRow run, SubRunRow sub, Instant end) {
    List<String> notes = new ArrayList<>(sub.notes());
    if (sub.filesDeleted() > 0) {
      notes.add(
          visit.say(
              "Deleted {0} files from storage, {1}.",
              number(sub.filesDeleted()), Words.size(sub.bytesDeleted())));
    }
    boolean hasRemarks = sub.error() != null || !sub.warnings().isEmpty() || !notes.isEmpty();
    return each(
        tr(
                td(
                    linkTo(sub.subCode(), Links.sub(run.mainCode(), sub.subCode()))
                        .withClass("name"),
                    box(
                        "line",
                        sub.targetTable() == null ? NOTHING : Parts.tableLink(sub.targetTable()))),
                td(Parts.status(visit, sub.status())),
                td(Charts.timeline(run, sub, end)),
                td(duration(sub.durationMs())).withClass("number"),
                numberCell(sub.rowsRead()),
                numberCell(sub.rowsWritten()),
                numberCell(sub.rowsDeleted()),
                td(
                    sub.writeMode() == null ? muted(null) : text(sub.writeMode()),
                    box("line muted", text(requireNonNullElse(sub.readWindow(), "")))))
            .withCondClass(hasRemarks, "open"),
        hasRemarks
            ? tr(
                td(box(
                        "remarks",
                        sub.error() == null
                            ? NOTHING
                            : alert(Parts.tone(sub.status()), sub.error()),
                        alerts("warn", sub.warnings()),
                        each(notes, note -> hint(note))))
                    .withColspan("8"))
            : NOTHING);
  }
}
