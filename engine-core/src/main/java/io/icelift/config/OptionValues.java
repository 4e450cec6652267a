package io.icelift.config;

import static java.util.Objects.requireNonNull;

import io.icelift.error.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The keys of an {@code options} cell, which holds JSON or YAML. */
final class OptionValues {
  private static final int MOST_CHARACTERS = 1 << 20;

  private final Map<String, OptionValue> values;
  private final Cells cells;

  private OptionValues(Map<String, OptionValue> values, Cells cells) {
    this.values = values;
    this.cells = cells;
  }

  static OptionValues parse(@Nullable String cell, Cells cells) {
    String text = Cells.text(cell);
    try {
      return new OptionValues(text == null ? Map.of() : entries(text), cells);
    } catch (IllegalArgumentException e) {
      cells.refuse(
          "options", Secrets.redactOptions(requireNonNull(text)), String.valueOf(e.getMessage()));
      return new OptionValues(Map.of(), cells);
    }
  }

  /** These values, and the defaults for keys that are not given. A null value unsets a default. */
  OptionValues over(OptionValues defaults) {
    Map<String, OptionValue> merged = new LinkedHashMap<>(defaults.values);
    merged.putAll(values);
    // A mask for one more column must not take the main task's off the others.
    if (defaults.values.get("mask") instanceof OptionValue.Mapping inherited
        && values.get("mask") instanceof OptionValue.Mapping own) {
      Map<String, OptionValue> both = new LinkedHashMap<>(inherited.entries());
      both.keySet().removeAll(own.entries().keySet());
      both.putAll(own.entries());
      merged.put("mask", new OptionValue.Mapping(both));
    }
    return new OptionValues(merged, cells);
  }

  Set<String> keys() {
    return values.keySet();
  }

  void refuseUnknown(Set<String> known) {
    OptionKeys.unknown(keys(), known)
        .forEach(problem -> cells.refuse(problem.column(), problem.value(), problem.message()));
  }

  <T> @Nullable T scalar(String key, Function<String, T> parser) {
    return scalar("options." + key, values.get(key), parser);
  }

  <T> T scalar(String key, Function<String, T> parser, T otherwise) {
    T value = scalar(key, parser);
    return value == null ? otherwise : value;
  }

  /** A list of names, or one text with commas between them. */
  List<String> names(String key) {
    if (!(values.get(key) instanceof OptionValue.Sequence list)) {
      return scalar(key, Names::list, List.of());
    }
    List<String> names = new ArrayList<>();
    for (OptionValue element : list.elements()) {
      Optional.ofNullable(required("options." + key, element, Names::unquote))
          .ifPresent(names::add);
    }
    return names;
  }

  <T> Map<String, T> map(String key, Function<String, T> parser) {
    OptionValue given = values.get(key);
    Map<String, T> map = new LinkedHashMap<>();
    if (given instanceof OptionValue.Mapping mapping) {
      mapping
          .entries()
          .forEach(
              (name, entry) -> {
                T value = required("options." + key + "." + name, entry, parser);
                if (value != null) {
                  map.put(Names.unquote(name), value);
                }
              });
    } else if (given != null && !(given instanceof OptionValue.Unset)) {
      cells.refuse("options." + key, shown(given), "write a map, like {name: value}.");
    }
    return map;
  }

  List<Check> checks() {
    return CheckParser.parse(values.get("checks"), cells);
  }

  /** As {@link #map}, where passing over a blank entry would lose something. */
  <T> Map<String, T> filledMap(String key, Function<String, T> parser) {
    if (values.get(key) instanceof OptionValue.Mapping mapping) {
      mapping
          .entries()
          .forEach(
              (name, entry) -> {
                if (entry instanceof OptionValue.Scalar scalar
                    && Cells.text(scalar.text()) == null) {
                  cells.refuse(
                      "options." + key + "." + name, null, "write a value, or remove the entry.");
                }
              });
    }
    return map(key, parser);
  }

  /**
   * Where a secret is. The secret itself is refused, as a row's options are versioned and shown.
   */
  @Nullable String secretReference(String key) {
    String text = scalar(key, Function.identity());
    if (text != null && !SecretReferences.isReference(text)) {
      cells.refuse(
          "options." + key,
          Secrets.MASK,
          "a secret must not stand in the row. Write \"${env:NAME}\" or \"${file:PATH}\", and choose a new one.");
      return null;
    }
    return text;
  }

  /** The values of all other keys as strings, numbers, booleans, lists and maps. */
  Map<String, Object> except(Set<String> keys) {
    Map<String, Object> others = new LinkedHashMap<>();
    values.forEach(
        (key, value) -> {
          Object given = keys.contains(key) ? null : value.toJava();
          if (given != null) {
            others.put(key, given);
          }
        });
    return others;
  }

  /** Within a list or a map there is no default for a null to unset. */
  private <T> @Nullable T required(String column, OptionValue value, Function<String, T> parser) {
    if (value instanceof OptionValue.Unset) {
      cells.refuse(
          column, "null", "write a value, in quotes if it is the word null, or remove the entry.");
    }
    return scalar(column, value, parser);
  }

  private <T> @Nullable T scalar(
      String column, @Nullable OptionValue value, Function<String, T> parser) {
    if (value instanceof OptionValue.Scalar scalar) {
      return cells.parse(column, scalar.text(), parser);
    }
    if (value != null && !(value instanceof OptionValue.Unset)) {
      cells.refuse(column, shown(value), "write a single value, not a list or a map.");
    }
    return null;
  }

  private static String shown(OptionValue value) {
    if (value instanceof OptionValue.Scalar scalar) {
      return Secrets.redactOptions(scalar.text());
    }
    return value instanceof OptionValue.Sequence ? "[...]" : "{...}";
  }

  private static Map<String, OptionValue> entries(String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw new IllegalArgumentException("longer than the limit of 1 MB. Shorten it.");
    }
    OptionValue root = OptionValue.read(text);
    Map<String, OptionValue> entries = new LinkedHashMap<>();
    if (root instanceof OptionValue.Mapping mapping) {
      mapping
          .entries()
          .forEach(
              (key, value) -> {
                if (entries.put(Cells.trim(key).toLowerCase(Locale.ROOT), value) != null) {
                  throw OptionValue.givenTwice(key);
                }
              });
    } else if (!(root instanceof OptionValue.Unset)) {
      throw new IllegalArgumentException(
          "not a map of options. Write it like {\"retries\": 3}, or 'retries: 3' with a space after the colon.");
    }
    return entries;
  }
}
