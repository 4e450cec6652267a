package io.icelift.lake.row;

import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** A loaded row, followed by the defaults of the columns that its load lacks. Reused. */
public final class DefaultedRow implements StructLike {
  private final int loaded;
  private final Row defaults;
  private StructLike row = new Row(0);

  /** Takes a schema that {@link #columns} gave, and the number of loaded columns. */
  public DefaultedRow(Schema columns, int loaded) {
    this.loaded = loaded;
    this.defaults = new Row(columns.columns().size() - loaded);
    for (int i = 0; i < defaults.size(); i++) {
      defaults.set(i, columns.columns().get(loaded + i).writeDefault());
    }
  }

  /**
   * The loaded columns, then the others that must not be left out of a file: those with a write
   * default, and those that would then show their initial default instead of NULL.
   */
  public static Schema columns(Schema table, Schema loaded) {
    return new Schema(
        Stream.concat(
                loaded.columns().stream(),
                table.columns().stream()
                    .filter(
                        column ->
                            loaded.findField(column.fieldId()) == null
                                && (column.writeDefault() != null
                                    || column.initialDefault() != null)))
            .toList());
  }

  public StructLike of(StructLike loadedRow) {
    row = loadedRow;
    return defaults.size() == 0 ? loadedRow : this;
  }

  @Override
  public int size() {
    return loaded + defaults.size();
  }

  @Override
  public <T> @Nullable T get(int position, Class<T> type) {
    return position < loaded ? row.get(position, type) : defaults.get(position - loaded, type);
  }

  @Override
  public <T> void set(int position, T value) {
    throw new UnsupportedOperationException("It is only written to files");
  }
}
