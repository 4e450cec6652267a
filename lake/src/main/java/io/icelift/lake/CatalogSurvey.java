package io.icelift.lake;

import io.icelift.error.Causes;
import io.icelift.store.H2Urls;
import io.icelift.store.SqlErrors;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;

/** Tries a catalog and its warehouse, and leaves nothing in either. */
public final class CatalogSurvey {
  private static final String CREATES_TABLES = "jdbc.init-catalog-tables";

  // By default, the clients go on for minutes, and their first failure is not heard of.
  private static final Map<String, String> NO_RETRIES =
      Map.of(
          "hadoop.ipc.client.connect.max.retries", "0",
          "hadoop.hive.metastore.connect.retries", "1",
          "hadoop.hive.metastore.failure.retries", "0");

  private final Catalogs catalogs;
  private final String name;
  private final Map<String, String> properties;
  private final boolean mayCreateTables;

  public CatalogSurvey(Catalogs catalogs, String name) {
    this.catalogs = catalogs;
    this.name = name;
    this.properties = new HashMap<>(catalogs.definition(name));
    this.mayCreateTables = Boolean.parseBoolean(properties.getOrDefault(CREATES_TABLES, "true"));
    properties.putAll(NO_RETRIES);
    if (properties.getOrDefault(CatalogProperties.URI, "").startsWith("jdbc:")) {
      // Opening a JDBC catalog would create its tables, or migrate them.
      properties.put(CREATES_TABLES, "false");
      properties.remove("jdbc.schema-version");
      properties.computeIfPresent(CatalogProperties.URI, (key, url) -> H2Urls.existingOnly(url));
    }
  }

  /** Opens the catalog, and counts its top namespaces. Empty if it has yet to create its tables. */
  public OptionalInt namespaces() {
    try (Catalogs own = catalogs.only(name, properties)) {
      return OptionalInt.of(
          own.get(name) instanceof SupportsNamespaces all ? all.listNamespaces().size() : 0);
    } catch (NoSuchNamespaceException noWarehouseYet) {
      return OptionalInt.of(0);
    } catch (RuntimeException e) {
      if (mayCreateTables && lacksTables(e)) {
        return OptionalInt.empty();
      }
      throw LakeFailures.of("list the namespaces of catalog " + name, e);
    }
  }

  /** Empty where the catalog's server places the tables, and holds the credentials. */
  public Optional<String> warehouse() {
    return Optional.ofNullable(properties.get(CatalogProperties.WAREHOUSE_LOCATION))
        .filter(unused -> !"rest".equalsIgnoreCase(properties.get("type")));
  }

  /** Writes an empty file, and deletes it. */
  public void tryWriting(String warehouse) {
    Configuration hadoop = catalogs.hadoopFor(properties);
    String probe = ".icelift-doctor-" + UUID.randomUUID();
    String io =
        properties.getOrDefault(
            CatalogProperties.FILE_IO_IMPL,
            "glue".equalsIgnoreCase(properties.get("type"))
                ? "org.apache.iceberg.aws.s3.S3FileIO"
                : HadoopFileIO.class.getName());
    try {
      if (io.equals(HadoopFileIO.class.getName()) || !warehouse.contains("://")) {
        writeInNearestDirectory(new Path(warehouse), probe, hadoop);
        return;
      }
      try (FileIO files = CatalogUtil.loadFileIO(io, properties, hadoop)) {
        String location = warehouse.replaceFirst("/*$", "/") + probe;
        files.newOutputFile(location).create().close();
        files.deleteFile(location);
      }
    } catch (IOException | RuntimeException e) {
      throw LakeFailures.of("write to " + warehouse, e);
    }
  }

  /** A load would create the directories that are missing; here they would stay behind. */
  private static void writeInNearestDirectory(Path warehouse, String probe, Configuration hadoop)
      throws IOException {
    try (FileSystem files = FileSystem.newInstance(warehouse.toUri(), hadoop)) {
      Path directory = files.makeQualified(warehouse);
      while (!directory.isRoot() && !files.exists(directory)) {
        directory = directory.getParent();
      }
      Path file = new Path(directory, probe);
      files.create(file, /* overwrite= */ false).close();
      files.delete(file, /* recursive= */ false);
    }
  }

  private static boolean lacksTables(RuntimeException failure) {
    return SqlErrors.isMissingTableOrColumn(failure)
        || (Causes.root(failure) instanceof SQLException postgres
            && "42P01".equals(postgres.getSQLState()));
  }
}
