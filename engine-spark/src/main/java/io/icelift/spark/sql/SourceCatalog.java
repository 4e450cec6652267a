package io.icelift.spark.sql;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A datasource as a read-only Spark catalog. */
public final class SourceCatalog implements TableCatalog {
  /** The catalog of tables that a load has already opened and windowed. */
  static final String BOUND = "icelift_bound";

  static final Handles<SourceReads> READS = new Handles<>();

  private String name = "";
  private Map<String, String> options = Map.of();

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap catalogOptions) {
    this.name = catalogName;
    this.options = catalogOptions;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Table loadTable(Identifier identifier) {
    SourceReads reads = READS.find(options);
    if (name.equals(BOUND)) {
      return reads.bound(identifier.name());
    }
    List<String> parts = new ArrayList<>(List.of(identifier.namespace()));
    parts.add(identifier.name());
    return reads.table(name, parts);
  }

  @Override
  public Identifier[] listTables(String[] namespace) {
    throw new IceliftException(
        Fault.CONFIG,
        "The tables of datasource "
            + name
            + " cannot be listed here. Use the database's own client.");
  }

  @Override
  @SuppressWarnings("deprecation") // The one form that both Spark 3.5 and 4 end up calling.
  public Table createTable(
      Identifier identifier,
      StructType schema,
      Transform[] partitions,
      Map<String, String> properties) {
    throw readOnly();
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes) {
    throw readOnly();
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    throw readOnly();
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw readOnly();
  }

  private IceliftException readOnly() {
    return new IceliftException(
        Fault.CONFIG,
        name + " is a datasource, and Icelift only reads those. Write to a lake table.");
  }
}
