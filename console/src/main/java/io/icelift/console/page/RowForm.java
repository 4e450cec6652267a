package io.icelift.console.page;

import static io.icelift.console.html.Ui.NOTHING;
import static io.icelift.console.html.Ui.alert;
import static io.icelift.console.html.Ui.box;
import static io.icelift.console.html.Ui.hint;
import static io.icelift.console.html.Ui.mono;
import static j2html.TagCreator.datalist;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.input;
import static j2html.TagCreator.label;
import static j2html.TagCreator.option;
import static j2html.TagCreator.p;
import static j2html.TagCreator.select;
import static j2html.TagCreator.text;
import static j2html.TagCreator.textarea;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.icelift.authoring.EditResult;
import io.icelift.authoring.Finding;
import io.icelift.config.ConfigTable;
import io.icelift.config.SecretReferences;
import io.icelift.console.action.Reserved;
import io.icelift.console.web.Visit;
import io.icelift.store.Codes;
import j2html.tags.DomContent;
import j2html.tags.specialized.DivTag;
import j2html.tags.specialized.InputTag;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** The fields of a config row, each with its help and a place for its errors. */
final class RowForm {
  private final Map<String, String> cells;

  RowForm(Map<String, String> cells) {
    this.cells = cells;
  }

  DomContent line(String column, String label, String help) {
    // An input would drop the line breaks.
    return valueOf(column).lines().count() > 1
        ? code(column, label, help, "")
        : field(column, label, help, entry(column));
  }

  /** One that may be set only once. */
  DomContent name(String column, String label, String help) {
    return field(
        column,
        label,
        help,
        entry(column).withCondReadonly(cells.containsKey(column)).isRequired());
  }

  DomContent secret(String column, String label, String help) {
    return field(
        column,
        label,
        help,
        entry(column)
            .withType(SecretReferences.isReference(valueOf(column)) ? "text" : "password")
            .attr("autocomplete", "new-password"));
  }

  /** Free text, with the suggestions of the datalist that has this id. */
  DomContent picker(String column, String label, String help, String list) {
    return valueOf(column).lines().count() > 1
        ? line(column, label, help)
        : field(column, label, help, entry(column).attr("list", list));
  }

  /** Takes values and their labels in turn. A stored value that is none of them stays on offer. */
  DomContent choice(String column, String label, String help, String... choices) {
    Map<String, String> options = new LinkedHashMap<>();
    for (int i = 0; i < choices.length; i += 2) {
      options.put(choices[i], choices[i + 1]);
    }
    String value = valueOf(column);
    options.putIfAbsent(value, value);
    return field(
        column,
        label,
        help,
        select(
                each(
                    options.entrySet(),
                    it ->
                        option(it.getValue())
                            .withValue(it.getKey())
                            .withCondSelected(it.getKey().equals(value))))
            .withId(column)
            .withName("row." + column));
  }

  /** The mode is the editor's name for a language. */
  DomContent code(String column, String label, String help, String mode) {
    // HTML drops a line break that follows the tag.
    return field(
        column,
        label,
        help,
        textarea("\n" + valueOf(column))
            .withId(column)
            .withName("row." + column)
            .attr("data-mode", mode));
  }

  static DomContent suggestions(String id, Collection<String> values) {
    return datalist(each(values, value -> option().withValue(value))).withId(id);
  }

  /**
   * Checks an edit, and answers with the dialog that reviews it or with errors beside their fields.
   *
   * @param row the name that findings give this row
   */
  static DomContent checked(
      Visit visit,
      ConfigTable<?> table,
      String row,
      Supplier<EditResult> check,
      Function<EditResult, DomContent> review) {
    try {
      EditResult result = check.get();
      return result.errors().isEmpty()
          ? each(
              errors(visit, table, row, List.of()),
              div(review.apply(result)).withId("dialog").attr("hx-swap-oob", "true"))
          : errors(visit, table, row, result.errors());
    } catch (Reserved refused) {
      return errors(visit, table, row, refused.findings());
    }
  }

  /**
   * Fills or clears the place of every field. What belongs to none is said in the answer itself.
   */
  static DomContent errors(Visit visit, ConfigTable<?> table, String row, List<Finding> findings) {
    List<String> columns =
        table.columns().stream()
            .filter(it -> !it.equals("main_code") || it.equals(table.codeColumn()))
            .toList();
    Map<String, List<Finding>> byColumn =
        findings.stream()
            .collect(
                groupingBy(
                    it -> {
                      String column = requireNonNullElse(it.column(), "").replaceFirst("\\..*", "");
                      return Codes.fold(it.row()).equals(Codes.fold(row))
                              && columns.contains(column)
                          ? column
                          : "";
                    }));
    return each(
        byColumn.keySet().stream().allMatch(String::isEmpty)
            ? NOTHING
            : alert("bad", visit.say("Correct the marked fields.")),
        each(byColumn.getOrDefault("", List.of()), it -> alert("bad", it.toString())),
        each(
            columns,
            column ->
                place(column)
                    .with(each(byColumn.getOrDefault(column, List.of()), it -> p(it.message())))
                    .attr("hx-swap-oob", "true")));
  }

  private String valueOf(String column) {
    return cells.getOrDefault(column, "");
  }

  private InputTag entry(String column) {
    return input()
        .withId(column)
        .withName("row." + column)
        .withValue(valueOf(column))
        .attr("autocomplete", "off")
        .attr("spellcheck", "false")
        .attr("aria-describedby", "error-" + column);
  }

  private static DomContent field(String column, String label, String help, DomContent control) {
    return box(
        "field",
        label(text(label), mono(column)).withFor(column),
        control,
        place(column),
        hint(help));
  }

  private static DivTag place(String column) {
    return box("errors").withId("error-" + column);
  }
}
