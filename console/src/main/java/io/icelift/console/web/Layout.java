package io.icelift.console.web;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.chip;
import static io.icelift.console.html.Ui.empty;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.linkButton;
import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.form;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.img;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.script;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static java.util.Objects.requireNonNullElse;

import io.icelift.console.html.Links;
import io.icelift.settings.ServerSettings.Role;
import io.icelift.store.Codes;
import j2html.tags.DomContent;

/** What surrounds every page. */
public final class Layout {
  private static final String HTMX =
      """
      {"allowEval": false, "allowScriptTags": false, "includeIndicatorStyles": false, "historyEnabled": false,
       "attributesToSettle": [], "responseHandling": [{"code": "204", "swap": false}, {"code": "...", "swap": true}]}""";

  private Layout() {}

  public static DomContent page(Visit visit, String name, DomContent... content) {
    return frame(
        visit,
        name,
        bar(visit),
        main(content),
        div().withId("dialog"),
        alert("bad", visit.say("The server does not answer.")).withId("offline").isHidden());
  }

  static DomContent failure(Visit visit, int status, String message) {
    String heading =
        switch (status) {
          case 403 -> visit.say("Not allowed");
          case 404 -> visit.say("Not found");
          default -> visit.say("This page cannot be shown");
        };
    return page(
        visit,
        heading,
        box("card", empty(heading, message, linkButton(visit.say("Back to the overview"), "/"))));
  }

  static DomContent signedOut(Visit visit) {
    return box(
        "alert warn",
        text(visit.say("You are signed out. Copy what you have typed, then sign in again.") + " "),
        a(visit.say("Sign in")).withHref("/sign-in").withTarget("_blank"));
  }

  static DomContent signIn(Visit visit, boolean refused) {
    String next = requireNonNullElse(visit.http().queryParam("next"), "/");
    return frame(
        visit,
        visit.say("Sign in"),
        main(form(
                    brand(),
                    label(visit.say("Access token")).withFor("token"),
                    input()
                        .withId("token")
                        .withName("token")
                        .withType("password")
                        .isRequired()
                        .isAutofocus()
                        .attr("autocomplete", "current-password"),
                    refused ? alert("bad", visit.say("That token is not known.")) : NOTHING,
                    button(visit.say("Sign in")).withClass("button primary"),
                    hint(
                        visit.say(
                            "Your token is in server.tokens of the settings. Without those, icelift serve prints one when it starts.")),
                    otherLanguage(visit))
                .withMethod("post")
                .withAction(Links.to("/sign-in", "next", next))
                .withClass("card"))
            .withClass("sign-in"));
  }

  private static DomContent frame(Visit visit, String name, DomContent... content) {
    return each(
        document(),
        html(
                head(
                    meta().withCharset("utf-8"),
                    meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                    meta().withName("htmx-config").withContent(HTMX),
                    title(name + " · Icelift"),
                    link().withRel("icon").withHref(Assets.ICON.path()),
                    link().withRel("stylesheet").withHref(Assets.STYLES.path()),
                    script().withSrc(Assets.SCRIPT.path()).isDefer()),
                body(content)
                    .attr(
                        "hx-headers",
                        visit
                            .session()
                            .map(it -> "{\"" + Site.CSRF_HEADER + "\": \"" + it.csrf() + "\"}")
                            .orElse("{}")))
            .withLang(visit.language().tag()));
  }

  private static DomContent bar(Visit visit) {
    return header(
            brand(),
            nav(
                section(visit, visit.say("Tasks"), "/", "/(task|sub|run|launch|history|diff).*|/"),
                section(visit, visit.say("Tables"), "/tables", "/tables?"),
                visit.may(Role.EDITOR)
                    ? section(visit, visit.say("Add tables"), "/onboard", "/onboard")
                    : NOTHING,
                visit.may(Role.ADMIN)
                    ? section(visit, visit.say("Datasources"), "/datasources", "/datasources?")
                    : NOTHING),
            box(
                "account",
                span(visit.zone().getId().equals("Z") ? "UTC" : visit.zone().getId())
                    .withTitle(visit.say("Times are shown in this zone")),
                otherLanguage(visit),
                visit.may(Role.VIEWER)
                    ? each(
                        span(
                            strong(visit.caller().name()),
                            chip(Codes.fold(visit.caller().role().name()))),
                        button(visit.say("Sign out"))
                            .withClass("plain")
                            .attr("hx-post", "/sign-out")
                            .attr("hx-target", "#dialog"))
                    : NOTHING))
        .withClass("bar");
  }

  private static DomContent brand() {
    return a(img().withSrc(Assets.ICON.path()).withAlt(""), text("Icelift"))
        .withHref("/")
        .withClass("brand");
  }

  private static DomContent section(Visit visit, String name, String address, String paths) {
    return a(name)
        .withHref(address)
        .condAttr(visit.http().path().matches(paths), "aria-current", "page");
  }

  private static DomContent otherLanguage(Visit visit) {
    Language other = visit.language() == Language.ENGLISH ? Language.CHINESE : Language.ENGLISH;
    return a(other.ownName())
        .withId("language")
        .withHref(Links.to("/language", "to", other.tag(), "next", visit.here()));
  }
}
