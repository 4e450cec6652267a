package io.icelift.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** A lake table: catalog, one or more namespace levels, table. */
public record TableName(String catalog, List<String> namespace, String table) {
  public TableName {
    namespace = List.copyOf(namespace);
  }

  /** From at least three name parts. */
  public static TableName of(List<String> parts) {
    return new TableName(
        parts.get(0), parts.subList(1, parts.size() - 1), parts.get(parts.size() - 1));
  }

  public List<String> parts() {
    List<String> parts = new ArrayList<>(namespace);
    parts.add(0, catalog);
    parts.add(table);
    return parts;
  }

  public TableIdentifier identifier() {
    return TableIdentifier.of(Namespace.of(namespace.toArray(String[]::new)), table);
  }

  /** Whether its last part has a {@code *}, so that it stands for several tables. */
  public boolean isPattern() {
    return table.contains("*");
  }

  /** Equal for names that some catalog would take for one table. */
  public String folded() {
    return toString().toLowerCase(Locale.ROOT);
  }

  @Override
  public String toString() {
    return String.join(".", parts());
  }
}
