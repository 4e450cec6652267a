package io.icelift.jdbc.value;

import io.icelift.engine.RowCursor;
import java.io.Serializable;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Reads one column in the encoding that {@link RowCursor} describes. */
public interface ValueReader extends Serializable {
  /**
   * The value in the current row; null for NULL.
   *
   * @throws InvalidValue if the column's Iceberg type cannot hold it
   */
  @Nullable Object read(ResultSet results, int column) throws SQLException;
}
