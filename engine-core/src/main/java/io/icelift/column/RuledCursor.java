package io.icelift.column;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.RowCursor;
import io.icelift.engine.UnboxedRow;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.shaded.org.apache.avro.util.Utf8;
import org.jspecify.annotations.Nullable;

/** Another cursor's rows with cells masked or added. The others are neither copied nor boxed. */
public final class RuledCursor implements RowCursor {
  private static final int OWN = -1;

  private final RowCursor clear;
  private final Cell[] cells;
  private final int[] masked;
  private final int[] origins;
  private final @Nullable Object[] own;
  private final UnboxedRow row = new View();
  private @Nullable StructLike current;
  private @Nullable UnboxedRow unboxed;

  /** Where a cell comes from. */
  public record Cell(int position, @Nullable Masker masker, @Nullable Object constant) {
    public static Cell copied(int position) {
      return new Cell(position, null, null);
    }

    public static Cell constant(Object value) {
      return new Cell(OWN, null, value instanceof String text ? new Utf8(text) : value);
    }
  }

  public RuledCursor(RowCursor clear, List<Cell> cells) {
    this.clear = clear;
    this.cells = cells.toArray(Cell[]::new);
    this.masked =
        IntStream.range(0, cells.size()).filter(i -> cells.get(i).masker() != null).toArray();
    this.origins =
        cells.stream().mapToInt(cell -> cell.masker() == null ? cell.position() : OWN).toArray();
    this.own = new Object[cells.size()];
    for (int i = 0; i < own.length; i++) {
      own[i] = cells.get(i).constant();
    }
  }

  @Override
  public boolean next() {
    if (!clear.next()) {
      return false;
    }
    StructLike next = clear.row();
    if (next != current) {
      current = next;
      unboxed = next instanceof UnboxedRow it ? it : null;
    }
    for (int i : masked) {
      own[i] = requireNonNull(cells[i].masker()).apply(next.get(cells[i].position(), Object.class));
    }
    return true;
  }

  @Override
  public StructLike row() {
    return row;
  }

  @Override
  public long invalidValues() {
    return clear.invalidValues();
  }

  @Override
  public void abort() {
    clear.abort();
  }

  @Override
  public void close() {
    clear.close();
  }

  private final class View implements UnboxedRow {
    @Override
    public boolean isUnboxed(int position) {
      return origins[position] != OWN && unboxed != null && unboxed.isUnboxed(origins[position]);
    }

    @Override
    public long unboxed(int position) {
      return requireNonNull(unboxed).unboxed(origins[position]);
    }

    @Override
    public int size() {
      return origins.length;
    }

    @Override
    public <T> @Nullable T get(int position, Class<T> type) {
      return origins[position] == OWN
          ? type.cast(own[position])
          : requireNonNull(current).get(origins[position], type);
    }

    @Override
    public <T> void set(int position, T value) {
      throw new UnsupportedOperationException("A cursor's rows are only read");
    }
  }
}
