package io.icelift.trino.sql;

import io.icelift.load.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Iceberg's types by Trino's names, and back. */
public final class TrinoTypes {
  private static final int MICROSECONDS = 6;

  private final Words words;
  private final IntSupplier ids;
  private int position;

  private TrinoTypes(String name, IntSupplier ids) {
    this.words = Words.of(name);
    this.ids = ids;
  }

  /**
   * The type that holds every value of one of Trino's; empty if there is none.
   *
   * @param ids numbers nested fields
   */
  public static Optional<Type> parse(String name, IntSupplier ids) {
    // Trino does not quote the names of a row's fields, so only plain ones can be told from types.
    return name.matches("[\\p{L}\\p{Nd}_ ,()]+")
        ? Optional.ofNullable(new TrinoTypes(name, ids).type())
        : Optional.empty();
  }

  public static boolean isInstant(Type type) {
    return type.equals(Types.TimestampType.withZone());
  }

  public static String nameOf(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> "boolean";
      case INTEGER -> "integer";
      case LONG -> "bigint";
      case FLOAT -> "real";
      case DOUBLE -> "double";
      case DECIMAL, DATE, UUID -> type.toString();
      case TIME -> "time(6)";
      case TIMESTAMP -> isInstant(type) ? "timestamp(6) with time zone" : "timestamp(6)";
      case STRING, UNKNOWN -> "varchar";
      case BINARY, FIXED -> "varbinary";
      case LIST -> "array(" + nameOf(type.asListType().elementType()) + ")";
      case MAP ->
          "map(%s, %s)"
              .formatted(nameOf(type.asMapType().keyType()), nameOf(type.asMapType().valueType()));
      case STRUCT ->
          "row(%s)"
              .formatted(
                  Sql.list(
                      type.asStructType().fields(),
                      field -> Sql.name(Columns.fold(field.name())) + " " + nameOf(field.type())));
      default -> throw new IllegalArgumentException("Trino has no type for " + type);
    };
  }

  private @Nullable Type type() {
    String name = words.name(position++);
    if (Set.of("array", "map", "row").contains(name)) {
      return nested(name);
    }
    List<Integer> sizes = new ArrayList<>();
    if (words.is(position, "(")) {
      do {
        sizes.add(Integer.valueOf(words.name(position + 1)));
        position += 2;
      } while (words.is(position, ","));
      position++;
    }
    boolean zoned = words.is(position, "with");
    position += zoned ? 3 : 0;
    boolean fine = !sizes.isEmpty() && sizes.get(0) > MICROSECONDS;
    return switch (name) {
      case "boolean" -> Types.BooleanType.get();
      case "tinyint", "smallint", "integer" -> Types.IntegerType.get();
      case "bigint" -> Types.LongType.get();
      case "real" -> Types.FloatType.get();
      case "double" -> Types.DoubleType.get();
      case "decimal" -> Types.DecimalType.of(sizes.get(0), sizes.get(1));
      case "char", "varchar" -> Types.StringType.get();
      case "varbinary" -> Types.BinaryType.get();
      case "uuid" -> Types.UUIDType.get();
      case "date" -> Types.DateType.get();
      case "time" -> zoned || fine ? null : Types.TimeType.get();
      case "timestamp" ->
          fine ? null : zoned ? Types.TimestampType.withZone() : Types.TimestampType.withoutZone();
      case "unknown" -> Types.UnknownType.get();
      default -> null;
    };
  }

  private @Nullable Type nested(String kind) {
    List<NestedField> parts = new ArrayList<>();
    do {
      position++;
      String name = "part";
      if (kind.equals("row")) {
        if (!words.isName(position + 1)) {
          return null;
        }
        name = words.name(position++);
      }
      Type type = type();
      if (type == null) {
        return null;
      }
      parts.add(NestedField.optional(ids.getAsInt(), name, type));
    } while (words.is(position, ","));
    if (!words.is(position++, ")")) {
      return null;
    }
    NestedField first = parts.get(0);
    return switch (kind) {
      case "array" -> Types.ListType.ofOptional(first.fieldId(), first.type());
      case "map" ->
          Types.MapType.ofOptional(
              first.fieldId(), parts.get(1).fieldId(), first.type(), parts.get(1).type());
      default -> Types.StructType.of(parts);
    };
  }
}
