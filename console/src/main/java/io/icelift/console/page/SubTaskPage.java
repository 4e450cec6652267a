package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.badge;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.chip;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.hidden;
import static io.icelift.console.html.Ui.linkButton;
import static io.icelift.console.html.Ui.mono;
import static io.icelift.console.html.Ui.muted;
import static io.icelift.console.html.Ui.opener;
import static io.icelift.console.html.Ui.padded;
import static io.icelift.console.html.Ui.poster;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.fieldset;
import static j2html.TagCreator.form;
import static j2html.TagCreator.p;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.EditResult;
import io.icelift.authoring.Finding;
import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.console.action.Actions;
import io.icelift.console.action.Edits;
import io.icelift.console.action.Rehearsals;
import io.icelift.console.action.Reserved;
import io.icelift.console.action.Sources;
import io.icelift.console.action.Tasks;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.Codes;
import j2html.tags.DomContent;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The editor of a sub-task's row. A viewer sees it too, and can change nothing. */
public record SubTaskPage(Actions can) {
  /** All that the page's form holds. */
  public record Form(
      String main,
      @Nullable String sub,
      long version,
      Map<String, String> row,
      @Nullable String reason,
      @Nullable String bizDate,
      List<String> params) {
    Edits.SubEdit edit(boolean dryRun) {
      return new Edits.SubEdit(main, sub, version, row, reason, dryRun);
    }

    Rehearsals.Request rehearsal() {
      return new Rehearsals.Request(main, sub, row, bizDate, params);
    }

    String subCode() {
      return requireNonNullElse(sub, row.getOrDefault("sub_code", "").strip());
    }
  }

  public void register(Site site) {
    site.get("/sub", Role.VIEWER, this::page);
    site.post("/sub/source", Role.EDITOR, this::source);
    site.post(
        "/sub/plan",
        Role.EDITOR,
        visit ->
            rehearse(
                visit,
                asked -> Outlooks.plan(visit, can.rehearsals().plan(visit.caller(), asked))));
    site.post(
        "/sub/try",
        Role.EDITOR,
        visit ->
            rehearse(
                visit,
                asked -> Outlooks.trial(visit, can.rehearsals().sample(visit.caller(), asked))));
    site.post("/sub/review", Role.EDITOR, this::review);
    site.post(
        "/sub/consequence",
        Role.EDITOR,
        visit ->
            Outlooks.consequence(
                visit, can.rehearsals().plan(visit.caller(), visit.asks(Form.class).rehearsal())));
    site.post("/sub/save", Role.EDITOR, this::save);
    site.get("/sub/remove", Role.EDITOR, this::askToRemove);
    site.post("/sub/remove", Role.EDITOR, this::remove);
  }

  private DomContent page(Visit visit) {
    String sub = visit.field("sub");
    Tasks.Config config = can.tasks().config(visit.required("main"), sub);
    String main = config.mainCode();
    String name = sub == null ? visit.say("New sub-task") : sub;
    boolean edits = visit.may(Role.EDITOR);
    RowForm fields = new RowForm(sub == null ? ConfigTable.SUB.defaults() : config.sub());
    return Layout.page(
        visit,
        name,
        heading(
            Parts.crumbs(visit, main),
            name,
            edits ? NOTHING : badge("quiet", visit.say("Read-only")),
            sub == null
                ? NOTHING
                : linkButton(visit.say("History"), Links.to("/history", "main", main, "sub", sub)),
            sub == null || !edits
                ? NOTHING
                : each(
                    opener(
                            visit.say("Remove…"),
                            "",
                            Links.to(
                                "/sub/remove",
                                "main",
                                main,
                                "sub",
                                sub,
                                "version",
                                config.version()))
                        .withId("remove"),
                    opener(visit.say("Run…"), "", Links.to("/launch/new", "main", main, "sub", sub))
                        .withId("run"))),
        visit.field("saved") == null
            ? NOTHING
            : alert(
                "good", visit.say("Saved. The task is at config version {0}.", config.version())),
        form(
                hidden("main", main),
                hidden("sub", sub),
                hidden("version", config.version()),
                box(
                    "columns",
                    box(
                        "stack",
                        fieldset(
                                SubTaskFields.rows(
                                    visit, fields, config.main().getOrDefault("source_db", "")))
                            .withCondDisabled(!edits),
                        edits ? toolbar(visit) : NOTHING,
                        box("stack").withId("outcome")),
                    box(
                        "stack",
                        fieldset(
                                SubTaskFields.writing(visit, fields),
                                SubTaskFields.running(visit, fields))
                            .withClass("stack")
                            .withCondDisabled(!edits),
                        edits ? aids(visit) : NOTHING)))
            .withId("editor"),
        edits ? RowForm.suggestions("datasources", can.sources().names()) : NOTHING,
        RowForm.suggestions(
            "processors", List.of("General", "CreateTable", "Aging", "Desensitize")));
  }

  private static DomContent toolbar(Visit visit) {
    return box(
        "card toolbar",
        poster(visit.say("Plan"), "", "/sub/plan", "#outcome").withId("plan"),
        poster(visit.say("Try"), "", "/sub/try", "#outcome").withId("try"),
        muted(visit.say("Both use what you have typed, and write nothing.")),
        poster(visit.say("Save…"), "primary", "/sub/review", "#outcome").withId("save"));
  }

  private static DomContent aids(Visit visit) {
    return each(
        card(visit.say("For Plan and Try"), NOTHING, padded(LaunchPage.variables(visit, "try-"))),
        div()
            .withId("source")
            .attr("hx-post", "/sub/source")
            .attr("hx-trigger", "load, change from:#source_table, change from:#source_db")
            .attr("hx-sync", "this:replace"));
  }

  private DomContent source(Visit visit) {
    Form form = visit.asks(Form.class);
    String own = Cells.text(form.row().get("source_db"));
    String datasource =
        own != null ? own : can.tasks().config(form.main(), null).main().get("source_db");
    if (can.sources().names().stream()
        .noneMatch(name -> Codes.fold(name).equals(Codes.fold(datasource)))) {
      return NOTHING;
    }
    Sources.Outline outline =
        can.sources()
            .outline(
                new Sources.Lookup(requireNonNull(datasource), form.row().get("source_table")));
    return each(
        RowForm.suggestions("tables", outline.tables()),
        RowForm.suggestions(
            "columns", outline.columns().stream().map(Sources.Column::name).toList()),
        outline.columns().isEmpty()
            ? NOTHING
            : card(
                visit.say("Source columns"),
                NOTHING,
                box(
                    "tall scroll",
                    table(
                            tbody(
                                each(
                                    outline.columns(),
                                    it ->
                                        tr(
                                            td(
                                                mono(it.name()),
                                                it.key() ? chip(visit.say("key")) : NOTHING),
                                            td(muted(it.type())).withClass("number")))))
                        .withClass("compact"))));
  }

  private DomContent rehearse(Visit visit, Function<Rehearsals.Request, DomContent> work) {
    Form form = visit.asks(Form.class);
    List<Finding> errors;
    try {
      errors = can.edits().saveSub(visit.caller(), form.edit(true)).errors();
    } catch (Reserved refused) {
      errors = refused.findings();
    }
    return each(
        errors.isEmpty() ? work.apply(form.rehearsal()) : NOTHING,
        RowForm.errors(visit, ConfigTable.SUB, form.main() + "/" + form.subCode(), errors));
  }

  private DomContent review(Visit visit) {
    Form form = visit.asks(Form.class);
    DomContent consequence =
        card(
            visit.say("What the next run would do"),
            NOTHING,
            box("remarks padded", Parts.busy(visit.say("Planning. You need not wait for this.")))
                .withId("consequence")
                .attr("hx-post", "/sub/consequence")
                .attr("hx-include", "#editor")
                .attr("hx-params", "not reason")
                .attr("hx-trigger", "load"));
    return RowForm.checked(
        visit,
        ConfigTable.SUB,
        form.main() + "/" + form.subCode(),
        () -> can.edits().saveSub(visit.caller(), form.edit(true)),
        checked ->
            Changes.review(
                visit,
                visit.say("Save {0}", form.subCode()),
                checked,
                "0".equals(form.row().get("task_status")) ? NOTHING : consequence,
                "/sub/save"));
  }

  private DomContent save(Visit visit) {
    Form form = visit.asks(Form.class);
    return Changes.afterSaving(
        visit,
        can.edits().saveSub(visit.caller(), form.edit(false)),
        Links.sub(form.main(), form.subCode()) + "&saved=1");
  }

  private DomContent askToRemove(Visit visit) {
    Edits.Removal asked = visit.asks(Edits.Removal.class);
    EditResult checked =
        can.edits()
            .removeSub(
                visit.caller(),
                new Edits.Removal(asked.main(), asked.sub(), asked.version(), null, true));
    String name = visit.say("Remove {0}", asked.sub());
    return checked.errors().isEmpty()
        ? Parts.modal(
            visit,
            name,
            each(
                hidden("main", asked.main()),
                hidden("sub", asked.sub()),
                hidden("version", asked.version()),
                p(visit.say("Its table stays as it is, and a rollback brings the row back.")),
                Changes.of(visit, checked.changes()),
                Changes.findings(checked),
                Parts.reason(visit)),
            Parts.confirm(visit.say("Remove"), "danger", "/sub/remove"))
        : Parts.modal(visit, name, Changes.findings(checked));
  }

  private DomContent remove(Visit visit) {
    Edits.Removal asked = visit.asks(Edits.Removal.class);
    return Changes.afterSaving(
        visit, can.edits().removeSub(visit.caller(), asked), Links.task(asked.main()));
  }
}
