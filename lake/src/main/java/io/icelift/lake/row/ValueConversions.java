package io.icelift.lake.row;

import static io.icelift.evolution.Conversions.NUMBERS;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.load.Columns;
import io.icelift.watermark.Mark;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/**
 * Converts values between types without changing what they say. A conversion that cannot do so for
 * a value throws an {@link IllegalArgumentException} or {@link ArithmeticException}.
 */
public final class ValueConversions {
  private static final int LONGEST_NUMBER = 200;

  private ValueConversions() {}

  /** The value that a text stands for, in a type that {@code column_types} can name. */
  public static Object parse(String text, Type type, ZoneId zone) {
    return explicit(Types.StringType.get(), type, zone).orElseThrow().apply(text);
  }

  /** Into a target's column; null if values go as they are. Struct fields match by name. */
  static @Nullable UnaryOperator<Object> implicit(Type from, Type to) {
    if (from.equals(to) || from.typeId() == TypeID.UNKNOWN) {
      return null;
    }
    return switch (to.typeId()) {
      case STRUCT -> struct(from.asStructType(), to.asStructType());
      case LIST -> {
        Function<@Nullable Object, @Nullable Object> element =
            field(from.asListType().elementType(), to.asListType().fields().get(0));
        yield list -> ((List<?>) list).stream().map(element).toList();
      }
      case MAP -> map(from.asMapType(), to.asMapType());
      case UUID -> text -> UUID.fromString(text.toString());
      default -> value -> number((Number) value, to);
    };
  }

  /**
   * What {@code column_types} asks for; empty if there is no such conversion.
   *
   * @param zone in which zoneless times are instants
   */
  static Optional<UnaryOperator<Object>> explicit(Type from, Type to, ZoneId zone) {
    TypeID source = from.typeId();
    Optional<Mark.Kind> fromTime = timeKind(from);
    Optional<Mark.Kind> toTime = timeKind(to);
    UnaryOperator<Object> conversion = null;
    if (source == TypeID.UNKNOWN) {
      conversion = UnaryOperator.identity();
    } else if (to.typeId() == TypeID.STRING && from.isPrimitiveType()) {
      conversion = value -> text(value, from);
    } else if (toTime.isPresent() && source == TypeID.STRING) {
      conversion = text -> time(parseTime(text.toString(), zone), toTime.get(), zone);
    } else if (toTime.isPresent() && fromTime.isPresent()) {
      conversion = value -> time(Mark.of(fromTime.get(), (Number) value), toTime.get(), zone);
    } else if (to.typeId() == TypeID.BINARY && source == TypeID.STRING) {
      conversion = text -> ByteBuffer.wrap(text.toString().getBytes(UTF_8));
    } else if (NUMBERS.contains(source) || source == TypeID.STRING || source == TypeID.BOOLEAN) {
      // Asking for floating point is asking for the nearest such number.
      conversion =
          switch (to.typeId()) {
            case BOOLEAN -> ValueConversions::truth;
            case FLOAT -> value -> finite(asNumber(value), asNumber(value).floatValue());
            case DOUBLE -> value -> finite(asNumber(value), asNumber(value).doubleValue());
            case INTEGER, LONG, DECIMAL -> value -> number(asNumber(value), to);
            default -> null;
          };
    }
    return Optional.ofNullable(conversion);
  }

  /** A primitive value as people read it. Bytes must be UTF-8. */
  static String text(Object value, Type type) {
    if (value instanceof ByteBuffer bytes) {
      try {
        return UTF_8.newDecoder().decode(bytes.duplicate()).toString();
      } catch (CharacterCodingException e) {
        throw new IllegalArgumentException("the bytes are not UTF-8", e);
      }
    }
    return timeKind(type)
        .map(kind -> Mark.of(kind, (Number) value).toString())
        .orElseGet(
            () -> value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString());
  }

  private static UnaryOperator<Object> struct(Types.StructType from, Types.StructType to) {
    List<Function<StructLike, @Nullable Object>> fields = new ArrayList<>();
    for (NestedField field : to.fields()) {
      NestedField source = Columns.find(from, field.name()).orElse(null);
      if (source == null) {
        Object value = field.writeDefault();
        fields.add(struct -> value);
      } else {
        int position = from.fields().indexOf(source);
        Function<@Nullable Object, @Nullable Object> conversion = field(source.type(), field);
        fields.add(struct -> conversion.apply(struct.get(position, Object.class)));
      }
    }
    return struct -> {
      Row row = new Row(fields.size());
      for (int i = 0; i < fields.size(); i++) {
        row.set(i, fields.get(i).apply((StructLike) struct));
      }
      return row;
    };
  }

  private static UnaryOperator<Object> map(Types.MapType from, Types.MapType to) {
    Function<@Nullable Object, @Nullable Object> key = field(from.keyType(), to.fields().get(0));
    Function<@Nullable Object, @Nullable Object> value =
        field(from.valueType(), to.fields().get(1));
    return map -> {
      Map<@Nullable Object, @Nullable Object> converted = new LinkedHashMap<>();
      ((Map<?, ?>) map).forEach((k, v) -> converted.put(key.apply(k), value.apply(v)));
      return converted;
    };
  }

  private static Function<@Nullable Object, @Nullable Object> field(Type from, NestedField to) {
    UnaryOperator<Object> conversion = implicit(from, to.type());
    return value -> {
      if (value == null && to.isRequired()) {
        throw new IllegalArgumentException("its " + to.name() + " is required");
      }
      return value == null || conversion == null ? value : conversion.apply(value);
    };
  }

  private static Object number(Number value, Type to) {
    boolean whole = value instanceof Integer || value instanceof Long;
    return switch (to.typeId()) {
      case INTEGER ->
          Integer.valueOf(
              whole ? Math.toIntExact(value.longValue()) : decimal(value).intValueExact());
      case LONG -> Long.valueOf(whole ? value.longValue() : decimal(value).longValueExact());
      case FLOAT -> same(value, value.floatValue());
      case DOUBLE -> same(value, value.doubleValue());
      default -> {
        Types.DecimalType type = (Types.DecimalType) to;
        BigDecimal scaled = decimal(value).setScale(type.scale(), RoundingMode.UNNECESSARY);
        if (scaled.precision() > type.precision()) {
          throw new ArithmeticException("too many digits");
        }
        yield scaled;
      }
    };
  }

  private static Number same(Number value, Number floating) {
    boolean same =
        isFloating(value)
            ? Double.compare(value.doubleValue(), floating.doubleValue()) == 0
            : decimal(value).compareTo(decimal(floating)) == 0;
    if (!same) {
      throw new ArithmeticException("it would be rounded");
    }
    return floating;
  }

  private static Number finite(Number value, Number floating) {
    if (Double.isInfinite(floating.doubleValue())
        && !(isFloating(value) && Double.isInfinite(value.doubleValue()))) {
      throw new ArithmeticException("too large");
    }
    return floating;
  }

  private static boolean isFloating(Number value) {
    return value instanceof Float || value instanceof Double;
  }

  private static BigDecimal decimal(Number value) {
    return value instanceof BigDecimal decimal ? decimal : new BigDecimal(value.toString());
  }

  private static Number asNumber(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    if (value instanceof Number number) {
      return number;
    }
    BigDecimal parsed = new BigDecimal(value.toString().strip());
    // Rescaling 1e999999999 would take for ever.
    if (Math.abs((long) parsed.scale()) > 2 * LONGEST_NUMBER + parsed.precision()) {
      throw new ArithmeticException("out of range");
    }
    return parsed;
  }

  private static Boolean truth(Object value) {
    return switch (text(value, Types.StringType.get()).toLowerCase(Locale.ROOT)) {
      case "1", "true" -> true;
      case "0", "false" -> false;
      default -> throw new IllegalArgumentException("only 0, 1, true and false are booleans");
    };
  }

  private static Optional<Mark.Kind> timeKind(Type type) {
    return Mark.Kind.of(type).filter(kind -> kind != Mark.Kind.INTEGER);
  }

  /** As a zoneless time if it has no offset, so that a time of day is not lost unnoticed. */
  private static Mark parseTime(String text, ZoneId zone) {
    if (text.matches(".*\\.\\d{6}0*[1-9].*")) {
      throw new ArithmeticException("finer than microseconds");
    }
    boolean hasOffset = text.matches(".*:.*[-+Zz].*");
    return Mark.parse(hasOffset ? Mark.Kind.INSTANT : Mark.Kind.LOCAL_TIME, text, zone);
  }

  private static Object time(Mark from, Mark.Kind to, ZoneId zone) {
    if (from.kind() == to) {
      return from.value();
    }
    LocalDateTime local = from.toLocalDateTime();
    if (from.kind() == Mark.Kind.INSTANT) {
      local = LocalDateTime.ofInstant(local.toInstant(ZoneOffset.UTC), zone);
    }
    if (to == Mark.Kind.LOCAL_TIME) {
      return DateTimeUtil.microsFromTimestamp(local);
    }
    if (to == Mark.Kind.DATE) {
      if (!local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
        throw new ArithmeticException("it has a time of day");
      }
      return Math.toIntExact(local.toLocalDate().toEpochDay());
    }
    if (from.kind() == Mark.Kind.LOCAL_TIME && zone.getRules().getValidOffsets(local).isEmpty()) {
      throw new IllegalArgumentException("clocks in " + zone + " skipped that time");
    }
    return DateTimeUtil.microsFromInstant(local.atZone(zone).toInstant());
  }
}
