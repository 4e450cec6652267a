package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.chip;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.grid;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static io.icelift.console.html.Ui.numberCell;
import static io.icelift.console.html.Ui.padded;
import static io.icelift.console.html.Ui.stat;
import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.each;
import static j2html.TagCreator.small;
import static j2html.TagCreator.span;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import io.icelift.check.Words;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Tables;
import io.icelift.console.html.Graph;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.lineage.LineageGraph;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.Codes;
import io.icelift.store.ReconcileRow;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table: how fresh and how tidy it is, its schema and snapshots, and where its rows come from and
 * go.
 */
public record TablePage(Actions can) {
  private static final int MOST_LINKS = 60;

  public void register(Site site) {
    site.get("/table", Role.VIEWER, this::page);
  }

  private DomContent page(Visit visit) {
    Tables.Query query = visit.asks(Tables.Query.class);
    Tables.Detail table = can.tables().find(query);
    Tables.Contents contents = table.contents();
    return Layout.page(
        visit,
        table.name(),
        heading(
            linkTo(visit.say("Tables"), "/tables"),
            table.name(),
            NOTHING,
            each(
                table.writers().stream()
                    .limit(5)
                    .map(
                        it ->
                            linkButton(
                                it.mainCode() + " / " + it.subCode(),
                                Links.sub(it.mainCode(), it.subCode()))))),
        contents != null
            ? stats(visit, contents)
            : box(
                "card",
                table.absence() == null
                    ? empty(
                        visit.say("Not created yet"),
                        visit.say("The first run that loads it creates it."))
                    : empty(visit.say("Its contents cannot be shown"), table.absence())),
        card(
            query.column() == null
                ? visit.say("Lineage")
                : visit.say("Lineage of column {0}", query.column()),
            query.column() == null
                ? NOTHING
                : linkButton(visit.say("Whole table"), Links.table(table.name())),
            table.lineage() == null
                ? padded(
                    muted(visit.say("None is recorded. A sub-task records it when it succeeds.")))
                : lineage(visit, table.lineage())),
        contents == null
            ? NOTHING
            : box(
                "columns even",
                schema(visit, table.name(), contents),
                box("stack", reconciles(visit, table), snapshots(visit, contents))));
  }

  private static DomContent stats(Visit visit, Tables.Contents contents) {
    Tables.Storage files = contents.storage();
    return box(
        "card stats",
        stat(
            visit.say("Last change"),
            contents.changedAt() == null ? muted(null) : visit.when(contents.changedAt())),
        stat(visit.say("Rows"), span(number(files.rows() - files.deletedRows())).withId("rows")),
        stat(visit.say("Size"), text(Words.size(files.bytes()))),
        stat(
            visit.say("Data files"),
            each(
                text(number(files.dataFiles())),
                files.dataFiles() == 0
                    ? NOTHING
                    : small(visit.say("{0} each", Words.size(files.bytes() / files.dataFiles()))))),
        stat(
            visit.say("Delete files"),
            each(
                text(number(files.deleteFiles())),
                files.deletedRows() == 0
                    ? NOTHING
                    : small(visit.say("hiding {0} rows", number(files.deletedRows()))))));
  }

  private static DomContent schema(Visit visit, String table, Tables.Contents contents) {
    return card(
        visit.say("Schema"),
        contents.partitioning().isEmpty()
            ? NOTHING
            : muted(visit.say("Partitioned by {0}", String.join(", ", contents.partitioning()))),
        grid(
            List.of(visit.say("Column"), visit.say("Type"), visit.say("Comment")),
            contents.columns().stream()
                .map(
                    it ->
                        tr(
                            td(
                                    a(code(it.name()))
                                        .withHref(
                                            Links.to("/table", "name", table, "column", it.name()))
                                        .withTitle(visit.say("Lineage")),
                                    it.key() ? chip(visit.say("key")) : NOTHING)
                                .withClass("nowrap"),
                            td(mono(it.type()), it.required() ? chip("not null") : NOTHING)
                                .withCondClass(it.type().length() < 20, "nowrap"),
                            td(muted(requireNonNullElse(it.doc(), "")))))));
  }

  private static DomContent reconciles(Visit visit, Tables.Detail table) {
    return card(
        visit.say("Last reconcile"),
        NOTHING,
        table.reconciles().isEmpty()
            ? padded(
                muted(
                    visit.say(
                        "It has not been compared with its source. icelift reconcile does that.")))
            : grid(
                List.of(
                    visit.say("Sub-task"),
                    visit.say("Result"),
                    visit.say("Time"),
                    "#" + visit.say("Missing"),
                    "#" + visit.say("Extra"),
                    "#" + visit.say("Differing")),
                table.reconciles().stream()
                    .map(
                        it ->
                            tr(
                                td(linkTo(it.subCode(), Links.sub(it.mainCode(), it.subCode()))),
                                td(verdict(visit, it)),
                                td(visit.when(it.finishedAt())),
                                numberCell(it.missing()),
                                numberCell(it.extra()),
                                numberCell(it.differing())))));
  }

  private static DomContent verdict(Visit visit, ReconcileRow reconcile) {
    return switch (reconcile.outcome()) {
      case EQUAL -> badge("good", visit.say("Equal"));
      case BEHIND -> badge("info", visit.say("Behind"));
      case DRIFTED -> badge("bad", visit.say("Drifted"));
      case REPAIRED -> badge("good", visit.say("Repaired"));
      case SKIPPED -> badge("quiet", visit.say("Skipped"));
      case FAILED -> badge("bad", visit.say("Failed"));
    };
  }

  private static DomContent snapshots(Visit visit, Tables.Contents contents) {
    return card(
        visit.say("Snapshots"),
        NOTHING,
        contents.snapshots().isEmpty()
            ? padded(muted(visit.say("The table has no snapshot.")))
            : grid(
                List.of(
                    visit.say("Time"),
                    visit.say("Operation"),
                    "#" + visit.say("Added"),
                    "#" + visit.say("Removed"),
                    visit.say("Run")),
                contents.snapshots().stream()
                    .map(
                        it ->
                            tr(
                                td(visit.time(it.at()))
                                    .withTitle(it.snapshotId())
                                    .withClass("nowrap"),
                                td(it.operation()),
                                numberCell(it.rowsAdded()),
                                numberCell(it.rowsRemoved()),
                                td(
                                    it.runId() == null
                                        ? muted(null)
                                        : a(code(it.runId())).withHref(Links.run(it.runId())),
                                    it.configVersion() == null
                                        ? NOTHING
                                        : chip("v" + it.configVersion()))))));
  }

  /** A table, or a column of it. */
  private record Spot(String table, @Nullable String column) {
    String id() {
      return Codes.fold(table + "\n" + column);
    }

    Graph.Box drawn(String tone, Set<String> after) {
      int dot = Math.max(0, table.lastIndexOf('.'));
      return new Graph.Box(
          id(),
          column == null ? table.substring(dot + 1) : column,
          column == null ? table.substring(0, dot) : table,
          tone,
          Links.to("/table", "name", table, "column", column),
          after);
    }
  }

  private static DomContent lineage(Visit visit, LineageGraph graph) {
    Spot subject = new Spot(graph.table(), graph.column());
    Map<String, Spot> spots = new LinkedHashMap<>(Map.of(subject.id(), subject));
    Map<String, Set<String>> sources = new HashMap<>();
    List<LineageGraph.Link> links =
        Stream.concat(graph.upstream().stream(), graph.downstream().stream())
            .sorted(Comparator.comparingInt(LineageGraph.Link::depth))
            .toList();
    for (LineageGraph.Link link : links.subList(0, Math.min(links.size(), MOST_LINKS))) {
      Spot to = new Spot(link.targetTable(), link.targetColumn());
      spots.putIfAbsent(to.id(), to);
      if (link.sourceTable() != null) {
        Spot from = new Spot(link.sourceTable(), link.sourceColumn());
        spots.putIfAbsent(from.id(), from);
        sources.computeIfAbsent(to.id(), it -> new HashSet<>()).add(from.id());
      }
    }
    return box(
        "canvas",
        Graph.of(
            spots.values().stream()
                .map(
                    it ->
                        it.drawn(
                            it.equals(subject) ? "info" : "quiet",
                            sources.getOrDefault(it.id(), Set.of())))
                .toList()),
        links.size() > MOST_LINKS
            ? hint(
                visit.say(
                    "The nearest {0} links are drawn. icelift lineage lists all.", MOST_LINKS))
            : NOTHING);
  }
}
