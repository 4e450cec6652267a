package io.icelift.lake.inspect;

import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/** Those of a set's rows that lie in a scope. Takes the columns that the rows have. */
public record ScopedRows(RowSet all, Schema columns, RowScope scope) implements RowSet {
  private record Part(RowPart all, Schema tested, RowScope scope) implements RowPart {
    @Override
    public CloseableIterable<StructLike> read(Schema columns) {
      Schema wider = TypeUtil.join(columns, tested);
      return CloseableIterable.filter(all.read(wider), scope.tester(wider));
    }
  }

  @Override
  public List<RowPart> parts(Expression filter) {
    Schema tested = Columns.project(columns, scope.columns());
    return all.parts(Expressions.and(filter, scope.pruning())).stream()
        .<RowPart>map(part -> new Part(part, tested, scope))
        .toList();
  }

  @Override
  public long rows(ToLongFunction<List<RowPart>> counting) {
    return counting.applyAsLong(parts(Expressions.alwaysTrue()));
  }

  /** A file's statistics also count its rows outside the scope. */
  @Override
  public OptionalLong largeValue(NestedField column, long atMost) {
    return OptionalLong.empty();
  }
}
