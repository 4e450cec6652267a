package io.icelift.lake.inspect;

import io.icelift.engine.Sample;
import io.icelift.lake.row.Block;
import io.icelift.lake.row.Row;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.ShownCells;
import io.icelift.load.Columns;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A few rows in memory. Columns that they lack read as NULL.
 *
 * @param packed a row each, as {@link RowCodec} packs all of the columns
 */
public record PackedRows(Schema columns, List<Block> packed) implements RowSet, RowPart {
  public Sample toSample() {
    return new Sample(
        Columns.names(columns), unpacked().map(row -> ShownCells.of(row, columns)).toList());
  }

  @Override
  public CloseableIterable<StructLike> read(Schema wanted) {
    List<String> names = Columns.names(columns);
    int[] positions = Columns.names(wanted).stream().mapToInt(names::indexOf).toArray();
    Iterable<StructLike> rows = () -> unpacked().map(row -> pick(row, positions)).iterator();
    return CloseableIterable.withNoopClose(rows);
  }

  @Override
  public List<RowPart> parts(Expression filter) {
    return packed.isEmpty() ? List.of() : List.of(this);
  }

  @Override
  public long rows(ToLongFunction<List<RowPart>> counting) {
    return packed.size();
  }

  @Override
  public OptionalLong largeValue(NestedField column, long atMost) {
    return OptionalLong.empty();
  }

  private Stream<StructLike> unpacked() {
    RowCodec codec = new RowCodec(columns, Columns.names(columns));
    return packed.stream()
        .map(row -> codec.read(ByteBuffer.wrap(row.bytes()), new Row(columns.columns().size())));
  }

  private static StructLike pick(StructLike row, int[] positions) {
    Row picked = new Row(positions.length);
    for (int i = 0; i < positions.length; i++) {
      picked.set(i, positions[i] < 0 ? null : row.get(positions[i], Object.class));
    }
    return picked;
  }
}
