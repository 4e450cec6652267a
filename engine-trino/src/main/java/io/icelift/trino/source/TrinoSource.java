package io.icelift.trino.source;

import io.icelift.engine.SourceTable;
import io.icelift.load.Columns;
import io.icelift.trino.sql.Sql;
import io.icelift.watermark.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A source table that gives its rows as SQL. */
public interface TrinoSource extends SourceTable {
  /** The column that tells whether a row meets the condition. */
  String KEPT = "icelift_kept";

  /** The column that counts a row's values that became NULL. */
  String INVALID = "icelift_invalid";

  /**
   * What to read.
   *
   * @param condition in the source's dialect
   * @param flagged whether rows that fail the condition come too
   */
  record Reading(
      List<String> columns, @Nullable Window window, @Nullable String condition, boolean flagged) {}

  /**
   * A query of the columns, {@link #KEPT} and {@link #INVALID}. Instants are in the business zone.
   */
  String select(Reading reading);

  /** Whether a database vouches that no two rows have one primary key. */
  boolean enforcesKey();

  /** A query of all its columns, as a user's query sees the table. */
  default String view(@Nullable Window window) {
    List<String> columns = Columns.names(description().schema());
    return "SELECT %s FROM (%s)"
        .formatted(Sql.list(columns, Sql::name), select(new Reading(columns, window, null, false)));
  }
}
