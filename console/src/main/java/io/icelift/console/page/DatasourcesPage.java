package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.grid;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hidden;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.linkTo;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.number;
import static io.icelift.console.html.Ui.padded;
import static io.icelift.console.html.Ui.poster;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import io.icelift.authoring.onboard.DatasourceService;
import io.icelift.config.ConfigTable;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Sources;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.jdbc.SourceSurvey;
import io.icelift.settings.ServerSettings.Role;
import io.javalin.http.NotFoundResponse;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;

/**
 * Datasources, for admins: a URL or a driver can run code, and a reference reads the server's
 * secrets.
 */
public record DatasourcesPage(Actions can) {
  public void register(Site site) {
    site.get("/datasources", Role.ADMIN, this::list);
    site.get("/datasource", Role.ADMIN, this::editor);
    site.post("/datasource/test", Role.ADMIN, this::test);
    site.post("/datasource/review", Role.ADMIN, this::review);
    site.post(
        "/datasource/save",
        Role.ADMIN,
        visit ->
            Changes.afterSaving(
                visit, can.sources().save(visit.caller(), edit(visit)), "/datasources"));
  }

  private DomContent list(Visit visit) {
    List<Map<String, String>> rows = can.sources().list().datasources();
    DomContent add =
        linkButton(visit.say("New datasource"), "/datasource").withClass("button primary");
    return Layout.page(
        visit,
        visit.say("Datasources"),
        heading(NOTHING, visit.say("Datasources"), NOTHING, rows.isEmpty() ? NOTHING : add),
        box(
            "card",
            rows.isEmpty()
                ? empty(
                    visit.say("No datasources yet"),
                    visit.say("Add a database, and editors can load its tables."),
                    add)
                : grid(
                    List.of(
                        visit.say("Name"), "JDBC URL", visit.say("User"), visit.say("Connection")),
                    rows.stream().map(row -> row(visit, row)))));
  }

  private static DomContent row(Visit visit, Map<String, String> row) {
    String name = row.getOrDefault("source_db", "");
    return tr(
        td(linkTo(name, Links.to("/datasource", "name", name)).withClass("name")),
        td(mono(row.get("jdbc_url"))),
        td(mono(row.get("username"))),
        td(
            form(
                    hidden("name", name),
                    poster(visit.say("Test"), "", "/datasource/test", "next .probe"),
                    box("probe"))
                .withClass("title")));
  }

  private DomContent test(Visit visit) {
    DatasourceService.Probe probe = can.sources().test(visit.required("name"));
    SourceSurvey.Server server = probe.server();
    if (server == null) {
      return alert("bad", String.valueOf(probe.error()));
    }
    return each(
        badge("good", visit.say("{0}, {1} tables", server.product(), number(server.tables()))),
        server.seesOpenTransactions()
            ? NOTHING
            : hint(
                visit.say(
                    "It cannot see open transactions, so only lookback protects against late commits.")));
  }

  private DomContent editor(Visit visit) {
    String name = visit.field("name");
    Map<String, String> cells =
        name == null
            ? ConfigTable.DATASOURCE.defaults()
            : can.sources().list().datasources().stream()
                .filter(row -> name.equals(row.get("source_db")))
                .findFirst()
                .orElseThrow(() -> new NotFoundResponse("There is no datasource '" + name + "'."));
    RowForm form = new RowForm(cells);
    String heading = name == null ? visit.say("New datasource") : name;
    return Layout.page(
        visit,
        heading,
        heading(linkTo(visit.say("Datasources"), "/datasources"), heading, NOTHING),
        form(
                hidden("name", name),
                hidden("revision", Sources.revisionOf(cells)),
                box(
                    "card",
                    padded(
                        box(
                            "fields",
                            form.name(
                                "source_db",
                                visit.say("Name"),
                                visit.say("Tasks refer to it by this.")),
                            form.line(
                                "max_connections",
                                visit.say("Connections"),
                                visit.say("The most that one run opens."))),
                        form.line(
                            "jdbc_url",
                            "JDBC URL",
                            visit.say("Such as jdbc:mysql://host:3306/db.")),
                        box(
                            "fields",
                            form.line(
                                "username",
                                visit.say("User"),
                                visit.say(
                                    "Give it SELECT and no more: editors' conditions run as this user.")),
                            form.secret(
                                "password",
                                visit.say("Password"),
                                visit.say(
                                    "Better ${env:NAME} or ${file:PATH}. A stored one is never shown."))),
                        form.code(
                            "options",
                            visit.say("Options"),
                            visit.say(
                                "YAML or JSON: driver, properties, read_timeout, max_rows_per_second."),
                            "yaml"))),
                box("stack").withId("outcome"),
                box(
                    "actions",
                    poster(visit.say("Save…"), "primary", "/datasource/review", "#outcome")
                        .withId("save")))
            .withId("editor")
            .withClass("stack narrow"));
  }

  private Sources.DatasourceEdit edit(Visit visit) {
    Sources.DatasourceEdit asked = visit.asks(Sources.DatasourceEdit.class);
    String name = asked.name();
    if (name != null) {
      can.sources().requireUnchanged(name, visit.required("revision"));
    }
    return asked;
  }

  private DomContent review(Visit visit) {
    Sources.DatasourceEdit asked = edit(visit);
    String name = asked.row().getOrDefault("source_db", "").strip();
    return RowForm.checked(
        visit,
        ConfigTable.DATASOURCE,
        "datasource " + name,
        () ->
            can.sources()
                .save(
                    visit.caller(),
                    new Sources.DatasourceEdit(asked.name(), asked.row(), null, true)),
        checked ->
            Changes.review(
                visit, visit.say("Save {0}", name), checked, NOTHING, "/datasource/save"));
  }
}
