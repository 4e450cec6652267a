package io.icelift.receivers;

import io.icelift.config.Datasources;
import io.icelift.lineage.Dataset;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Names tables as OpenLineage's conventions do, so that other producers' events meet Icelift's. A
 * lake table goes by the name that the Spark integration gives as its symlink.
 */
final class DatasetNames {
  record Name(String namespace, String name) {}

  private final Map<String, String> namespaces;
  private final Map<String, Map<String, String>> catalogs;
  private final Datasources datasources;
  private final Map<Dataset, Name> known = new HashMap<>();

  DatasetNames(
      Map<String, String> namespaces,
      Map<String, Map<String, String>> catalogs,
      Datasources datasources) {
    this.namespaces = namespaces;
    this.catalogs = catalogs;
    this.datasources = datasources;
  }

  Name of(Dataset table) {
    return known.computeIfAbsent(table, this::name);
  }

  private Name name(Dataset table) {
    Optional<Map<String, String>> catalog =
        catalogs.entrySet().stream()
            .filter(entry -> entry.getKey().equalsIgnoreCase(table.system()))
            .map(Map.Entry::getValue)
            .findFirst();
    Optional<SourceAddress> source =
        catalog.isPresent() ? Optional.empty() : SourceAddress.of(table, datasources);
    return new Name(
        Optional.ofNullable(namespaces.get(table.system()))
            .or(() -> source.map(SourceAddress::server))
            .or(() -> catalog.flatMap(DatasetNames::address))
            .orElse("icelift://" + table.system()),
        source.map(SourceAddress::fullName).orElse(String.join(".", table.path())));
  }

  private static Optional<String> address(Map<String, String> catalog) {
    String uri = catalog.getOrDefault("uri", "").split(",")[0].strip();
    String address =
        uri.matches("(?i)(thrift|https?)://.*")
            ? uri.replaceFirst("(?i)^thrift", "hive")
            : catalog.getOrDefault("warehouse", "");
    // Less the user and the query, which may hold credentials.
    return Optional.of(
            address.replaceFirst("(?<=://)[^/]*:[^/]*@", "").replaceFirst("/*(\\?.*)?$", ""))
        .filter(it -> !it.isEmpty())
        .map(it -> it.startsWith("/") ? "file:" + it : it);
  }
}
