package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.maintain.Neighbours;
import io.icelift.settings.Settings;
import io.icelift.sql.SqlSyntax;
import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lake catalogs of a run, each opened on first use. They cache no table. */
public final class Catalogs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Catalogs.class);
  private static final String HADOOP_PREFIX = "hadoop.";
  private static final Pattern OBJECT_STORE =
      Pattern.compile("(?i)(s3[an]?|gs|oss|cosn?|obs|swift|wasbs?)://");

  private final Map<String, Map<String, String>> definitions;
  private final Supplier<Configuration> hadoop;
  private final ClassLoader drivers;
  private final Map<String, Catalog> opened = new ConcurrentHashMap<>();
  private final Neighbours neighbours = new Neighbours(this);

  /** Takes Iceberg's own properties for each catalog name. */
  public Catalogs(
      Map<String, Map<String, String>> definitions,
      Supplier<Configuration> hadoop,
      ClassLoader drivers) {
    this.definitions = Map.copyOf(definitions);
    this.hadoop = hadoop;
    this.drivers = drivers;
  }

  /** Those of the settings, for work without Spark. */
  public static Catalogs of(Settings settings, ClassLoader drivers) {
    return new Catalogs(
        settings.catalogs(), () -> HadoopSettings.of(settings.spark().conf()), drivers);
  }

  public Neighbours neighbours() {
    return neighbours;
  }

  /** Every table of a namespace. */
  public List<TableName> tables(String catalog, List<String> namespace) {
    String name = catalog + "." + String.join(".", namespace);
    try {
      return get(catalog).listTables(Namespace.of(namespace.toArray(String[]::new))).stream()
          .map(table -> new TableName(catalog, namespace, table.name()))
          .toList();
    } catch (NoSuchNamespaceException e) {
      throw new IceliftException(
          Fault.CONFIG, "There is no namespace " + name + ". Check its name.", e);
    } catch (RuntimeException e) {
      throw LakeFailures.of("list the tables of " + name, e);
    }
  }

  /** Creates the namespace of a table, and those above it, where they are missing. */
  public static void createNamespace(Catalog catalog, TableName name) {
    if (catalog instanceof SupportsNamespaces namespaces) {
      String[] levels = name.identifier().namespace().levels();
      for (int depth = 1; depth <= levels.length; depth++) {
        Namespace namespace = Namespace.of(Arrays.copyOf(levels, depth));
        try {
          if (!namespaces.namespaceExists(namespace)) {
            namespaces.createNamespace(namespace, new HashMap<>());
          }
        } catch (RuntimeException e) {
          if (String.valueOf(e.getMessage()).startsWith("Warehouse location is not set")) {
            throw new IceliftException(
                Fault.CONFIG,
                "Cannot create the namespace %s, as catalog %s has no warehouse. Give it one in the settings, or create the database in Hive."
                    .formatted(namespace, name.catalog()),
                e);
          }
          // Another sub-task may have been quicker.
          if (!(e instanceof AlreadyExistsException) && !namespaces.namespaceExists(namespace)) {
            throw e;
          }
        }
      }
    }
  }

  public Set<String> names() {
    return definitions.keySet();
  }

  public Catalog get(String name) {
    return opened.computeIfAbsent(
        name, unused -> LakeFailures.during("open catalog " + name, () -> open(name)));
  }

  @Override
  public void close() {
    for (Catalog catalog : opened.values()) {
      try {
        if (catalog instanceof Closeable closeable) {
          closeable.close();
        }
      } catch (IOException | RuntimeException e) {
        LOG.debug("Could not close catalog {}", catalog.name(), e);
      }
    }
  }

  Map<String, String> definition(String name) {
    return requireNonNull(definitions.get(name), name);
  }

  /** One catalog under other properties, to be closed by the caller. */
  Catalogs only(String name, Map<String, String> properties) {
    return new Catalogs(Map.of(name, properties), hadoop, drivers);
  }

  Configuration hadoopFor(Map<String, String> properties) {
    Configuration configuration = new Configuration(hadoop.get());
    if (configuration.get("fs.file.impl") == null) {
      configuration.set("fs.file.impl", ForklessLocalFileSystem.class.getName());
      // Or Hadoop hands out the one that it made earlier.
      configuration.setBoolean("fs.file.impl.disable.cache", true);
      // The default of 512 takes a checksum call and a write for every few rows.
      configuration.setInt("file.bytes-per-checksum", 8192);
    }
    properties.forEach(
        (key, value) -> {
          if (key.startsWith(HADOOP_PREFIX)) {
            configuration.set(key.substring(HADOOP_PREFIX.length()), value);
          }
        });
    return configuration;
  }

  private Catalog open(String name) {
    Map<String, String> properties = new HashMap<>(definition(name));
    String uri = properties.getOrDefault(CatalogProperties.URI, "");
    if (uri.startsWith("jdbc:")) {
      CatalogDriver.register(uri, drivers);
      // Reconnect after the server has closed an idle connection.
      properties.putIfAbsent("retryable_status_codes", "08S01,57P01,57P05");
      if (SqlSyntax.ofJdbcUrl(uri) == SqlSyntax.MYSQL) {
        // Or another database's catalog tables pass for this one's.
        properties.putIfAbsent("jdbc.nullDatabaseMeansCurrent", "true");
        properties.putIfAbsent("jdbc.connectTimeout", "30000");
        properties.putIfAbsent("jdbc.socketTimeout", "120000");
      } else if (uri.startsWith("jdbc:postgresql:")) {
        properties.putIfAbsent("jdbc.socketTimeout", "120");
      }
    }
    if (CatalogUtil.ICEBERG_CATALOG_TYPE_HIVE.equalsIgnoreCase(
            properties.get(CatalogUtil.ICEBERG_CATALOG_TYPE))
        && CatalogUtil.class.getResource("/org/apache/hadoop/hive/metastore/IMetaStoreClient.class")
            == null) {
      throw new IceliftException(
          Fault.USAGE,
          "Catalog "
              + name
              + " needs the Hive Metastore client, which is not on the class path. Use bin/icelift, or a Spark that was built with Hive.");
    }
    refuseUnsafeRenames(name, properties);
    return CatalogUtil.buildIcebergCatalog(name, properties, hadoopFor(properties));
  }

  private static void refuseUnsafeRenames(String name, Map<String, String> properties) {
    boolean commitsByRenaming =
        CatalogUtil.ICEBERG_CATALOG_TYPE_HADOOP.equalsIgnoreCase(
                properties.get(CatalogUtil.ICEBERG_CATALOG_TYPE))
            || CatalogUtil.ICEBERG_CATALOG_HADOOP.equals(
                properties.get(CatalogProperties.CATALOG_IMPL));
    if (commitsByRenaming
        && !properties.containsKey(CatalogProperties.LOCK_IMPL)
        && OBJECT_STORE
            .matcher(properties.getOrDefault(CatalogProperties.WAREHOUSE_LOCATION, ""))
            .lookingAt()) {
      throw new IceliftException(
          Fault.USAGE,
          "Catalog "
              + name
              + " is of type hadoop and lies on an object store, where one of two commits can overwrite the other. Use type jdbc, hive or rest, or give it a lock-impl.");
    }
  }
}
