package io.icelift.lake.declared;

import static java.util.Objects.requireNonNull;

import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Reads the columns of one table, and goes on past those that are wrong. */
final class ColumnsYaml {
  private final ZoneId zone;
  private final List<String> problems;
  private final Map<Integer, String> renamedFrom = new HashMap<>();
  private final Set<Integer> deprecated = new HashSet<>();
  private int lastId;

  /** Adds to {@code problems} what is wrong with single columns. */
  ColumnsYaml(ZoneId zone, List<String> problems) {
    this.zone = zone;
    this.problems = problems;
  }

  Map<Integer, String> renamedFrom() {
    return renamedFrom;
  }

  Set<Integer> deprecated() {
    return deprecated;
  }

  Types.StructType struct(Place list) {
    List<Place> entries = list.elements();
    if (entries.isEmpty()) {
      throw list.refusal("give at least one, like: - {name: id, type: long}");
    }
    int problemsBefore = problems.size();
    Map<String, Place> places = new HashMap<>();
    List<NestedField> fields = new ArrayList<>();
    for (Place entry : entries) {
      try {
        NestedField field = field(entry);
        Place first = places.putIfAbsent(Columns.fold(field.name()), entry);
        if (first != null) {
          throw entry.refusal(
              field.name()
                  + " is declared twice, ignoring case (first at "
                  + first
                  + "). Remove one.");
        }
        fields.add(field);
      } catch (IceliftException e) {
        problems.add(e.getMessage());
      }
    }
    if (problems.size() == problemsBefore) {
      if (fields.stream().allMatch(field -> deprecated.contains(field.fieldId()))) {
        throw list.refusal("all are deprecated. Keep at least one.");
      }
      checkRenames(fields, places);
    }
    return Types.StructType.of(fields);
  }

  /** With a swap or a chain, the table's names would not tell whether it has been applied. */
  private void checkRenames(List<NestedField> fields, Map<String, Place> places) {
    Set<String> taken = new HashSet<>();
    List<NestedField> renamed =
        fields.stream().filter(field -> renamedFrom.containsKey(field.fieldId())).toList();
    for (NestedField field : renamed) {
      String former = requireNonNull(renamedFrom.get(field.fieldId()));
      Place place = requireNonNull(places.get(Columns.fold(field.name())));
      if (!taken.add(Columns.fold(former))) {
        throw place.refusal("two are renamed from " + former + ". Correct one.");
      }
      // After a purge, this entry would take the new column for the old one.
      if (deprecated.contains(field.fieldId())
          && !former.equalsIgnoreCase(field.name())
          && places.containsKey(Columns.fold(former))) {
        throw place.refusal(
            field.name()
                + " is deprecated and renamed from "
                + former
                + ", which is also declared. Apply the rename first, then replace renamed_from with deprecated: true.");
      }
      if (renamed.stream()
          .anyMatch(
              other ->
                  other.fieldId() != field.fieldId() && other.name().equalsIgnoreCase(former))) {
        throw place.refusal(
            field.name()
                + " is renamed from "
                + former
                + ", which has a renamed_from itself. Apply one rename, remove its renamed_from, then make the next.");
      }
    }
  }

  private NestedField field(Place entry) {
    Function<String, Place> keys =
        entry.fields(
            "name",
            "type",
            "doc",
            "nullable",
            "default",
            "renamed_from",
            "deprecated",
            "fields",
            "element",
            "key",
            "value");
    int id = ++lastId;
    String name = name(keys.apply("name"));
    Type type = type(keys);
    NestedField.Builder field =
        NestedField.builder()
            .withId(id)
            .withName(name)
            .ofType(type)
            .isOptional(keys.apply("nullable").flag(true));
    String doc = keys.apply("doc").text();
    if (doc != null && !doc.isEmpty()) {
      field.withDoc(doc);
    }
    String value = keys.apply("default").text();
    if (value != null) {
      field.withWriteDefault(
          keys.apply("default").checked(() -> DefaultText.parse(value, type, zone)));
    }
    if (keys.apply("renamed_from").isPresent()) {
      renamedFrom.put(id, name(keys.apply("renamed_from")));
    }
    if (keys.apply("deprecated").flag(false)) {
      deprecated.add(id);
    }
    return entry.checked(field::build);
  }

  private static String name(Place place) {
    place.requiredText();
    // Kept as typed: a source's column may well end in a space.
    String name = requireNonNull(place.text());
    if (Columns.fold(name).startsWith(DeclaredTable.DEPRECATED_PREFIX)) {
      throw place.refusal(
          "write the name without "
              + DeclaredTable.DEPRECATED_PREFIX
              + ", and add deprecated: true.");
    }
    return name;
  }

  private Type type(Function<String, Place> keys) {
    Place place = keys.apply("type");
    String text = place.requiredText();
    List<String> parts =
        switch (Columns.fold(text)) {
          case "struct" -> List.of("fields");
          case "list", "array" -> List.of("element");
          case "map" -> List.of("key", "value");
          default -> List.of();
        };
    // First, so that a misspelt "struct" is not blamed on its fields.
    Type written =
        parts.isEmpty() ? place.checked(() -> TypeText.parse(text, () -> ++lastId)) : null;
    for (String part : List.of("fields", "element", "key", "value")) {
      if (keys.apply(part).isPresent() != parts.contains(part)) {
        throw keys.apply(part)
            .refusal(
                parts.contains(part)
                    ? "is missing, and a " + text + " needs it."
                    : "does not go with this type. Remove it.");
      }
    }
    if (written != null) {
      return written;
    }
    if (parts.contains("fields")) {
      return struct(keys.apply("fields"));
    }
    if (parts.contains("element")) {
      NestedField element = member(keys.apply("element"));
      return element.isOptional()
          ? Types.ListType.ofOptional(element.fieldId(), element.type())
          : Types.ListType.ofRequired(element.fieldId(), element.type());
    }
    NestedField key = member(keys.apply("key"));
    NestedField value = member(keys.apply("value"));
    return value.isOptional()
        ? Types.MapType.ofOptional(key.fieldId(), value.fieldId(), key.type(), value.type())
        : Types.MapType.ofRequired(key.fieldId(), value.fieldId(), key.type(), value.type());
  }

  /** A list's element, or a map's key or value. */
  private NestedField member(Place place) {
    NestedField.Builder member = NestedField.optional("member").withId(++lastId);
    if (!place.isMap()) {
      return member
          .ofType(place.checked(() -> TypeText.parse(place.requiredText(), () -> ++lastId)))
          .build();
    }
    Function<String, Place> keys =
        place.fields("type", "nullable", "fields", "element", "key", "value");
    return member.ofType(type(keys)).isOptional(keys.apply("nullable").flag(true)).build();
  }
}
