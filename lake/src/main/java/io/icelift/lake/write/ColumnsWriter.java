package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.UnboxedRow;
import io.icelift.lake.row.Row;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.FieldMetrics;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.parquet.ParquetValueWriter;
import org.apache.iceberg.parquet.TripleWriter;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnDescriptor;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriteStore;
import org.apache.iceberg.shaded.org.apache.parquet.column.ColumnWriter;
import org.apache.iceberg.shaded.org.apache.parquet.io.api.Binary;
import org.apache.iceberg.shaded.org.apache.parquet.schema.MessageType;
import org.apache.iceberg.shaded.org.apache.parquet.schema.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Hands whole numbers and UTF-8 straight to Parquet's column writers. Every other value takes
 * Iceberg's way there, which is several virtual calls and an object longer.
 */
final class ColumnsWriter implements ParquetValueWriter<StructLike> {
  private final Column[] columns;

  private enum Storage {
    INT,
    LONG,
    TEXT,
    OTHER
  }

  ColumnsWriter(Schema schema, MessageType file) {
    this.columns =
        file.getFields().stream()
            .map(stored -> new Column(schema, file, stored))
            .toArray(Column[]::new);
  }

  @Override
  public void write(int repetitionLevel, StructLike row) {
    UnboxedRow unboxed = row instanceof UnboxedRow it ? it : null;
    for (Column column : columns) {
      if (unboxed != null && column.takesWhole && unboxed.isUnboxed(column.position)) {
        column.writeWhole(unboxed.unboxed(column.position));
      } else {
        column.write(row.get(column.position, Object.class));
      }
    }
  }

  @Override
  public List<TripleWriter<?>> columns() {
    return Arrays.stream(columns).flatMap(column -> column.general.columns().stream()).toList();
  }

  @Override
  public void setColumnStore(ColumnWriteStore store) {
    for (Column column : columns) {
      column.general.setColumnStore(store);
      column.direct = column.descriptor == null ? null : store.getColumnWriter(column.descriptor);
    }
  }

  /** Iceberg takes those of whole numbers and text from Parquet's footer. */
  @Override
  public Stream<FieldMetrics<?>> metrics() {
    return Arrays.stream(columns).flatMap(column -> column.general.metrics());
  }

  private static final class Column {
    private static final int VIEWS_KEPT = 64;
    private static final int LONGEST_VIEWED = 256;

    private final int position;
    private final Storage storage;
    private final boolean takesWhole;
    private final int present;
    private final @Nullable ColumnDescriptor descriptor;
    private final ParquetValueWriter<StructLike> general;
    private final Row alone = new Row(1);
    private final @Nullable Binary[] views = new Binary[VIEWS_KEPT];
    private final byte[][] viewed = new byte[VIEWS_KEPT][];
    private @Nullable ColumnWriter direct;

    Column(Schema schema, MessageType file, Type stored) {
      Types.NestedField field = schema.findField(stored.getId().intValue());
      this.position = schema.columns().indexOf(field);
      this.storage = storageOf(field, stored);
      this.takesWhole = storage == Storage.INT || storage == Storage.LONG;
      this.present = field.isRequired() ? 0 : 1;
      this.descriptor =
          storage == Storage.OTHER
              ? null
              : file.getColumnDescription(new String[] {stored.getName()});
      this.general =
          InternalWriter.create(
              Types.StructType.of(field), new MessageType(file.getName(), stored));
    }

    void writeWhole(long value) {
      if (storage == Storage.INT) {
        requireNonNull(direct).write(Math.toIntExact(value), 0, present);
      } else {
        requireNonNull(direct).write(value, 0, present);
      }
    }

    void write(@Nullable Object value) {
      if (storage == Storage.TEXT && value instanceof Utf8 text) {
        requireNonNull(direct).write(view(text.getBytes(), text.getByteLength()), 0, present);
      } else if (takesWhole && (value instanceof Long || value instanceof Integer)) {
        writeWhole(((Number) value).longValue());
      } else {
        alone.set(0, value);
        general.write(0, alone);
      }
    }

    /** A source refills one array per column, and Parquet copies what it keeps of a reused one. */
    private Binary view(byte[] bytes, int length) {
      int slot = length % VIEWS_KEPT;
      Binary view = views[slot];
      if (view == null || viewed[slot] != bytes || view.length() != length) {
        view = Binary.fromReusedByteArray(bytes, 0, length);
        // Long values are not worth holding on to.
        if (bytes.length <= LONGEST_VIEWED) {
          views[slot] = view;
          viewed[slot] = bytes;
        }
      }
      return view;
    }

    private static Storage storageOf(Types.NestedField field, Type stored) {
      if (!stored.isPrimitive()) {
        return Storage.OTHER;
      }
      return switch (stored.asPrimitiveType().getPrimitiveTypeName()) {
        case INT32 -> Storage.INT;
        case INT64 -> Storage.LONG;
        default -> field.type().equals(Types.StringType.get()) ? Storage.TEXT : Storage.OTHER;
      };
    }
  }
}
