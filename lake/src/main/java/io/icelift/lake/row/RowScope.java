package io.icelift.lake.row;

import java.io.Serializable;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expression;

/** A {@code replace_where} condition, which an engine has made ready to test rows with. */
public interface RowScope extends Serializable {
  /** As the user wrote it. */
  String text();

  /** The columns that it reads. */
  List<String> columns();

  /** True of every row in scope, and perhaps of others. */
  Expression pruning();

  /** A test for one thread, of rows that have at least {@link #columns}. */
  Predicate<StructLike> tester(Schema rows);
}
