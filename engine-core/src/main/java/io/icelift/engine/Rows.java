package io.icelift.engine;

import io.icelift.watermark.Window;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** Where a load's rows come from. Variables are filled in. */
public sealed interface Rows {
  /** The columns read, with their types before {@code column_types}. */
  Schema schema();

  /** Null for a query that does not read it. */
  @Nullable SourceTable source();

  /** Null for all rows. */
  @Nullable Window window();

  /** Whether a source row that the SQL leaves out also deletes its key from the target. */
  boolean deletesLeftOut();

  /**
   * Rows of the source table.
   *
   * @param condition in the source's dialect
   */
  record Copy(
      SourceTable source,
      Schema schema,
      @Nullable Window window,
      @Nullable String condition,
      boolean deletesLeftOut)
      implements Rows {}

  /**
   * Rows of a query.
   *
   * @param sql reads the source, cut to the window, as the view {@link #SOURCE_VIEW}
   * @param source null if the query does not read that view
   */
  record Query(
      String sql,
      @Nullable SourceTable source,
      QueryShape shape,
      Schema schema,
      @Nullable Window window,
      boolean deletesLeftOut)
      implements Rows {
    public static final String SOURCE_VIEW = "icelift_source";
  }
}
