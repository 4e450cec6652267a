package io.icelift.lineage;

import io.icelift.config.Datasource;
import io.icelift.config.TableName;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * A table, in the lake or outside it.
 *
 * @param parts its catalog or datasource, its database or namespace, and its own name
 */
public record Dataset(List<String> parts) implements Comparable<Dataset> {
  public Dataset {
    parts = List.copyOf(parts);
  }

  public static Dataset of(TableName table) {
    return new Dataset(table.parts());
  }

  public static Dataset of(Datasource datasource, List<String> name) {
    return new Dataset(Stream.concat(Stream.of(datasource.name()), name.stream()).toList());
  }

  /** Its catalog or datasource. */
  public String system() {
    return parts.get(0);
  }

  /** Its name within {@link #system}. */
  public List<String> path() {
    return parts.subList(1, parts.size());
  }

  /** Equal for names that differ only in case. */
  public String folded() {
    return toString().toLowerCase(Locale.ROOT);
  }

  @Override
  public int compareTo(Dataset other) {
    return toString().compareTo(other.toString());
  }

  /** As it would be typed. */
  @Override
  public String toString() {
    StringJoiner name = new StringJoiner(".");
    for (String part : parts) {
      name.add(part.contains(".") ? "`" + part + "`" : part);
    }
    return name.toString();
  }
}
