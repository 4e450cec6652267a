package io.icelift.lake.declared;

import io.icelift.lake.row.ValueConversions;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.UUID;
import org.apache.commons.text.StringEscapeUtils;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A column's default as text. */
public final class DefaultText {
  private DefaultText() {}

  /**
   * Throws an {@link IllegalArgumentException} unless the type holds the value exactly.
   *
   * @param zone of an instant that is written without an offset
   */
  public static Literal<?> parse(String text, Type type, ZoneId zone) {
    String example =
        switch (type.typeId()) {
          case BOOLEAN -> "false";
          case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> "0";
          case STRING -> "text";
          case DATE -> "2024-01-31";
          case TIME -> "12:00:00";
          case TIMESTAMP -> "2024-01-31 12:00:00";
          case TIMESTAMP_NANO ->
              "2024-01-31T12:00:00"
                  + (((Types.TimestampNanoType) type).shouldAdjustToUTC() ? "+00:00" : "");
          case UUID -> new UUID(0, 0).toString();
          case BINARY, FIXED -> "00FF, in hexadecimal";
          default ->
              throw new IllegalArgumentException(
                  "Iceberg has no defaults for this type. Remove the default.");
        };
    try {
      Object value =
          switch (type.typeId()) {
            case TIME, TIMESTAMP_NANO, UUID, BINARY, FIXED ->
                SingleValueParser.fromJson(type, '"' + StringEscapeUtils.escapeJson(text) + '"');
            default -> ValueConversions.parse(text, type, zone);
          };
      // A plain long would be taken for microseconds.
      return type.typeId() == Type.TypeID.TIMESTAMP_NANO
          ? Expressions.nanos((Long) value)
          : Expressions.lit(value).to(type);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      throw new IllegalArgumentException(
          "not a value that "
              + TypeText.of(type)
              + " holds exactly. Write a constant, like "
              + example
              + ".",
          e);
    }
  }

  /** What {@link #parse} reads back, in any zone; null if the field has no default. */
  public static @Nullable String of(NestedField field) {
    Object value = field.writeDefault();
    if (value == null || value instanceof CharSequence) {
      return value == null ? null : value.toString();
    }
    return SingleValueParser.toJson(field.type(), value).replace("\"", "");
  }
}
