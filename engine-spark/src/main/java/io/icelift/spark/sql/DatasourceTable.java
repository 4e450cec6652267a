package io.icelift.spark.sql;

import io.icelift.engine.SourceTable;
import io.icelift.lineage.Dataset;
import io.icelift.load.Columns;
import io.icelift.watermark.Window;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A datasource's table in Spark SQL, read by the same reader and type mapping as a plain copy. */
final class DatasourceTable implements SupportsRead {
  private final SourceReads reads;
  private final SourceTable table;
  private final @Nullable Window window;

  DatasourceTable(SourceReads reads, SourceTable table, @Nullable Window window) {
    this.reads = reads;
    this.table = table;
    this.window = window;
  }

  List<Dataset> datasets() {
    return table.datasets();
  }

  @Override
  public String name() {
    return table.description().name();
  }

  /** Has the unreadable columns too, so that {@code SELECT *} fails instead of dropping them. */
  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 requires it.
  public StructType schema() {
    StructType schema = SparkSchemaUtil.convert(table.description().schema());
    for (String unreadable : new TreeSet<>(table.description().unreadable().keySet())) {
      schema = schema.add(unreadable, DataTypes.StringType);
    }
    return schema;
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new Builder();
  }

  private final class Builder
      implements SupportsPushDownRequiredColumns, SupportsPushDownV2Filters {
    private StructType columns = schema();
    private Expression hint = Expressions.alwaysTrue();

    /** Whole columns: the source cannot give a part of a nested one. */
    @Override
    public void pruneColumns(StructType required) {
      columns =
          new StructType(
              Arrays.stream(required.fieldNames()).map(columns::apply).toArray(StructField[]::new));
    }

    /** Leaves every predicate to Spark as well: the source may compare otherwise. */
    @Override
    public Predicate[] pushPredicates(Predicate[] predicates) {
      hint = Pushdown.of(Arrays.stream(predicates), table.description().schema());
      return predicates;
    }

    @Override
    public Predicate[] pushedPredicates() {
      return new Predicate[0];
    }

    @Override
    public Scan build() {
      List<String> names = List.of(columns.fieldNames());
      names.forEach(
          column -> Columns.requireReadable(column, table.description().unreadable(), name()));
      SourceReads.Reading reading = reads.read(table, window, names, hint, null, false);
      return new DatasourceScan(name(), columns, reading, reads);
    }
  }
}
