package io.icelift.lake.declared;

import io.icelift.error.Suggestions;
import io.icelift.load.Columns;
import java.lang.reflect.Field;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.NameMappingParser;

/**
 * Checks table properties. Iceberg stores any text, and trips over it only when the table is next
 * read or written.
 */
final class PropertyRules {
  static final String OWN_PREFIX = "icelift.";
  private static final Pattern ICEBERG_FAMILY =
      Pattern.compile("(?i)(write|read|commit|history|gc|format)[._-].*");
  private static final List<String> ROW_LEVEL_MODES = List.of("copy-on-write", "merge-on-read");

  /** By how a key ends. */
  private static final Map<String, List<String>> CHOICES =
      Map.of(
          "format-version", List.of("1", "2", "3"),
          ".format.default", List.of("parquet", "orc", "avro"),
          ".parquet.compression-codec",
              List.of("zstd", "gzip", "snappy", "lz4", "lz4_raw", "brotli", "uncompressed"),
          ".metadata.compression-codec", List.of("none", "gzip"),
          ".distribution-mode", List.of("none", "hash", "range"),
          ".isolation-level", List.of("serializable", "snapshot"),
          ".delete.mode", ROW_LEVEL_MODES,
          ".update.mode", ROW_LEVEL_MODES,
          ".merge.mode", ROW_LEVEL_MODES);

  /** Iceberg's keys, each with the type of its default. */
  private static final Map<String, Class<?>> KNOWN = known();

  private PropertyRules() {}

  /** Throws an {@link IllegalArgumentException} that says what to write instead. */
  static String check(String key, String value) {
    if (key.startsWith(OWN_PREFIX)
        || (TableProperties.RESERVED_PROPERTIES.contains(key)
            && !key.equals(TableProperties.FORMAT_VERSION))) {
      throw new IllegalArgumentException(
          "Icelift or Iceberg keeps this property itself. Remove it.");
    }
    Class<?> type = KNOWN.get(key);
    if (type == null && ICEBERG_FAMILY.matcher(key).matches()) {
      LevenshteinDistance distance = new LevenshteinDistance(2);
      String plain = Columns.fold(key).replace('_', '-');
      if (KNOWN.keySet().stream().anyMatch(known -> distance.apply(plain, known) >= 0)) {
        throw new IllegalArgumentException(
            "Iceberg has no such property. " + Suggestions.forName(key, KNOWN.keySet()));
      }
    }
    if ((type == int.class || type == long.class) && !isWhole(value, type == int.class ? 31 : 63)) {
      throw new IllegalArgumentException("write a whole number, without a unit.");
    }
    if (key.equals(TableProperties.DEFAULT_NAME_MAPPING)) {
      checkNameMapping(value);
    }
    List<String> choices =
        type == boolean.class
            ? List.of("true", "false")
            : CHOICES.entrySet().stream()
                .filter(entry -> type != null && key.endsWith(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    if (choices != null && !choices.contains(Columns.fold(value))) {
      throw new IllegalArgumentException("write one of " + String.join(", ", choices) + ".");
    }
    if (key.startsWith("read.")
        && (type == int.class || type == long.class)
        && Long.parseLong(value) < (key.endsWith("cost") ? 0 : 1)) {
      throw new IllegalArgumentException(
          "with this value no one could read the table. Write a larger number.");
    }
    return value;
  }

  private static boolean isWhole(String value, int bits) {
    return value.matches("-?\\d{1,19}") && new BigInteger(value).bitLength() <= bits;
  }

  private static void checkNameMapping(String json) {
    try {
      NameMappingParser.fromJson(json);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "not a name mapping in Iceberg's JSON. Correct or remove it.", e);
    }
  }

  private static Map<String, Class<?>> known() {
    Map<String, Field> constants =
        Arrays.stream(TableProperties.class.getFields())
            .collect(Collectors.toMap(Field::getName, field -> field));
    Map<String, Class<?>> known = new HashMap<>();
    for (Field constant : constants.values()) {
      try {
        if (!constant.getName().endsWith("_DEFAULT") && constant.get(null) instanceof String key) {
          known.put(
              key, constants.getOrDefault(constant.getName() + "_DEFAULT", constant).getType());
        }
      } catch (IllegalAccessException e) {
        throw new LinkageError("Cannot read " + constant, e);
      }
    }
    return Map.copyOf(known);
  }
}
