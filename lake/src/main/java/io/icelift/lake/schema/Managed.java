package io.icelift.lake.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icelift.lake.declared.DeclaredTable;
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

  static final String KEY = "key";
  static final String SORT_ORDER = "sort_order";

  /** With a field id: when that column was deprecated. */
  static final String DEPRECATED_AT = "icelift.schema.deprecated-at.";

  /** With a field id: the names that the column has had. */
  static final String FORMER_NAMES = "icelift.schema.former-names.";

  private static final String PROPERTY = "table_properties.";

  private Managed() {}

  public static boolean isManaged(Map<String, String> properties) {
    return properties.containsKey(DECLARED);
  }

  public static boolean isDeprecated(NestedField field) {
    return field.name().startsWith(DeclaredTable.DEPRECATED_PREFIX);
  }

  /** The keys of the properties that the file has stated. */
  public static Set<String> declaredProperties(Map<String, String> properties) {
    return list(properties, DECLARED)
        .filter(part -> part.startsWith(PROPERTY))
        .map(part -> part.substring(PROPERTY.length()))
        .collect(toSet());
  }

  static boolean hasDeclared(Map<String, String> properties, String part) {
    return list(properties, DECLARED).anyMatch(part::equals);
  }

  /** The value of {@link #DECLARED}. */
  static String partsOf(DeclaredTable table) {
    List<String> parts = new ArrayList<>(List.of("schema"));
    if (table.statesKey()) {
      parts.add(KEY);
    }
    if (table.sortOrder() != null) {
      parts.add(SORT_ORDER);
    }
    table.properties().keySet().stream().sorted().forEach(key -> parts.add(PROPERTY + key));
    return join(parts.stream());
  }

  /** The entries of a property that {@link #join} wrote. */
  static Stream<String> list(Map<String, String> properties, String key) {
    return Stream.ofNullable(properties.get(key))
        .flatMap(text -> Arrays.stream(text.split(",")))
        .map(entry -> URLDecoder.decode(entry, UTF_8));
  }

  static String join(Stream<String> entries) {
    return entries.map(entry -> URLEncoder.encode(entry, UTF_8)).collect(joining(","));
  }
}
