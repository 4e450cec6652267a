package io.icelift.dist.harness;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;

/** A catalog, read with Iceberg's own generic reader. */
public final class Lake implements AutoCloseable {
  private final Catalog catalog;

  public Lake(Map<String, String> properties) {
    catalog = CatalogUtil.buildIcebergCatalog("iceberg", properties, new Configuration());
  }

  public Catalog catalog() {
    return catalog;
  }

  public boolean has(String name) {
    return catalog.tableExists(TableIdentifier.parse(name));
  }

  /** A table by {@code namespace.table}. */
  public Table table(String name) {
    return catalog.loadTable(TableIdentifier.parse(name));
  }

  /** A table's rows, as {@link RowText} writes them, sorted. */
  public List<String> rows(String name) throws IOException {
    Table table = table(name);
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      for (Record record : records) {
        rows.add(RowText.of(record, table.schema()));
      }
    }
    return rows.stream().sorted().toList();
  }

  @Override
  public void close() throws IOException {
    if (catalog instanceof Closeable closeable) {
      closeable.close();
    }
  }
}
