package io.icelift.authoring.onboard;

import static java.util.stream.Collectors.groupingBy;

import io.icelift.config.Names;
import io.icelift.config.TableName;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.LakeFailures;
import io.icelift.store.Codes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/** The tables that a namespace has already, whose rows a new load would overwrite. */
final class LakeTables {
  private final Catalogs catalogs;
  private final Map<String, List<TableName>> byName;

  private LakeTables(Catalogs catalogs, List<TableName> tables) {
    this.catalogs = catalogs;
    this.byName = tables.stream().collect(groupingBy(table -> Codes.fold(table.table())));
  }

  /** Empty if the settings do not define the catalog. */
  static Optional<LakeTables> in(Catalogs catalogs, String into) {
    List<String> parts = Names.dotted(into);
    return catalogs.names().stream()
        .filter(parts.get(0)::equalsIgnoreCase)
        .findFirst()
        .map(
            name -> new LakeTables(catalogs, list(catalogs, name, parts.subList(1, parts.size()))));
  }

  /** A table that was declared and never written is free to load. */
  boolean hasData(String target) {
    return byName
        .getOrDefault(Codes.fold(TableName.of(Names.dotted(target)).table()), List.of())
        .stream()
        .anyMatch(
            name ->
                LakeFailures.during(
                    "read " + name,
                    () ->
                        catalogs.get(name.catalog()).loadTable(name.identifier()).currentSnapshot()
                            != null));
  }

  private static List<TableName> list(Catalogs catalogs, String catalog, List<String> namespace) {
    try {
      return catalogs.tables(catalog, namespace);
    } catch (IceliftException e) {
      if (e.getCause() instanceof NoSuchNamespaceException) {
        return List.of();
      }
      throw e;
    }
  }
}
