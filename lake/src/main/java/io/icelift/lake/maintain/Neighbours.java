package io.icelift.lake.maintain;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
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

  private final Catalogs catalogs;
  private final Map<String, List<Neighbour>> byCatalog = new ConcurrentHashMap<>();

  public Neighbours(Catalogs catalogs) {
    this.catalogs = catalogs;
  }

  /** A table, and the folders into which it writes. */
  record Neighbour(String catalog, TableIdentifier name, String uuid, List<String> folders) {
    @Override
    public String toString() {
      return catalog + "." + name;
    }
  }

  /** The other tables, of all catalogs. */
  Stream<Neighbour> of(MaintainedTable table) {
    return catalogs.names().stream()
        .sorted()
        .flatMap(name -> byCatalog.computeIfAbsent(name, this::read).stream())
        .filter(other -> !isItself(other, table));
  }

  /** Two names may stand for one catalog. Unlike a copy, it then follows the table's commits. */
  private boolean isItself(Neighbour other, MaintainedTable table) {
    return other.name().toString().equalsIgnoreCase(table.name().identifier().toString())
        && other.uuid().equals(String.valueOf(table.metadata().uuid()))
        && (other.catalog().equals(table.name().catalog())
            || Place.of(
                    metadataOf(catalogs.get(other.catalog()), other.name()).metadataFileLocation())
                .equals(Place.of(table.reloaded().metadata().metadataFileLocation())));
  }

  private List<Neighbour> read(String catalogName) {
    List<Neighbour> tables = new ArrayList<>();
    Deque<Namespace> pending = new ArrayDeque<>();
    unlessClosed(
        catalogName, () -> pending.addAll(children(catalogs.get(catalogName), Namespace.empty())));
    while (!pending.isEmpty()) {
      Catalog catalog = catalogs.get(catalogName);
      Namespace namespace = pending.remove();
      unlessClosed(
          namespace,
          () -> {
            catalog
                .listTables(namespace)
                .forEach(name -> unlessClosed(name, () -> tables.add(describe(catalogName, name))));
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

  private static TableMetadata metadataOf(Catalog catalog, TableIdentifier name) {
    return ((HasTableOperations) catalog.loadTable(name)).operations().current();
  }

  private Neighbour describe(String catalog, TableIdentifier name) {
    TableMetadata table = metadataOf(catalogs.get(catalog), name);
    return new Neighbour(
        catalog,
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
