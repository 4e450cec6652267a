package io.icelift.spark.sql;

import io.icelift.engine.RowCursor;
import org.apache.iceberg.StructLike;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.LongAccumulator;

/** Gives Spark the partitions of a reading. */
record DatasourceScan(
    String description, StructType readSchema, SourceReads.Reading reading, SourceReads reads)
    implements Scan, Batch {
  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public ColumnarSupportMode columnarSupportMode() {
    return ColumnarSupportMode.UNSUPPORTED;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return reading.partitions().stream().map(Partition::new).toArray(InputPartition[]::new);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    return new Readers(readSchema.size(), reads.invalidValues());
  }

  private record Partition(SourcePartition rows) implements InputPartition {}

  private record Readers(int width, LongAccumulator invalidValues)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition partition) {
      RowCursor cursor = ((Partition) partition).rows().open();
      InternalRow row = new GenericInternalRow(width);
      return new PartitionReader<>() {
        @Override
        public boolean next() {
          boolean more = cursor.next();
          if (!more) {
            invalidValues.add(cursor.invalidValues());
            // The same task may go on to another split, which needs the connection.
            cursor.close();
          }
          return more;
        }

        @Override
        public InternalRow get() {
          StructLike cells = cursor.row();
          for (int i = 0; i < width; i++) {
            row.update(i, SparkValues.toSpark(cells.get(i, Object.class)));
          }
          return row;
        }

        @Override
        public void close() {
          cursor.close();
        }
      };
    }
  }
}
