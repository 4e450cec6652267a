package io.icelift.console.api;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes request records of query strings, forms and JSON. Fields are named in snake case. */
public final class Requests {
  private static final ObjectMapper JSON = new ObjectMapper();

  private Requests() {}

  /**
   * A field {@code row.x} is the entry {@code x} of the map {@code row}. A blank field is absent.
   */
  public static <R extends Record> R of(Class<R> type, Map<String, List<String>> fields) {
    ObjectNode values = JSON.createObjectNode();
    for (RecordComponent component : type.getRecordComponents()) {
      String name = nameOf(component);
      List<String> given =
          fields.getOrDefault(name, List.of()).stream().filter(it -> !it.isBlank()).toList();
      if (component.getType() == Map.class) {
        ObjectNode map = values.putObject(name);
        fields.forEach(
            (key, texts) -> {
              if (key.startsWith(name + ".") && !texts.isEmpty()) {
                map.put(key.substring(name.length() + 1), texts.get(0));
              }
            });
      } else if (component.getType() == List.class) {
        given.forEach(values.putArray(name)::add);
      } else if (!given.isEmpty()) {
        values.put(name, given.get(0));
      }
    }
    return of(type, values);
  }

  static <R extends Record> R ofJson(Class<R> type, String body) {
    try {
      if (JSON.readTree(body) instanceof ObjectNode values) {
        return of(type, values);
      }
    } catch (JsonProcessingException e) {
      // Its message would quote the body, which may hold a password.
    }
    throw new IceliftException(
        Fault.USAGE, "The body is not a JSON object. /v1/openapi.json describes it.");
  }

  static String nameOf(RecordComponent component) {
    return component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT);
  }

  static boolean isNullable(RecordComponent component) {
    return component.getAnnotatedType().isAnnotationPresent(Nullable.class);
  }

  static boolean isRequired(RecordComponent component) {
    return !isNullable(component)
        && !Set.of(boolean.class, List.class, Map.class).contains(component.getType());
  }

  private static <R extends Record> R of(Class<R> type, ObjectNode values) {
    List<RecordComponent> components = List.of(type.getRecordComponents());
    List<String> names = components.stream().map(Requests::nameOf).toList();
    // A misspelt dry_run must not save.
    values
        .fieldNames()
        .forEachRemaining(
            name -> {
              if (!names.contains(name)) {
                throw new IceliftException(
                    Fault.USAGE,
                    "There is no field '" + name + "'. " + Suggestions.forName(name, names));
              }
            });
    try {
      return type.getConstructor(
              components.stream().map(RecordComponent::getType).toArray(Class<?>[]::new))
          .newInstance(
              components.stream().map(it -> valueOf(it, values.path(nameOf(it)))).toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a " + type, e);
    }
  }

  private static @Nullable Object valueOf(RecordComponent component, JsonNode value) {
    String name = nameOf(component);
    Class<?> type = component.getType();
    boolean absent = value.isMissingNode() || value.isNull();
    if (absent && isRequired(component)) {
      throw new IceliftException(Fault.USAGE, "Give a value for " + name + ".");
    }
    if (type == Map.class) {
      require(absent || value.isObject(), name, "an object");
      Map<String, String> map = new LinkedHashMap<>();
      value
          .properties()
          .forEach(
              entry ->
                  map.put(entry.getKey(), textOf(name + "." + entry.getKey(), entry.getValue())));
      return map;
    }
    if (type == List.class) {
      require(absent || value.isArray(), name, "a list");
      List<String> list = new ArrayList<>();
      value.forEach(element -> list.add(textOf(name, element)));
      return list;
    }
    if (absent) {
      return type == boolean.class ? Boolean.FALSE : null;
    }
    String text = textOf(name, value);
    if (type == boolean.class) {
      require(text.matches("true|false"), name, "true or false");
      return Boolean.valueOf(text);
    }
    if (type == String.class) {
      return text;
    }
    require(text.matches("\\d{1,18}"), name, "a whole number");
    return Long.valueOf(text);
  }

  private static String textOf(String name, JsonNode value) {
    require(value.isValueNode(), name, "text");
    return value.isNull() ? "" : value.asText();
  }

  private static void require(boolean holds, String name, String expected) {
    if (!holds) {
      throw new IceliftException(Fault.USAGE, name + " must be " + expected + ".");
    }
  }
}
