package io.icelift.config;

import io.icelift.error.Suggestions;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** The types that {@code column_types} can name. */
final class TypeNames {
  private static final Pattern DECIMAL =
      Pattern.compile("(?:decimal|numeric)\\((\\d{1,2})(?:,(\\d{1,2}))?\\)");
  private static final Map<String, Type> TYPES =
      Map.ofEntries(
          Map.entry("boolean", Types.BooleanType.get()),
          Map.entry("int", Types.IntegerType.get()),
          Map.entry("integer", Types.IntegerType.get()),
          Map.entry("long", Types.LongType.get()),
          Map.entry("bigint", Types.LongType.get()),
          Map.entry("float", Types.FloatType.get()),
          Map.entry("double", Types.DoubleType.get()),
          Map.entry("date", Types.DateType.get()),
          Map.entry("timestamp", Types.TimestampType.withZone()),
          Map.entry("timestamptz", Types.TimestampType.withZone()),
          Map.entry("timestamp_ntz", Types.TimestampType.withoutZone()),
          Map.entry("string", Types.StringType.get()),
          Map.entry("binary", Types.BinaryType.get()));

  private TypeNames() {}

  static Type parse(String text) {
    String name = text.toLowerCase(Locale.ROOT).replaceAll("\\s", "");
    Matcher decimal = DECIMAL.matcher(name);
    if (decimal.matches()) {
      int precision = Cells.integer(decimal.group(1), 1, 38);
      return Types.DecimalType.of(
          precision,
          Cells.integer(Objects.requireNonNullElse(decimal.group(2), "0"), 0, precision));
    }
    if (name.startsWith("decimal")) {
      throw new IllegalArgumentException(
          "write a decimal with precision and scale, in quotes: \"decimal(18,2)\".");
    }
    Type type = TYPES.get(name);
    if (type == null) {
      throw new IllegalArgumentException(
          "not a type. " + Suggestions.forName(name, TYPES.keySet()));
    }
    return type;
  }
}
