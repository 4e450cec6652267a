package io.icelift.spark.sql;

import io.icelift.lake.row.Row;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Moves values between Catalyst's encoding and Iceberg's. Both count days and microseconds alike,
 * so no calendar or zone comes into it.
 */
final class SparkValues {
  private static final Set<DataType> SIMPLE =
      Set.of(
          DataTypes.NullType,
          DataTypes.BooleanType,
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.FloatType,
          DataTypes.DoubleType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.BinaryType);

  private SparkValues() {}

  static boolean isSupported(DataType type) {
    if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).allMatch(field -> isSupported(field.dataType()));
    } else if (type instanceof ArrayType array) {
      return isSupported(array.elementType());
    } else if (type instanceof MapType map) {
      return isSupported(map.keyType()) && isSupported(map.valueType());
    }
    return SIMPLE.contains(type) || type instanceof StringType || type instanceof DecimalType;
  }

  static void fill(Row row, InternalRow from, DataType[] types) {
    for (int i = 0; i < types.length; i++) {
      row.set(i, toIceberg(from, i, types[i]));
    }
  }

  static DataType[] typesOf(StructType struct) {
    return Arrays.stream(struct.fields()).map(field -> field.dataType()).toArray(DataType[]::new);
  }

  /** The result may share text with the value. */
  static @Nullable Object toSpark(@Nullable Object value) {
    if (value instanceof Utf8 text) {
      return UTF8String.fromBytes(text.getBytes(), 0, text.getByteLength());
    } else if (value instanceof BigDecimal decimal) {
      return Decimal.apply(decimal);
    } else if (value == null || value instanceof Number || value instanceof Boolean) {
      return value;
    } else if (value instanceof ByteBuffer bytes) {
      return ByteBuffers.toByteArray(bytes);
    } else if (value instanceof Collection<?> list) {
      return new GenericArrayData(list.stream().map(SparkValues::toSpark).toArray());
    } else if (value instanceof Map<?, ?> map) {
      return new ArrayBasedMapData(
          (ArrayData) toSpark(map.keySet()), (ArrayData) toSpark(map.values()));
    } else if (value instanceof StructLike struct) {
      return new GenericInternalRow(
          IntStream.range(0, struct.size())
              .mapToObj(i -> toSpark(struct.get(i, Object.class)))
              .toArray());
    }
    return UTF8String.fromString(value.toString());
  }

  private static @Nullable Object toIceberg(SpecializedGetters from, int position, DataType type) {
    if (from.isNullAt(position)) {
      return null;
    }
    Object value = from.get(position, type);
    if (value instanceof UTF8String text) {
      return new Utf8(text.getBytes());
    } else if (value instanceof Decimal decimal) {
      return decimal
          .toJavaBigDecimal()
          .setScale(((DecimalType) type).scale(), RoundingMode.UNNECESSARY);
    } else if (value instanceof Byte || value instanceof Short) {
      return ((Number) value).intValue();
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof ArrayData array) {
      return list(array, ((ArrayType) type).elementType());
    } else if (value instanceof MapData data) {
      List<@Nullable Object> keys = list(data.keyArray(), ((MapType) type).keyType());
      List<@Nullable Object> values = list(data.valueArray(), ((MapType) type).valueType());
      Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
      IntStream.range(0, keys.size()).forEach(i -> map.put(keys.get(i), values.get(i)));
      return map;
    } else if (value instanceof InternalRow struct) {
      Row row = new Row(struct.numFields());
      fill(row, struct, typesOf((StructType) type));
      return row;
    }
    return value;
  }

  private static List<@Nullable Object> list(ArrayData array, DataType elementType) {
    return IntStream.range(0, array.numElements())
        .mapToObj(i -> toIceberg(array, i, elementType))
        .toList();
  }
}
