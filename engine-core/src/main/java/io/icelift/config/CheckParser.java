package io.icelift.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.error.Suggestions;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Variables;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the option {@code checks}. */
final class CheckParser {
  private static final int MOST_CHECKS = 1000;
  private static final Map<String, String> EXAMPLES =
      Map.of(
          "not_null", "{not_null: customer_id}",
          "unique", "{unique: [order_id, line]}",
          "accepted_values", "{accepted_values: {status: [NEW, PAID]}}",
          "row_count", "{row_count: {min: 1, max: 1000000, max_drop: 20%}}",
          "freshness", "{freshness: {updated_at: 2h}}",
          "sql", "{sql: \"SELECT * FROM ${target} WHERE amount < 0\"}");

  /** A rule, and what tells it from others of its kind. */
  private record Named(String subject, Check.Rule rule) {}

  private final String kind;

  private CheckParser(String kind) {
    this.kind = kind;
  }

  static List<Check> parse(@Nullable OptionValue value, Cells cells) {
    if (value == null || value instanceof OptionValue.Unset) {
      return List.of();
    }
    List<OptionValue> entries =
        value instanceof OptionValue.Sequence list ? list.elements() : List.of(value);
    List<Check> checks = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      try {
        checks.addAll(entry(entries.get(i), i + 1));
      } catch (IllegalArgumentException e) {
        cells.refuse("options.checks", "entry " + (i + 1), String.valueOf(e.getMessage()));
      }
    }
    if (checks.size() > MOST_CHECKS) {
      cells.refuse(
          "options.checks", "[...]", "more than the limit of " + MOST_CHECKS + ". Remove some.");
    }
    return checks;
  }

  private static List<Check> entry(OptionValue entry, int number) {
    if (!(entry instanceof OptionValue.Mapping mapping)) {
      throw new IllegalArgumentException(
          "not a check. Write a list like [{not_null: id}, {unique: id, severity: warn}].");
    }
    Set<String> known = new HashSet<>(EXAMPLES.keySet());
    known.addAll(Set.of("name", "severity"));
    Map<String, OptionValue> keys = keys(mapping, known);
    OptionValue name = keys.remove("name");
    OptionValue severity = keys.remove("severity");
    if (keys.size() != 1) {
      throw new IllegalArgumentException(
          "holds " + keys.size() + " checks. Give each an entry of its own in the list.");
    }
    String kind = keys.keySet().iterator().next();
    CheckParser parser = new CheckParser(kind);
    List<Named> rules = parser.rules(requireNonNull(keys.get(kind)), number);
    Check.Severity chosen =
        requireNonNullElse(
            parser.optional(severity, text -> Cells.choice(text, Check.Severity.class)),
            Check.Severity.FAIL);
    String given = parser.optional(name, Function.identity());
    return rules.stream()
        .map(
            named ->
                new Check(
                    given != null && rules.size() == 1
                        ? given
                        : (requireNonNullElse(given, kind) + " " + named.subject()).strip(),
                    named.rule(),
                    chosen))
        .toList();
  }

  private List<Named> rules(OptionValue value, int number) {
    return switch (kind) {
      case "not_null" ->
          columns(value).stream().map(name -> new Named(name, new Check.NotNull(name))).toList();
      case "unique" ->
          List.of(new Named(String.join(", ", columns(value)), new Check.Unique(columns(value))));
      case "accepted_values" ->
          perColumn(value, (column, values) -> new Check.AcceptedValues(column, texts(values)));
      case "freshness" ->
          perColumn(
              value,
              (column, age) -> new Check.Freshness(column, Durations.parsePositive(text(age))));
      case "row_count" -> List.of(new Named("", rowCount(value)));
      default -> List.of(new Named("(entry " + number + ")", sql(text(value))));
    };
  }

  private List<Named> perColumn(
      OptionValue value, BiFunction<String, OptionValue, Check.Rule> rule) {
    // The form that other tools have would read as a column named "column".
    if (mapping(value).entries().size() > 1 && mapping(value).entries().containsKey("column")) {
      throw malformed();
    }
    List<Named> rules = new ArrayList<>();
    mapping(value)
        .entries()
        .forEach(
            (key, setting) -> {
              String column = Names.unquote(Cells.trim(key));
              rules.add(new Named(column, rule.apply(column, setting)));
            });
    return rules;
  }

  private Check.Rule rowCount(OptionValue value) {
    Map<String, OptionValue> limits = keys(mapping(value), Set.of("min", "max", "max_drop"));
    Long min = optional(limits.get("min"), CheckParser::count);
    Long max = optional(limits.get("max"), CheckParser::count);
    if (min != null && max != null && min > max) {
      throw new IllegalArgumentException("min is above max. Swap them.");
    }
    return new Check.RowCount(min, max, optional(limits.get("max_drop"), CheckParser::percent));
  }

  private Check.Rule sql(String text) {
    if (SqlScripts.classify(text, SqlSyntax.SPARK, SqlSyntax.SPARK).orElse(null)
            instanceof CustomSql.Query query
        && Variables.usedIn(query.sql(), SqlSyntax.SPARK).contains(Check.TARGET)) {
      return new Check.Sql(query.sql());
    }
    throw new IllegalArgumentException(
        "sql takes one query that gives the wrong rows. It must read ${target}, since the table's own name gives the rows from before the load. Write it like "
            + EXAMPLES.get(kind)
            + ".");
  }

  private static long count(String text) {
    if (!text.matches("\\d{1,18}")) {
      throw new IllegalArgumentException("min and max are whole numbers, like 1000.");
    }
    return Long.parseLong(text);
  }

  private static BigDecimal percent(String text) {
    if (!text.matches("(100|\\d{1,2}(\\.\\d{1,6})?) ?%")) {
      throw new IllegalArgumentException("max_drop is a percentage with its sign, like 20%.");
    }
    return new BigDecimal(text.replace("%", "").strip());
  }

  private List<String> columns(OptionValue value) {
    List<String> names =
        value instanceof OptionValue.Sequence
            ? texts(value).stream().map(Names::unquote).distinct().toList()
            : Names.list(text(value));
    if (names.isEmpty()) {
      throw malformed();
    }
    return names;
  }

  /** As typed: spaces in a value count. */
  private List<String> texts(OptionValue value) {
    if (!(value instanceof OptionValue.Sequence list) || list.elements().isEmpty()) {
      throw malformed();
    }
    if (list.elements().stream().anyMatch(OptionValue.Unset.class::isInstance)) {
      throw new IllegalArgumentException(
          kind + " lists a null. Remove it, or put it in quotes if it is the word null.");
    }
    return list.elements().stream().map(element -> scalar(element).text()).toList();
  }

  private <T> @Nullable T optional(@Nullable OptionValue value, Function<String, T> parser) {
    return value == null ? null : parser.apply(text(value));
  }

  private String text(OptionValue value) {
    return Cells.trim(scalar(value).text());
  }

  private OptionValue.Scalar scalar(OptionValue value) {
    if (value instanceof OptionValue.Scalar scalar) {
      return scalar;
    }
    throw malformed();
  }

  private OptionValue.Mapping mapping(OptionValue value) {
    if (value instanceof OptionValue.Mapping mapping && !mapping.entries().isEmpty()) {
      return mapping;
    }
    throw malformed();
  }

  private IllegalArgumentException malformed() {
    return new IllegalArgumentException("write it like " + EXAMPLES.get(kind) + ".");
  }

  private static Map<String, OptionValue> keys(OptionValue.Mapping mapping, Set<String> known) {
    Map<String, OptionValue> keys = new LinkedHashMap<>();
    mapping
        .entries()
        .forEach(
            (typed, value) -> {
              String key = Cells.trim(typed).toLowerCase(Locale.ROOT);
              if (!known.contains(key)) {
                throw new IllegalArgumentException(
                    typed + " is not known here. " + Suggestions.forName(key, known));
              }
              if (keys.put(key, value) != null) {
                throw OptionValue.givenTwice(key);
              }
            });
    return keys;
  }
}
