package io.icelift.lake.write;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.UnboxedRow;
import io.icelift.lake.row.Bytes;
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
 * Hands whole numbers and short UTF-8 straight to Parquet's column writers, a batch of one column
 * at a time. Every other value takes Iceberg's way there, which is several virtual calls and an
 * object longer.
 */
final class ColumnsWriter implements ParquetValueWriter<StructLike> {
  private final Column[] columns;
  private final int batchRows;
  private int waitingRows;

  private enum Storage {
    INT,
    LONG,
    TEXT,
    OTHER
  }

  /** A row group may end only after a whole batch, or after {@link #flush}. */
  ColumnsWriter(Schema schema, MessageType file, int batchRows) {
    this.batchRows = batchRows;
    this.columns =
        file.getFields().stream()
            .map(stored -> new Column(schema, file, stored, batchRows))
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
    if (++waitingRows == batchRows) {
      flush();
    }
  }

  void flush() {
    for (Column column : columns) {
      column.flush();
    }
    waitingRows = 0;
  }

  @Override
  public List<TripleWriter<?>> columns() {
    return Arrays.stream(columns).flatMap(column -> column.general.columns().stream()).toList();
  }

  @Override
  public void setColumnStore(ColumnWriteStore store) {
    if (waitingRows > 0) {
      throw new IllegalStateException("A row group ended in the middle of a batch");
    }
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
    private static final int LONGEST_WAITING_TEXT = 256;

    private final int position;
    private final Storage storage;
    private final boolean takesWhole;
    private final int present;
    private final @Nullable ColumnDescriptor descriptor;
    private final ParquetValueWriter<StructLike> general;
    private final Row alone = new Row(1);
    private final Bytes texts = new Bytes();
    private final boolean[] nulls;

    /** Numbers, or the lengths of texts. */
    private final long[] values;

    private int waiting;
    private @Nullable ColumnWriter direct;

    Column(Schema schema, MessageType file, Type stored, int batchRows) {
      this.nulls = new boolean[batchRows];
      this.values = new long[batchRows];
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
      nulls[waiting] = false;
      values[waiting++] = value;
    }

    void write(@Nullable Object value) {
      if (storage == Storage.TEXT
          && value instanceof Utf8 text
          && text.getByteLength() <= LONGEST_WAITING_TEXT) {
        texts.put(text.getBytes(), 0, text.getByteLength());
        writeWhole(text.getByteLength());
      } else if (takesWhole && (value instanceof Long || value instanceof Integer)) {
        writeWhole(((Number) value).longValue());
      } else if (value == null && storage != Storage.OTHER && present > 0) {
        nulls[waiting++] = true;
      } else {
        flush();
        alone.set(0, value);
        general.write(0, alone);
      }
    }

    void flush() {
      if (waiting == 0) {
        return;
      }
      switch (storage) {
        case INT -> flushInts(requireNonNull(direct));
        case LONG -> flushLongs(requireNonNull(direct));
        default -> flushTexts(requireNonNull(direct));
      }
      waiting = 0;
    }

    private void flushInts(ColumnWriter writer) {
      for (int i = 0; i < waiting; i++) {
        if (nulls[i]) {
          writer.writeNull(0, 0);
        } else {
          writer.write(Math.toIntExact(values[i]), 0, present);
        }
      }
    }

    private void flushLongs(ColumnWriter writer) {
      for (int i = 0; i < waiting; i++) {
        if (nulls[i]) {
          writer.writeNull(0, 0);
        } else {
          writer.write(values[i], 0, present);
        }
      }
    }

    private void flushTexts(ColumnWriter writer) {
      int start = 0;
      for (int i = 0; i < waiting; i++) {
        if (nulls[i]) {
          writer.writeNull(0, 0);
        } else {
          int length = (int) values[i];
          // Parquet copies what it keeps of a reused array.
          writer.write(Binary.fromReusedByteArray(texts.array(), start, length), 0, present);
          start += length;
        }
      }
      texts.clear();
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
