package io.icelift.lake.row;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.engine.UnboxedRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import java.nio.ByteBuffer;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/** Applies a {@link RowMapping} on one thread, and refuses rows that cannot arrive as they are. */
public final class RowMapper {
  private static final int LONGEST_VALUE_SHOWN = 60;

  private final RowMapping mapping;
  private final List<@Nullable UnaryOperator<Object>> conversions = new ArrayList<>();
  private final int[] required;
  private final boolean converts;
  private final @Nullable Predicate<StructLike> inScope;
  private final Row converted;
  private long invalidValues;

  public RowMapper(RowMapping mapping) {
    this.mapping = mapping;
    List<NestedField> target = mapping.target().columns();
    for (int i = 0; i < target.size(); i++) {
      conversions.add(
          conversion(
              mapping.incoming().columns().get(i).type(),
              mapping.declared().columns().get(i).type(),
              target.get(i).type()));
    }
    required = IntStream.range(0, target.size()).filter(i -> target.get(i).isRequired()).toArray();
    converts = conversions.stream().anyMatch(Objects::nonNull);
    inScope = mapping.scope() == null ? null : mapping.scope().tester(mapping.target());
    converted = new Row(target.size());
  }

  /** A row to write. It is valid as long as the incoming one is. */
  public StructLike map(StructLike incoming) {
    StructLike row = incoming;
    if (converts) {
      for (int i = 0; i < converted.size(); i++) {
        converted.set(i, convert(incoming, i));
      }
      row = converted;
    }
    for (int position : required) {
      if (!(row instanceof UnboxedRow unboxed && unboxed.isUnboxed(position))
          && row.get(position, Object.class) == null) {
        throw refusal(
            incoming,
            "column "
                + name(position)
                + " is NULL, and the table requires a value. Make the column optional, or leave such rows out.");
      }
    }
    if (inScope != null && !inScope.test(row)) {
      RowScope scope = requireNonNull(mapping.scope());
      throw refusal(
          incoming,
          "with "
              + describe(incoming, mapping.incoming(), scope.columns())
              + " it lies outside replace_where ("
              + scope.text()
              + "). Select only rows that meet it, or widen it.");
    }
    return row;
  }

  /** A row that is not written: only the cells at these positions are set, and none is checked. */
  public StructLike mapOnly(StructLike incoming, int[] positions) {
    for (int i = 0; i < converted.size(); i++) {
      converted.set(i, null);
    }
    for (int position : positions) {
      converted.set(position, convert(incoming, position));
    }
    return converted;
  }

  /** How many values have become NULL because they could not be converted. */
  public long invalidValues() {
    return invalidValues;
  }

  /** The named cells of a row, for a message. */
  public static String describe(StructLike row, Schema schema, List<String> columns) {
    return columns.stream()
        .map(
            name ->
                name
                    + " = "
                    + show(
                        row.get(Columns.position(schema, name), Object.class),
                        Columns.find(schema, name).orElseThrow().type()))
        .collect(joining(", "));
  }

  private @Nullable Object convert(StructLike incoming, int position) {
    Object value = incoming.get(position, Object.class);
    UnaryOperator<Object> conversion = conversions.get(position);
    try {
      return value == null || conversion == null ? value : conversion.apply(value);
    } catch (IllegalArgumentException | ArithmeticException | DateTimeException e) {
      if (mapping.nullsInvalid()) {
        invalidValues++;
        return null;
      }
      throw refusal(
          incoming,
          describe(incoming, mapping.incoming(), List.of(name(position)))
              + " cannot be stored unchanged as "
              + mapping.target().columns().get(position).type()
              + ". Give the column a type that holds it (column_types, then --full-refresh), or set invalid_values: set_null.");
    }
  }

  private @Nullable UnaryOperator<Object> conversion(Type incoming, Type declared, Type target) {
    UnaryOperator<Object> second = ValueConversions.implicit(declared, target);
    if (incoming.equals(declared)) {
      return second;
    }
    UnaryOperator<Object> first =
        ValueConversions.explicit(incoming, declared, mapping.zone()).orElseThrow();
    return second == null ? first : value -> second.apply(first.apply(value));
  }

  private IceliftException refusal(StructLike incoming, String reason) {
    String row =
        mapping.key().isEmpty()
            ? "a row"
            : "the row " + describe(incoming, mapping.incoming(), mapping.key());
    return new IceliftException(
        Fault.DATA, "Cannot load " + row + " into " + mapping.table() + ": " + reason);
  }

  private String name(int position) {
    return mapping.incoming().columns().get(position).name();
  }

  private static String show(@Nullable Object value, Type type) {
    if (value == null) {
      return "NULL";
    }
    if (type.isNestedType()) {
      return "a " + type.typeId().name().toLowerCase(Locale.ROOT);
    }
    String text =
        value instanceof ByteBuffer bytes
            ? "0x" + HexFormat.of().formatHex(ByteBuffers.toByteArray(bytes))
            : ValueConversions.text(value, type);
    String shown =
        text.length() > LONGEST_VALUE_SHOWN ? text.substring(0, LONGEST_VALUE_SHOWN) + "..." : text;
    return value instanceof CharSequence ? "'" + shown + "'" : shown;
  }
}
