package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.chip;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.grid;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hidden;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.numberCell;
import static io.icelift.console.html.Ui.opener;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.label;
import static j2html.TagCreator.option;
import static j2html.TagCreator.select;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.ConfigHistory;
import io.icelift.authoring.EditResult;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Versions;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.VersionEntry;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Which edit broke it: row counts with the config changes marked, the versions, their diffs, and
 * rollback.
 */
public record HistoryPage(Actions can) {
  public void register(Site site) {
    site.get("/history", Role.VIEWER, this::page);
    site.get("/diff", Role.VIEWER, this::diff);
    site.get("/rollback", Role.EDITOR, this::askToRollBack);
    site.post("/rollback", Role.EDITOR, this::rollBack);
  }

  private DomContent page(Visit visit) {
    String sub = visit.field("sub");
    Versions.History history =
        can.versions().history(new Versions.Query(visit.required("main"), sub));
    String main = history.mainCode();
    long current = history.versions().get(0).version();
    return Layout.page(
        visit,
        main + " · " + visit.say("History"),
        heading(
            each(
                Parts.crumbs(visit, main),
                sub == null ? NOTHING : linkTo(sub, Links.sub(main, sub))),
            visit.say("History"),
            NOTHING,
            sub == null
                ? NOTHING
                : linkButton(visit.say("Whole task"), Links.to("/history", "main", main))),
        card(
            sub == null ? visit.say("Rows by run") : visit.say("Rows of {0} by run", sub),
            box(
                "legend",
                span(visit.say("Read")).withClass("read"),
                span(visit.say("Written")).withClass("written"),
                span(visit.say("Failed")).withClass("failed"),
                span(visit.say("Config change")).withClass("change")),
            history.runs().isEmpty()
                ? empty(
                    visit.say("No runs yet"),
                    visit.say("Row counts appear here after the first run."))
                : Charts.rowCounts(visit, history.runs())),
        card(
            visit.say("Versions"),
            NOTHING,
            grid(
                List.of(
                    visit.say("Version"),
                    visit.say("Saved"),
                    visit.say("By"),
                    visit.say("Why and what"),
                    "#" + visit.say("Runs"),
                    ""),
                history.versions().stream()
                    .map(version -> row(visit, main, sub, version, current)))));
  }

  private static DomContent row(
      Visit visit, String main, @Nullable String sub, VersionEntry entry, long current) {
    return tr(
        td(
                linkTo("v" + entry.version(), Links.version(main, entry.version()))
                    .withClass("name"),
                entry.version() == current ? chip(visit.say("current")) : NOTHING)
            .withClass("nowrap"),
        td(visit.time(entry.createdAt())).withClass("nowrap"),
        td(author(visit, entry)),
        td(div(requireNonNullElse(entry.reason(), "")), div(muted(entry.summary()))),
        numberCell(entry.runs()),
        td(rollBackButton(visit, main, sub, entry.version(), current)).withClass("number"));
  }

  private static DomContent author(Visit visit, VersionEntry entry) {
    return entry.author() == null
        ? muted(visit.say("directly in the tables"))
        : text(entry.author());
  }

  private static DomContent rollBackButton(
      Visit visit, String main, @Nullable String sub, long to, long current) {
    return visit.may(Role.EDITOR) && to > 0 && to != current
        ? opener(
                visit.say("Roll back to v{0}…", to),
                "",
                Links.to("/rollback", "main", main, "subs", sub, "to", to, "version", current))
            .withId("roll-back-" + to)
        : NOTHING;
  }

  private DomContent diff(Visit visit) {
    ConfigHistory.Diff diff = can.versions().diff(visit.asks(Versions.Comparison.class));
    String main = diff.mainCode();
    List<VersionEntry> versions = can.versions().list(main);
    String name = diff.from() == 0 ? "v" + diff.to() : "v" + diff.from() + " → v" + diff.to();
    List<VersionEntry> between =
        versions.stream()
            .filter(
                it ->
                    it.version() > Math.min(diff.from(), diff.to())
                        && it.version() <= Math.max(diff.from(), diff.to()))
            .toList();
    return Layout.page(
        visit,
        main + " · " + name,
        heading(
            each(
                Parts.crumbs(visit, main),
                linkTo(visit.say("History"), Links.to("/history", "main", main))),
            name,
            NOTHING,
            form(
                    hidden("main", main),
                    picker("from", visit.say("From"), versions, diff.from()),
                    picker("to", visit.say("To"), versions, diff.to()),
                    button(visit.say("Compare")).withClass("button"))
                .withAction("/diff")
                .withClass("actions"),
            rollBackButton(visit, main, null, diff.from(), versions.get(0).version())),
        between.isEmpty()
            ? NOTHING
            : box(
                "card remarks padded",
                each(
                    between,
                    it ->
                        box(
                            "title",
                            chip("v" + it.version()),
                            strong(author(visit, it)),
                            muted(visit.time(it.createdAt())),
                            span(requireNonNullElse(it.reason(), ""))))),
        diff.changes().isEmpty()
            ? box("card", empty(visit.say("No difference"), visit.say("Secrets are not compared.")))
            : Changes.of(visit, diff.changes()));
  }

  private static DomContent picker(
      String name, String label, List<VersionEntry> versions, long chosen) {
    Set<Long> numbers = new TreeSet<>(Comparator.reverseOrder());
    numbers.add(chosen);
    versions.forEach(it -> numbers.add(it.version()));
    return label(
            muted(label),
            select(
                    each(
                        numbers,
                        it ->
                            option(it == 0 ? "–" : "v" + it)
                                .withValue(it.toString())
                                .withCondSelected(it == chosen)))
                .withName(name))
        .withClass("actions");
  }

  private DomContent askToRollBack(Visit visit) {
    Versions.Rollback asked = visit.asks(Versions.Rollback.class);
    EditResult checked =
        can.versions()
            .rollBack(
                visit.caller(),
                new Versions.Rollback(
                    asked.main(), asked.to(), asked.subs(), asked.version(), null, true));
    return Changes.review(
        visit,
        visit.say(
            "Roll {0} back to v{1}",
            asked.subs().isEmpty() ? asked.main() : String.join(", ", asked.subs()), asked.to()),
        checked,
        each(
            hidden("main", asked.main()),
            hidden("to", asked.to()),
            hidden("version", asked.version()),
            each(asked.subs(), sub -> hidden("subs", sub)),
            hint(
                visit.say(
                    "This makes a new version. Rows that were loaded meanwhile stay; to take those back, undo their runs."))),
        "/rollback");
  }

  private DomContent rollBack(Visit visit) {
    Versions.Rollback asked = visit.asks(Versions.Rollback.class);
    return Changes.afterSaving(
        visit,
        can.versions().rollBack(visit.caller(), asked),
        Links.to("/history", "main", asked.main()));
  }
}
