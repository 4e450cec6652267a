package io.icelift.spark.sql;

import io.icelift.lake.Catalogs;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Gives every Spark session the catalog that loads use, and so one pool of connections. */
public final class SharedCatalog extends SparkCatalog {
  public static final Handles<Catalogs> CATALOGS = new Handles<>();

  @Override
  protected Catalog buildIcebergCatalog(String name, CaseInsensitiveStringMap options) {
    return CATALOGS.find(options).get(name);
  }
}
