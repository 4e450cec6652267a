package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hidden;
import static io.icelift.console.html.Ui.padded;
import static io.icelift.console.html.Ui.poster;
import static j2html.TagCreator.fieldset;
import static j2html.TagCreator.form;

import io.icelift.config.ConfigTable;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Edits;
import io.icelift.console.action.Tasks;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import j2html.tags.DomContent;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The editor of a main task's own row. */
public record TaskSettingsPage(Actions can) {
  /** All that the page's form holds. */
  public record Form(long version, Map<String, String> row, @Nullable String reason) {
    Edits.MainEdit edit(boolean dryRun) {
      return new Edits.MainEdit(
          row.getOrDefault("main_code", "").strip(), version, row, reason, dryRun);
    }
  }

  public void register(Site site) {
    site.get("/task/settings", Role.VIEWER, this::page);
    site.post("/task/review", Role.EDITOR, this::review);
    site.post("/task/save", Role.EDITOR, this::save);
  }

  private DomContent page(Visit visit) {
    String main = visit.field("main");
    Tasks.Config config =
        main == null
            ? new Tasks.Config("", 0, ConfigTable.MAIN.defaults(), Map.of())
            : can.tasks().config(main, null);
    String name = main == null ? visit.say("New main task") : visit.say("Settings");
    boolean edits = visit.may(Role.EDITOR);
    RowForm form = new RowForm(config.main());
    return Layout.page(
        visit,
        name,
        heading(
            Parts.crumbs(visit, main),
            name,
            edits ? NOTHING : badge("quiet", visit.say("Read-only"))),
        form(
                hidden("version", config.version()),
                fieldset(
                        padded(
                            box(
                                "fields",
                                form.name(
                                    "main_code",
                                    visit.say("Name"),
                                    visit.say("What icelift run is given.")),
                                form.line(
                                    "description",
                                    visit.say("Description"),
                                    visit.say("Shown in the overview.")),
                                form.picker(
                                    "source_db",
                                    visit.say("Datasource"),
                                    visit.say("Blank for work within the lake."),
                                    "datasources"),
                                form.choice(
                                    "engine_type",
                                    visit.say("Engine"),
                                    visit.say("On Trino, the datasource is a catalog of Trino's."),
                                    "SPARK",
                                    "Spark",
                                    "TRINO",
                                    "Trino"),
                                form.line(
                                    "schedule_cron",
                                    visit.say("Schedule"),
                                    visit.say(
                                        "Such as 0 2 * * *. Fired by your scheduler, or by icelift serve --schedule.")),
                                form.line(
                                    "concurrency",
                                    visit.say("Concurrency"),
                                    visit.say("How many sub-tasks run at once.")),
                                form.choice(
                                    "task_status",
                                    visit.say("State"),
                                    visit.say("One that is off does not run."),
                                    "1",
                                    visit.say("On"),
                                    "0",
                                    visit.say("Off"))),
                            form.code(
                                "options",
                                visit.say("Options"),
                                visit.say(
                                    "YAML or JSON: defaults for the options of its sub-tasks."),
                                "yaml")))
                    .withClass("card")
                    .withCondDisabled(!edits),
                box("stack").withId("outcome"),
                edits
                    ? box(
                        "actions",
                        poster(visit.say("Save…"), "primary", "/task/review", "#outcome")
                            .withId("save"))
                    : NOTHING)
            .withId("editor")
            .withClass("stack narrow"),
        edits ? RowForm.suggestions("datasources", can.sources().names()) : NOTHING);
  }

  private DomContent review(Visit visit) {
    Edits.MainEdit edit = visit.asks(Form.class).edit(true);
    return RowForm.checked(
        visit,
        ConfigTable.MAIN,
        edit.main(),
        () -> can.edits().saveMain(visit.caller(), edit),
        checked ->
            Changes.review(
                visit, visit.say("Save {0}", edit.main()), checked, NOTHING, "/task/save"));
  }

  private DomContent save(Visit visit) {
    Edits.MainEdit edit = visit.asks(Form.class).edit(false);
    return Changes.afterSaving(
        visit, can.edits().saveMain(visit.caller(), edit), Links.task(edit.main()));
  }
}
