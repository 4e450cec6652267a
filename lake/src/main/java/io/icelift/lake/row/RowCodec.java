package io.icelift.lake.row;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.engine.UnboxedRow;
import io.icelift.load.Columns;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Packs some columns of a row into bytes. Two rows pack alike exactly if those cells are equal. */
public final class RowCodec {
  private final int[] positions;
  private final Type[] types;
  private final int[] wholeBytes;

  /** For these columns of rows with this schema. */
  public RowCodec(Schema rows, List<String> columns) {
    positions = columns.stream().mapToInt(name -> Columns.position(rows, name)).toArray();
    types =
        Arrays.stream(positions)
            .mapToObj(position -> rows.columns().get(position).type())
            .toArray(Type[]::new);
    wholeBytes = Arrays.stream(types).mapToInt(RowCodec::wholeBytes).toArray();
  }

  public Bytes write(StructLike row, Bytes out) {
    UnboxedRow unboxed = row instanceof UnboxedRow it ? it : null;
    for (int i = 0; i < positions.length; i++) {
      if (unboxed == null || wholeBytes[i] == 0 || !unboxed.isUnboxed(positions[i])) {
        write(types[i], row.get(positions[i], Object.class), out);
      } else if (wholeBytes[i] == Integer.BYTES) {
        out.putByte(1).putInt(Math.toIntExact(unboxed.unboxed(positions[i])));
      } else {
        out.putByte(1).putLong(unboxed.unboxed(positions[i]));
      }
    }
    return out;
  }

  /** Sets the packed columns of the row. */
  public StructLike read(ByteBuffer in, StructLike row) {
    for (int i = 0; i < positions.length; i++) {
      row.set(positions[i], read(types[i], in));
    }
    return row;
  }

  private static void write(Type type, @Nullable Object value, Bytes out) {
    out.putByte(value == null ? 0 : 1);
    if (value == null) {
      return;
    }
    switch (type.typeId()) {
      case BOOLEAN -> out.putByte((Boolean) value ? 1 : 0);
      case INTEGER, DATE -> out.putInt((Integer) value);
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> out.putLong((Long) value);
      case FLOAT -> out.putInt(Float.floatToIntBits((Float) value));
      case DOUBLE -> out.putLong(Double.doubleToLongBits((Double) value));
      case DECIMAL -> {
        if (isCompact(type)) {
          out.putLong(
              ((BigDecimal) value)
                  .scaleByPowerOfTen(((Types.DecimalType) type).scale())
                  .longValueExact());
        } else {
          writeSized(((BigDecimal) value).unscaledValue().toByteArray(), out);
        }
      }
      case STRING -> {
        if (value instanceof Utf8 text) {
          out.putInt(text.getByteLength()).put(text.getBytes(), 0, text.getByteLength());
        } else {
          writeSized(value.toString().getBytes(UTF_8), out);
        }
      }
      case BINARY, FIXED -> out.putInt(((ByteBuffer) value).remaining()).put((ByteBuffer) value);
      case UUID ->
          out.putLong(((UUID) value).getMostSignificantBits())
              .putLong(((UUID) value).getLeastSignificantBits());
      case LIST -> {
        out.putInt(((List<?>) value).size());
        for (Object element : (List<?>) value) {
          write(type.asListType().elementType(), element, out);
        }
      }
      case MAP -> {
        out.putInt(((Map<?, ?>) value).size());
        for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
          write(type.asMapType().keyType(), entry.getKey(), out);
          write(type.asMapType().valueType(), entry.getValue(), out);
        }
      }
      case STRUCT -> {
        List<NestedField> fields = type.asStructType().fields();
        for (int i = 0; i < fields.size(); i++) {
          write(fields.get(i).type(), ((StructLike) value).get(i, Object.class), out);
        }
      }
      default -> throw new IllegalStateException("No source gives values of type " + type);
    }
  }

  private static @Nullable Object read(Type type, ByteBuffer in) {
    if (in.get() == 0) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> in.get() != 0;
      case INTEGER, DATE -> in.getInt();
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> in.getLong();
      case FLOAT -> in.getFloat();
      case DOUBLE -> in.getDouble();
      case DECIMAL -> {
        int scale = ((Types.DecimalType) type).scale();
        yield isCompact(type)
            ? BigDecimal.valueOf(in.getLong(), scale)
            : new BigDecimal(new BigInteger(readSized(in)), scale);
      }
      case STRING -> new Utf8(readSized(in));
      case BINARY, FIXED -> ByteBuffer.wrap(readSized(in));
      case UUID -> new UUID(in.getLong(), in.getLong());
      case LIST -> {
        List<@Nullable Object> list = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
          list.add(read(type.asListType().elementType(), in));
        }
        yield list;
      }
      case MAP -> {
        Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
          map.put(read(type.asMapType().keyType(), in), read(type.asMapType().valueType(), in));
        }
        yield map;
      }
      case STRUCT -> {
        List<NestedField> fields = type.asStructType().fields();
        Row struct = new Row(fields.size());
        for (int i = 0; i < fields.size(); i++) {
          struct.set(i, read(fields.get(i).type(), in));
        }
        yield struct;
      }
      default -> throw new IllegalStateException("No source gives values of type " + type);
    };
  }

  /** The size of a type that packs as one whole number; zero for the others. */
  private static int wholeBytes(Type type) {
    return switch (type.typeId()) {
      case INTEGER, DATE -> Integer.BYTES;
      case LONG, TIME, TIMESTAMP, TIMESTAMP_NANO -> Long.BYTES;
      case DECIMAL -> isCompact(type) ? Long.BYTES : 0;
      default -> 0;
    };
  }

  private static boolean isCompact(Type decimal) {
    return ((Types.DecimalType) decimal).precision() <= 18;
  }

  private static void writeSized(byte[] bytes, Bytes out) {
    out.putInt(bytes.length).put(bytes, 0, bytes.length);
  }

  private static byte[] readSized(ByteBuffer in) {
    byte[] bytes = new byte[in.getInt()];
    in.get(bytes);
    return bytes;
  }
}
