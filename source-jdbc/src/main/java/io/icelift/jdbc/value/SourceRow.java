package io.icelift.jdbc.value;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.UnboxedRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** The one row that a cursor fills again and again. Whole numbers and text take no new object. */
public final class SourceRow implements UnboxedRow {
  private final Cell[] cells;

  private static final class Cell {
    private final ValueReader reader;
    private final @Nullable TextReader text;
    private final boolean whole;
    private final @Nullable Utf8 reused;
    private boolean isUnboxed;
    private long unboxed;
    private @Nullable Object value;

    Cell(ValueReader reader) {
      this.reader = reader;
      this.text = reader instanceof TextReader it ? it : null;
      this.whole = text != null && text.isWhole();
      this.reused = text != null && text.format() == TextReader.Format.TEXT ? new Utf8() : null;
    }

    void set(@Nullable Object boxed) {
      isUnboxed = false;
      // Even storing the same reference again makes work for the collector.
      if (value != boxed) {
        value = boxed;
      }
    }

    void setWhole(long number) {
      unboxed = number;
      isUnboxed = true;
    }
  }

  public SourceRow(List<ValueReader> readers) {
    this.cells = readers.stream().map(Cell::new).toArray(Cell[]::new);
  }

  /**
   * Takes a cell from the current row of a result.
   *
   * @throws InvalidValue if the column's Iceberg type cannot hold it
   */
  public void read(int position, ResultSet results, @Nullable RawCells raw) throws SQLException {
    Cell cell = cells[position];
    TextReader text = cell.text;
    if (raw != null && text != null) {
      read(cell, text, raw.bytes(), raw.start(position), raw.length(position));
    } else if (cell.whole && text != null) {
      byte[] bytes = results.getBytes(position + 1);
      if (bytes == null) {
        cell.set(null);
      } else {
        cell.setWhole(text.parseWhole(bytes, 0, bytes.length));
      }
    } else {
      cell.set(cell.reader.read(results, position + 1));
    }
  }

  @Override
  public boolean isUnboxed(int position) {
    return cells[position].isUnboxed;
  }

  @Override
  public long unboxed(int position) {
    return cells[position].unboxed;
  }

  @Override
  public int size() {
    return cells.length;
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> javaClass) {
    Cell cell = cells[position];
    Object value = cell.isUnboxed ? requireNonNull(cell.text).box(cell.unboxed) : cell.value;
    return javaClass.cast(value);
  }

  @Override
  public <T> void set(int position, @Nullable T value) {
    cells[position].set(value);
  }

  private static void read(Cell cell, TextReader text, byte[] bytes, int from, int length) {
    Utf8 reused = cell.reused;
    if (length < 0) {
      cell.set(null);
    } else if (cell.whole) {
      cell.setWhole(text.parseWhole(bytes, from, from + length));
    } else if (reused != null) {
      System.arraycopy(bytes, from, reused.setByteLength(length).getBytes(), 0, length);
      cell.set(reused);
    } else {
      cell.set(text.parse(Arrays.copyOfRange(bytes, from, from + length)));
    }
  }
}
