package io.icelift.lake.inspect;

import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.CloseableIterator;

/** As much of a {@link RowSet} as one task should read. */
public interface RowPart extends Serializable {
  /** Rows that start with these columns, each valid until the next. */
  CloseableIterable<StructLike> read(Schema columns);

  /** Hands over one row after another, as long as the visitor answers true. */
  default void visit(Schema columns, Predicate<StructLike> visitor) {
    try (CloseableIterable<StructLike> source = read(columns);
        CloseableIterator<StructLike> rows = source.iterator()) {
      boolean goesOn = true;
      while (goesOn && rows.hasNext()) {
        goesOn = visitor.test(rows.next());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
