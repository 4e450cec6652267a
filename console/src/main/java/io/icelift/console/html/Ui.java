package io.icelift.console.html;

import static j2html.TagCreator.a;
import static j2html.TagCreator.button;
import static j2html.TagCreator.code;
import static j2html.TagCreator.dd;
import static j2html.TagCreator.div;
import static j2html.TagCreator.dt;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.h3;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.p;
import static j2html.TagCreator.small;
import static j2html.TagCreator.span;
import static j2html.TagCreator.table;
import static j2html.TagCreator.tbody;
import static j2html.TagCreator.td;
import static j2html.TagCreator.text;
import static j2html.TagCreator.th;
import static j2html.TagCreator.thead;
import static j2html.TagCreator.tr;
import static java.util.Objects.requireNonNullElse;

import io.icelift.check.Words;
import j2html.TagCreator;
import j2html.tags.DomContent;
import j2html.tags.specialized.ATag;
import j2html.tags.specialized.ButtonTag;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.SpanTag;
import j2html.tags.specialized.TdTag;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The console's plain building blocks. A tone is {@code good}, {@code warn}, {@code bad} or {@code
 * info}.
 */
public final class Ui {
  public static final DomContent NOTHING = TagCreator.text("");

  private Ui() {}

  public static DivTag box(String classes, DomContent... content) {
    return div(content).withClass(classes);
  }

  /** A page's heading, under the way back. */
  public static DomContent heading(
      DomContent crumbs, String name, DomContent beside, DomContent... actions) {
    return box(
        "heading",
        div(box("crumbs", crumbs), box("title", h1(name), beside)),
        box("actions", actions));
  }

  public static DivTag card(String name, DomContent beside, DomContent... content) {
    return box("card", box("card-head", h2(name), beside), each(content));
  }

  public static DomContent padded(DomContent... content) {
    return box("padded", content);
  }

  public static DomContent empty(String heading, String explanation, DomContent... actions) {
    return box("empty", h3(heading), p(explanation), box("actions", actions));
  }

  public static DivTag alert(String tone, String message) {
    return box("alert " + tone, text(message))
        .attr("role", tone.equals("bad") ? "alert" : "status");
  }

  public static DomContent alerts(String tone, Collection<String> messages) {
    return each(messages, message -> alert(tone, message));
  }

  public static SpanTag badge(String tone, String label) {
    return span(label).withClass("badge " + tone);
  }

  public static SpanTag chip(String label) {
    return span(label).withClass("chip");
  }

  public static SpanTag muted(@Nullable String words) {
    return span(requireNonNullElse(words, "–")).withClass("muted");
  }

  public static DomContent hint(String words) {
    return p(words).withClass("hint");
  }

  public static DomContent mono(@Nullable String name) {
    return name == null ? muted(null) : code(name);
  }

  public static ATag linkTo(String label, String address) {
    return a(label).withHref(address);
  }

  public static ATag linkButton(String label, String address) {
    return linkTo(label, address).withClass("button");
  }

  /** A button that opens the dialog at this address. */
  public static ButtonTag opener(String label, String classes, String address) {
    return button(label)
        .withType("button")
        .withClass("button " + classes)
        .attr("hx-get", address)
        .attr("hx-target", "#dialog");
  }

  /** A button that posts the form around it, and shows the answer in the target. */
  public static ButtonTag poster(String label, String classes, String address, String target) {
    return button(label)
        .withType("button")
        .withClass("button " + classes)
        .attr("hx-post", address)
        .attr("hx-target", target)
        .attr("hx-disabled-elt", "this");
  }

  public static DomContent hidden(String name, @Nullable Object value) {
    return value == null
        ? NOTHING
        : input().withType("hidden").withName(name).withValue(value.toString());
  }

  public static DomContent checkbox(String name, String label, String explanation) {
    return label(
            input().withType("checkbox").withName(name).withValue("true"),
            span(text(label), small(explanation)))
        .withClass("check");
  }

  /** A heading that starts with # is that of numbers, and goes to the right. */
  public static DomContent grid(List<String> headings, Stream<DomContent> rows) {
    return box(
        "scroll",
        table(
            thead(
                tr(
                    each(
                        headings,
                        it ->
                            it.startsWith("#")
                                ? th(it.substring(1)).withClass("number")
                                : th(it)))),
            tbody(each(rows))));
  }

  public static TdTag numberCell(long value) {
    return td(number(value)).withClass(value == 0 ? "number muted" : "number");
  }

  public static DomContent stat(String label, DomContent value) {
    return box("stat", span(label), div(value));
  }

  /** A line of a {@code dl}; none for a null or empty value. */
  public static DomContent fact(String label, @Nullable String value) {
    return value == null || value.isEmpty() ? NOTHING : each(dt(label), dd(value));
  }

  public static String number(long value) {
    return Words.number(value);
  }

  public static String duration(@Nullable Long millis) {
    return millis == null ? "–" : Words.duration(millis);
  }
}
