package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.alerts;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.number;
import static io.icelift.console.html.Ui.padded;
import static io.icelift.console.html.Ui.poster;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.option;
import static j2html.TagCreator.select;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.onboard.LoadChoice;
import io.icelift.authoring.onboard.OnboardRequest;
import io.icelift.authoring.onboard.Onboarding;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Sources;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import j2html.tags.DomContent;
import java.util.List;

/** Adding tables: pick a datasource, tick its tables, review the suggestions, and save. */
public record OnboardingPage(Actions can) {
  public void register(Site site) {
    site.get("/onboard", Role.EDITOR, this::page);
    site.post("/onboard/tables", Role.EDITOR, this::tables);
    site.post("/onboard/review", Role.EDITOR, this::review);
    site.post("/onboard/save", Role.EDITOR, this::save);
  }

  private DomContent page(Visit visit) {
    String name = visit.say("Add tables");
    List<String> datasources = can.sources().names();
    if (datasources.isEmpty()) {
      return Layout.page(
          visit,
          name,
          heading(NOTHING, name, NOTHING),
          box(
              "card",
              empty(
                  visit.say("No datasources yet"),
                  visit.say("An admin adds the databases that tables come from."),
                  visit.may(Role.ADMIN)
                      ? linkButton(visit.say("New datasource"), "/datasource")
                          .withClass("button primary")
                      : NOTHING)));
    }
    return Layout.page(
        visit,
        name,
        heading(NOTHING, name, NOTHING),
        form(
                card(
                    visit.say("1. From where, to where"),
                    NOTHING,
                    padded(
                        box(
                            "fields wide",
                            box(
                                "field",
                                label(visit.say("Datasource")).withFor("source_db"),
                                select(each(datasources, it -> option(it).withValue(it)))
                                    .withId("source_db")
                                    .withName("source_db")),
                            field(
                                "schema",
                                visit.say("Database or schema"),
                                "",
                                visit.say("Blank for the datasource's own.")),
                            field(
                                "main",
                                visit.say("Main task"),
                                requireNonNullElse(visit.field("main"), ""),
                                visit.say("One that exists, or a new name.")),
                            field(
                                "into",
                                visit.say("Into"),
                                can.sources().catalogs().stream().findFirst().orElse("iceberg")
                                    + ".ods",
                                "catalog.namespace"),
                            field(
                                "name",
                                visit.say("Table names"),
                                OnboardRequest.SAME_NAME,
                                visit.say("Such as ods_{table}."))),
                        box(
                            "actions",
                            poster(
                                    visit.say("List tables"),
                                    "primary",
                                    "/onboard/tables",
                                    "#tables")
                                .withId("list")
                                .attr("hx-params", "not tables")))),
                box("stack").withId("tables"))
            .withId("editor")
            .withClass("stack"),
        RowForm.suggestions("main-choices", can.tasks().codes()));
  }

  private static DomContent field(String name, String label, String value, String help) {
    return box(
        "field",
        label(label).withFor(name),
        input()
            .withId(name)
            .withName(name)
            .withValue(value)
            .withCondRequired(!name.equals("schema"))
            .condAttr(name.equals("main"), "list", "main-choices")
            .attr("autocomplete", "off"),
        hint(help));
  }

  private DomContent tables(Visit visit) {
    Onboarding.Result result = dryRun(visit);
    return card(
        visit.say("2. Tick the tables"),
        box(
            "actions",
            muted(visit.say("{0} to choose from", number(result.added().size()))),
            result.added().isEmpty()
                ? NOTHING
                : poster(visit.say("Review…"), "primary", "/onboard/review", "#dialog")
                    .withId("save")),
        box(
            "scroll",
            table(
                thead(
                    tr(
                        th(input()
                                .withType("checkbox")
                                .withId("all")
                                .attr("data-ticks", "tables")
                                .attr("aria-label", visit.say("All")))
                            .withClass("tick"),
                        th(visit.say("Table")),
                        th(visit.say("Target")),
                        th(visit.say("Suggestion")))),
                tbody(
                    each(
                        result.added(),
                        it ->
                            tr(
                                td(
                                    input()
                                        .withType("checkbox")
                                        .withName("tables")
                                        .withValue(it.table())
                                        .attr("aria-label", it.table())),
                                td(mono(it.table())),
                                td(mono(it.targetTable())),
                                td(suggestion(visit, it.load())))),
                    each(
                        result.present(),
                        it -> leftOut(it, visit.say("This main task loads it already."))),
                    each(result.skipped(), it -> leftOut(it.table(), it.reason()))))));
  }

  private static DomContent leftOut(String table, String why) {
    return tr(td(), td(mono(table)), td(why).withColspan("2")).withClass("muted");
  }

  private static DomContent suggestion(Visit visit, LoadChoice load) {
    return each(
        box(
            "title",
            load.incrField() == null
                ? badge("quiet", visit.say("Full copy"))
                : badge("info", visit.say("Incremental by {0}", load.incrField())),
            muted(load.reason())),
        each(load.warnings(), warning -> box("hint ink warn", text(warning))));
  }

  private DomContent review(Visit visit) {
    String name = visit.say("3. Review");
    if (visit.field("tables") == null) {
      return Parts.modal(visit, name, alert("info", visit.say("Tick at least one table.")));
    }
    Onboarding.Result result = dryRun(visit);
    return Changes.review(
        visit,
        name,
        result.edit(),
        alerts(
            "warn",
            result.added().stream()
                .flatMap(
                    it -> it.load().warnings().stream().map(warning -> it.table() + ": " + warning))
                .toList()),
        "/onboard/save");
  }

  private DomContent save(Visit visit) {
    // None would stand for all.
    String unused = visit.required("tables");
    Sources.Onboard asked = visit.asks(Sources.Onboard.class);
    return Changes.afterSaving(
        visit, can.sources().onboard(visit.caller(), asked).edit(), Links.task(asked.main()));
  }

  private Onboarding.Result dryRun(Visit visit) {
    Sources.Onboard asked = visit.asks(Sources.Onboard.class);
    return can.sources()
        .onboard(
            visit.caller(),
            new Sources.Onboard(
                asked.sourceDb(),
                asked.main(),
                asked.into(),
                asked.schema(),
                asked.name(),
                asked.tables(),
                null,
                true));
  }
}
