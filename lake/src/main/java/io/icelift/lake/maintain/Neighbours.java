package io.icelift.lake.maintain;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.MaintainedTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where the catalogs' tables keep their files. A catalog is read once, when first asked about. */
public final class Neighbours {
  private static final Logger LOG = LoggerFactory.getLogger(Neighbours.class);

  private final Map<String, List<Neighbour>> byCatalog = new ConcurrentHashMap<>();

  /** A table, and the folders into which it writes. */
  record Neighbour(TableIdentifier name, String uuid, List<String> folders) {}

  /** The other tables of a table's catalog. */
  Stream<Neighbour> of(MaintainedTable table) {
    String own = table.name().identifier().toString();
    return byCatalog.computeIfAbsent(table.name().catalog(), name -> read(table.catalog())).stream()
        .filter(
            other ->
                !(other.name().toString().equalsIgnoreCase(own)
                    && other.uuid().equals(String.valueOf(table.metadata().uuid()))));
  }

  private static List<Neighbour> read(Catalog catalog) {
    List<Neighbour> tables = new ArrayList<>();
    Deque<Namespace> pending = new ArrayDeque<>();
    unlessClosed(catalog.name(), () -> pending.addAll(children(catalog, Namespace.empty())));
    while (!pending.isEmpty()) {
      Namespace namespace = pending.remove();
      unlessClosed(
          namespace,
          () -> {
            catalog
                .listTables(namespace)
                .forEach(name -> unlessClosed(name, () -> tables.add(describe(catalog, name))));
            pending.addAll(children(catalog, namespace));
          });
    }
    return tables;
  }

  private static List<Namespace> children(Catalog catalog, Namespace parent) {
    return catalog instanceof SupportsNamespaces namespaces
        ? namespaces.listNamespaces(parent).stream()
            .filter(child -> child.length() > parent.length())
            .toList()
        : List.of();
  }

  private static Neighbour describe(Catalog catalog, TableIdentifier name) {
    TableMetadata table = ((HasTableOperations) catalog.loadTable(name)).operations().current();
    return new Neighbour(
        name,
        String.valueOf(table.uuid()),
        Stream.of(
                table.location(),
                table.property(TableProperties.WRITE_DATA_LOCATION, null),
                table.property(TableProperties.WRITE_METADATA_LOCATION, null))
            .filter(Objects::nonNull)
            .toList());
  }

  /**
   * One broken or forbidden table must not stop the aging of all others; a lost connection does.
   */
  private static void unlessClosed(Object what, Runnable reading) {
    try {
      reading.run();
    } catch (RuntimeException e) {
      IceliftException failure = LakeFailures.of("read " + what, e);
      if (failure.fault() == Fault.PASSING) {
        throw failure;
      }
      LOG.warn(
          "Orphan removal goes without knowing the location of {}. {}", what, failure.getMessage());
    }
  }
}
