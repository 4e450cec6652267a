package io.icelift.spark.sql;

import io.icelift.lake.inspect.RowPart;
import io.icelift.load.Columns;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Rows that are in no snapshot, as a table of Spark SQL. */
public record PartsTable(String name, Schema fields, Supplier<List<RowPart>> parts)
    implements SupportsRead {
  private static final Handles<PartsTable> TABLES = new Handles<>();
  private static final Set<String> NO_TABLES =
      Set.of("OneRowRelation", "LocalRelation", "Range", "CTERelationRef");

  /** How Spark, which takes only a class's name, gets at the table. */
  public static final class Provider implements TableProvider {
    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
      return TABLES.find(options).schema();
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitions, Map<String, String> options) {
      return TABLES.find(options);
    }
  }

  /** Makes it the session's view of its name. */
  public void register(SparkSession session) {
    try (Handles.Handle<PartsTable> handle = TABLES.register(this)) {
      session
          .read()
          .format(Provider.class.getName())
          .option(Handles.OPTION, handle.id())
          .load()
          .createOrReplaceTempView(name);
    }
  }

  /** Whether a query reads any table but this. */
  public boolean hasCompanyIn(Dataset<Row> query) {
    boolean[] found = {false};
    Scala.walk(
        query.queryExecution().analyzed(),
        node -> {
          if (node instanceof LogicalPlan plan && plan.children().isEmpty()) {
            found[0] |=
                !NO_TABLES.contains(plan.nodeName())
                    && !(plan instanceof DataSourceV2Relation read && equals(read.table()));
          }
          return true;
        });
    return found[0];
  }

  @Override
  @SuppressWarnings("deprecation") // Spark 3.5 requires it.
  public StructType schema() {
    return SparkSchemaUtil.convert(fields);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    return new SupportsPushDownRequiredColumns() {
      private Schema wanted = fields;

      @Override
      public void pruneColumns(StructType required) {
        wanted = Columns.project(fields, List.of(required.fieldNames()));
      }

      @Override
      public Scan build() {
        return new PartsScan(wanted, parts.get());
      }
    };
  }

  private record PartsScan(Schema columns, List<RowPart> parts) implements Scan, Batch {
    @Override
    public StructType readSchema() {
      return SparkSchemaUtil.convert(columns);
    }

    @Override
    public Batch toBatch() {
      return this;
    }

    @Override
    public InputPartition[] planInputPartitions() {
      return parts.stream().map(Partition::new).toArray(InputPartition[]::new);
    }

    @Override
    public PartitionReaderFactory createReaderFactory() {
      return new Readers(columns);
    }
  }

  private record Partition(RowPart part) implements InputPartition {}

  private record Readers(Schema columns) implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      CloseableIterable<StructLike> source = ((Partition) partition).part().read(columns);
      CloseableIterator<StructLike> rows = source.iterator();
      InternalRow row = new GenericInternalRow(columns.columns().size());
      return new PartitionReader<>() {
        @Override
        public boolean next() {
          if (!rows.hasNext()) {
            return false;
          }
          StructLike cells = rows.next();
          for (int i = 0; i < row.numFields(); i++) {
            row.update(i, SparkValues.toSpark(cells.get(i, Object.class)));
          }
          return true;
        }

        @Override
        public InternalRow get() {
          return row;
        }

        @Override
        public void close() throws IOException {
          source.close();
        }
      };
    }
  }
}
