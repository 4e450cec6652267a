package io.icelift.lineage;

import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Where a set of rows comes from.
 *
 * @param columns the origins of each column. One without any is added; of one that is missing,
 *     nothing is known
 * @param rows the columns that decide which rows there are
 */
public record Provenance(Set<Dataset> tables, Map<String, Set<Origin>> columns, Set<Origin> rows) {
  public static final Provenance NONE = ofTables(Set.of());

  public Provenance {
    tables = Set.copyOf(tables);
    columns = Collections.unmodifiableMap(new LinkedHashMap<>(columns));
    rows = Set.copyOf(rows);
  }

  /** For an engine that does not tell columns. */
  public static Provenance ofTables(Set<Dataset> tables) {
    return new Provenance(tables, Map.of(), Set.of());
  }

  /** Less one table, and the columns that come from it alone. */
  Provenance without(Dataset table) {
    Set<Dataset> others =
        tables.stream().filter(it -> !it.folded().equals(table.folded())).collect(toSet());
    if (others.size() == tables.size()) {
      return this;
    }
    Map<String, Set<Origin>> kept = new LinkedHashMap<>();
    columns.forEach(
        (column, origins) -> {
          Set<Origin> left = within(others, origins);
          if (origins.isEmpty() || !left.isEmpty()) {
            kept.put(column, left);
          }
        });
    return new Provenance(others, kept, within(others, rows));
  }

  private static Set<Origin> within(Set<Dataset> tables, Set<Origin> origins) {
    return origins.stream().filter(origin -> tables.contains(origin.table())).collect(toSet());
  }
}
