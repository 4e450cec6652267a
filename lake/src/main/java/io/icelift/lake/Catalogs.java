package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.sql.SqlSyntax;
import java.io.Closeable;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The lake catalogs of a run, each opened on first use. They cache no table. */
public final class Catalogs implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Catalogs.class);
  private static final String HADOOP_PREFIX = "hadoop.";

  private final Map<String, Map<String, String>> definitions;
  private final Supplier<Configuration> hadoop;
  private final ClassLoader drivers;
  private final Map<String, Catalog> opened = new ConcurrentHashMap<>();

  /** Takes Iceberg's own properties for each catalog name. */
  public Catalogs(
      Map<String, Map<String, String>> definitions,
      Supplier<Configuration> hadoop,
      ClassLoader drivers) {
    this.definitions = Map.copyOf(definitions);
    this.hadoop = hadoop;
    this.drivers = drivers;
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

  private Catalog open(String name) {
    Map<String, String> properties = new HashMap<>(requireNonNull(definitions.get(name), name));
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
    return CatalogUtil.buildIcebergCatalog(name, properties, configuration);
  }
}
