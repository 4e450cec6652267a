package io.icelift.evolution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/** What a table's properties say about the file that manages it. */
public final class Managed {
  /** Lists the optional parts that the file has stated. Only a managed table has it. */
  public static final String DECLARED = "icelift.schema.declared";

  /** Starts the name of a column that its file no longer has. */
  public static final String DEPRECATED_PREFIX = "_col_deprecated_";

  /** With a field id: the column's default, before format version 3. */
  public static final String DEFAULT = "icelift.schema.default.";

  public static final String KEY = "key";
  public static final String SORT_ORDER = "sort_order";

  /** With a field id: when that column was deprecated. */
  public static final String DEPRECATED_AT = "icelift.schema.deprecated-at.";

  /** With a field id: the names that the column has had. */
  public static final String FORMER_NAMES = "icelift.schema.former-names.";

  private static final String PROPERTY = "table_properties.";

  private Managed() {}

  public static boolean isManaged(Map<String, String> properties) {
    return properties.containsKey(DECLARED);
  }

  public static boolean isDeprecated(NestedField field) {
    return field.name().startsWith(DEPRECATED_PREFIX);
  }

  /** The keys of the properties that the file has stated. */
  public static Set<String> declaredProperties(Map<String, String> properties) {
    return list(properties, DECLARED)
        .filter(part -> part.startsWith(PROPERTY))
        .map(part -> part.substring(PROPERTY.length()))
        .collect(toSet());
  }

  public static boolean hasDeclared(Map<String, String> properties, String part) {
    return list(properties, DECLARED).anyMatch(part::equals);
  }

  /** The value of {@link #DECLARED}. */
  public static String partsOf(boolean statesKey, boolean statesSortOrder, Set<String> properties) {
    List<String> parts = new ArrayList<>(List.of("schema"));
    if (statesKey) {
      parts.add(KEY);
    }
    if (statesSortOrder) {
      parts.add(SORT_ORDER);
    }
    properties.stream().sorted().forEach(key -> parts.add(PROPERTY + key));
    return join(parts.stream());
  }

  /** The entries of a property that {@link #join} wrote. */
  public static Stream<String> list(Map<String, String> properties, String key) {
    return Stream.ofNullable(properties.get(key))
        .flatMap(text -> Arrays.stream(text.split(",")))
        .map(entry -> URLDecoder.decode(entry, UTF_8));
  }

  public static String join(Stream<String> entries) {
    return entries.map(entry -> URLEncoder.encode(entry, UTF_8)).collect(joining(","));
  }
}
