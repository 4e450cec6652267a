package io.icelift.lake.schema;

import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Walks and rebuilds nested types. */
final class Fields {
  private Fields() {}

  /** Maps the fields of all structs, innermost first. Those mapped to null are left out. */
  static Schema rewrite(Schema schema, Function<NestedField, @Nullable NestedField> mapping) {
    return new Schema(
        schema.schemaId(),
        rewrite(schema.asStruct(), mapping).asStructType().fields(),
        schema.identifierFieldIds());
  }

  static Type rewrite(Type type, Function<NestedField, @Nullable NestedField> mapping) {
    switch (type.typeId()) {
      case STRUCT -> {
        return Types.StructType.of(
            type.asStructType().fields().stream()
                .map(
                    field ->
                        mapping.apply(
                            NestedField.from(field).ofType(rewrite(field.type(), mapping)).build()))
                .filter(Objects::nonNull)
                .toList());
      }
      case LIST -> {
        Types.ListType list = type.asListType();
        Type element = rewrite(list.elementType(), mapping);
        return list.isElementOptional()
            ? Types.ListType.ofOptional(list.elementId(), element)
            : Types.ListType.ofRequired(list.elementId(), element);
      }
      case MAP -> {
        Types.MapType map = type.asMapType();
        Type key = rewrite(map.keyType(), mapping);
        Type value = rewrite(map.valueType(), mapping);
        return map.isValueOptional()
            ? Types.MapType.ofOptional(map.keyId(), map.valueId(), key, value)
            : Types.MapType.ofRequired(map.keyId(), map.valueId(), key, value);
      }
      default -> {
        return type;
      }
    }
  }

  /** A struct's fields, a list's element, a map's key and value, or nothing. */
  static List<NestedField> children(Type type) {
    return type.isNestedType() ? type.asNestedType().fields() : List.of();
  }

  /** The field and all within it. */
  static Stream<NestedField> within(NestedField field) {
    return Stream.concat(Stream.of(field), children(field.type()).stream().flatMap(Fields::within));
  }

  static Stream<NestedField> all(Schema schema) {
    return schema.columns().stream().flatMap(Fields::within);
  }

  static String path(@Nullable String parent, String name) {
    return parent == null ? name : parent + "." + name;
  }
}
