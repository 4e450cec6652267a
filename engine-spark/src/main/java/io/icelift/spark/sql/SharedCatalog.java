package io.icelift.spark.sql;

import io.icelift.config.TableName;
import io.icelift.lake.Catalogs;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.spark.SparkCatalog;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Gives every Spark session the catalog that loads use, and so one pool of connections. */
public final class SharedCatalog extends SparkCatalog {
  public static final Handles<Catalogs> CATALOGS = new Handles<>();

  @Override
  protected Catalog buildIcebergCatalog(String name, CaseInsensitiveStringMap options) {
    return CATALOGS.find(options).get(name);
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    Optional<PartsTable> assumed =
        AssumedTables.find(
            new TableName(name(), List.of(identifier.namespace()), identifier.name()));
    return assumed.isPresent() ? assumed.get() : super.loadTable(identifier);
  }
}
