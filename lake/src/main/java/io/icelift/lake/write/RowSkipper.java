package io.icelift.lake.write;

import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.parquet.ColumnIterator;
import org.apache.iceberg.parquet.ParquetValueReader;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReadStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.page.PageReader;

/** Moves a reader past rows column by column, without making objects of their values. */
final class RowSkipper {
  private final List<ColumnIterator<?>> columns = new ArrayList<>();
  private final List<ColumnDescriptor> descriptors = new ArrayList<>();

  /** Hands the pages to the reader, and learns on the way which column each iterator reads. */
  RowSkipper(ParquetValueReader<?> reader, PageReadStore pages) {
    for (Object column : (List<?>) reader.columns()) {
      if (column instanceof ColumnIterator<?> stored) {
        columns.add(stored);
      }
    }
    reader.setPageSource(
        new PageReadStore() {
          @Override
          public PageReader getPageReader(ColumnDescriptor descriptor) {
            descriptors.add(descriptor);
            return pages.getPageReader(descriptor);
          }

          @Override
          public long getRowCount() {
            return pages.getRowCount();
          }
        });
  }

  /** False where a column is nested, and so has not just one value per row. */
  boolean canSkip() {
    return columns.size() == descriptors.size()
        && descriptors.stream()
            .allMatch(
                descriptor ->
                    descriptor.getPath().length == 1 && descriptor.getMaxRepetitionLevel() == 0);
  }

  void skip(long rows) {
    for (int i = 0; i < columns.size(); i++) {
      skip(columns.get(i), descriptors.get(i), rows);
    }
  }

  private static void skip(ColumnIterator<?> column, ColumnDescriptor descriptor, long rows) {
    int present = descriptor.getMaxDefinitionLevel();
    var type = descriptor.getPrimitiveType().getPrimitiveTypeName();
    for (long row = 0; row < rows; row++) {
      if (column.currentDefinitionLevel() < present) {
        column.nextNull();
        continue;
      }
      switch (type) {
        case BOOLEAN -> column.nextBoolean();
        case INT32 -> column.nextInteger();
        case INT64 -> column.nextLong();
        case FLOAT -> column.nextFloat();
        case DOUBLE -> column.nextDouble();
        case BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> column.nextBinary();
      }
    }
  }
}
