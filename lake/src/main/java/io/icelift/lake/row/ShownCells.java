package io.icelift.lake.row;

import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Turns rows into those of a {@link io.icelift.engine.Sample}. */
public final class ShownCells {
  private static final int LONGEST_TEXT = 1000;

  private ShownCells() {}

  /** Takes a row that starts with these columns. */
  public static List<@Nullable Object> of(StructLike row, Schema columns) {
    return cells(row, columns.columns());
  }

  private static List<@Nullable Object> cells(StructLike row, List<NestedField> fields) {
    return IntStream.range(0, fields.size())
        .<@Nullable Object>mapToObj(i -> cell(row.get(i, Object.class), fields.get(i).type()))
        .toList();
  }

  private static @Nullable Object cell(@Nullable Object value, Type type) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> value;
      default -> {
        String text = text(value, type);
        yield text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
      }
    };
  }

  private static String text(Object value, Type type) {
    if (value instanceof ByteBuffer bytes) {
      return "0x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes));
    }
    if (value instanceof List<?> list) {
      return list.stream()
          .map(element -> String.valueOf(cell(element, type.asListType().elementType())))
          .collect(joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(
              entry ->
                  cell(entry.getKey(), type.asMapType().keyType())
                      + " -> "
                      + cell(entry.getValue(), type.asMapType().valueType()))
          .collect(joining(", ", "{", "}"));
    }
    if (value instanceof StructLike struct) {
      return cells(struct, type.asStructType().fields()).stream()
          .map(String::valueOf)
          .collect(joining(", ", "{", "}"));
    }
    return ValueConversions.text(value, type);
  }
}
