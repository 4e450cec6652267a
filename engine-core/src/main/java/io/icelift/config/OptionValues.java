package io.icelift.config;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.icelift.error.Suggestions;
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

  private final Map<String, JsonNode> values;
  private final Cells cells;

  private OptionValues(Map<String, JsonNode> values, Cells cells) {
    this.values = values;
    this.cells = cells;
  }

  static OptionValues parse(@Nullable String cell, Cells cells) {
    return new OptionValues(cells.parse("options", cell, OptionValues::entries, Map.of()), cells);
  }

  /** These values, and the defaults for keys that are not given. A null value unsets a default. */
  OptionValues over(OptionValues defaults) {
    Map<String, JsonNode> merged = new LinkedHashMap<>(defaults.values);
    merged.putAll(values);
    return new OptionValues(merged, cells);
  }

  Set<String> keys() {
    return values.keySet();
  }

  void refuseUnknown(Set<String> known) {
    for (String key : values.keySet()) {
      if (!known.contains(key)) {
        cells.refuse("options", key, "not a known option. " + Suggestions.forName(key, known));
      }
    }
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
    JsonNode node = values.get(key);
    if (node == null || !node.isArray()) {
      return scalar(key, Names::list, List.of());
    }
    List<String> names = new ArrayList<>();
    for (JsonNode element : node) {
      Optional.ofNullable(scalar("options." + key, element, Names::unquote)).ifPresent(names::add);
    }
    return names;
  }

  <T> Map<String, T> map(String key, Function<String, T> parser) {
    JsonNode node = values.get(key);
    Map<String, T> map = new LinkedHashMap<>();
    if (node == null || node.isNull()) {
      return map;
    }
    if (!node.isObject()) {
      cells.refuse("options." + key, node.toString(), "write a map, like {name: value}.");
    }
    for (Map.Entry<String, JsonNode> entry : node.properties()) {
      T value = scalar("options." + key + "." + entry.getKey(), entry.getValue(), parser);
      if (value != null) {
        map.put(Names.unquote(entry.getKey()), value);
      }
    }
    return map;
  }

  /** The values of all other keys as strings, numbers, booleans, lists and maps. */
  Map<String, Object> except(Set<String> keys) {
    Map<String, Object> others = new LinkedHashMap<>();
    values.forEach(
        (key, value) -> {
          if (!keys.contains(key) && !value.isNull()) {
            others.put(key, Mappers.JSON.convertValue(value, Object.class));
          }
        });
    return others;
  }

  private <T> @Nullable T scalar(
      String column, @Nullable JsonNode node, Function<String, T> parser) {
    if (node == null || node.isNull()) {
      return null;
    }
    if (node.isContainerNode()) {
      cells.refuse(column, node.toString(), "write a single value, not a list or a map.");
      return null;
    }
    return cells.parse(column, node.asText(), parser);
  }

  private static Map<String, JsonNode> entries(String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw new IllegalArgumentException("longer than the limit of 1 MB. Shorten it.");
    }
    JsonNode root;
    try {
      // YAML takes JSON too, but for tabs between its tokens.
      root = Mappers.YAML.readTree(text.startsWith("{") ? text.replace('\t', ' ') : text);
    } catch (JsonProcessingException e) {
      String cause =
          e.getOriginalMessage()
              .lines()
              .filter(line -> !line.isBlank() && !line.startsWith(" "))
              .collect(joining(", "));
      throw new IllegalArgumentException(
          "not valid JSON or YAML (" + cause + "). Write it like {\"retries\": 3}.", e);
    }
    if (!root.isObject() && !root.isMissingNode() && !root.isNull()) {
      throw new IllegalArgumentException(
          "not a map of options. Write it like {\"retries\": 3}, or 'retries: 3' with a space after the colon.");
    }
    Map<String, JsonNode> entries = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> entry : root.properties()) {
      if (entries.put(Cells.trim(entry.getKey()).toLowerCase(Locale.ROOT), entry.getValue())
          != null) {
        throw new IllegalArgumentException("gives " + entry.getKey() + " twice. Remove one.");
      }
    }
    return entries;
  }

  /** Apart, so that a run whose rows have no options does not pay for building them. */
  private static final class Mappers {
    static final ObjectMapper JSON = new ObjectMapper();
    static final ObjectMapper YAML =
        YAMLMapper.builder()
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();
  }
}
