package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.card;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.heading;
import static io.icelift.console.html.Ui.linkTo;
import static j2html.TagCreator.div;
import static j2html.TagCreator.td;
import static j2html.TagCreator.tr;

import io.icelift.console.action.Actions;
import io.icelift.console.action.Tables;
import io.icelift.console.html.Links;
import io.icelift.console.web.Layout;
import io.icelift.console.web.Site;
import io.icelift.console.web.Visit;
import io.icelift.settings.ServerSettings.Role;
import j2html.tags.DomContent;
import java.util.List;

/** The tables that sub-tasks write. */
public record TablesPage(Actions can) {
  public void register(Site site) {
    site.get("/tables", Role.VIEWER, this::page);
  }

  private DomContent page(Visit visit) {
    List<Tables.Writer> targets = can.tables().list().targets();
    Paging<Tables.Writer> paging =
        new Paging<>(visit, targets, it -> it.table() + " " + it.mainCode());
    return Layout.page(
        visit,
        visit.say("Tables"),
        heading(NOTHING, visit.say("Tables"), NOTHING),
        targets.isEmpty()
            ? box(
                "card",
                empty(
                    visit.say("No tables yet"),
                    visit.say("The target of every sub-task is listed here.")))
            : card(
                visit.say("Targets"),
                paging.search("/tables", "targets"),
                div(paging.rows(
                        "/tables",
                        List.of(visit.say("Table"), visit.say("Main task"), visit.say("Sub-task")),
                        it ->
                            tr(
                                td(Parts.tableLink(it.table())),
                                td(linkTo(it.mainCode(), Links.task(it.mainCode()))),
                                td(linkTo(it.subCode(), Links.sub(it.mainCode(), it.subCode()))))))
                    .withId("targets")));
  }
}
