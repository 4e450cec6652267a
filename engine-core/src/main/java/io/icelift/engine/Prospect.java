package io.icelift.engine;

import io.icelift.watermark.Mark;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A target as it would be after a load: the old rows that stay and the new ones, as they are
 * stored, so after any mask. It answers questions; what the answers mean is not its business.
 * Columns are spelt as in {@link SchemaChange#result}.
 */
public interface Prospect {
  /** The name by which a query reads these rows. */
  String VIEW = "icelift_target";

  /** How many rows a finding shows at most. */
  int ROWS_SHOWN = 5;

  /** How many things were found, and the first of them. */
  record Finding(long count, Sample sample) implements Serializable {
    public static final Finding NOTHING = new Finding(0, Sample.NONE);
  }

  /**
   * Only the rows, with and without the load, that meet a condition like {@link LoadPlan#scope}.
   */
  Prospect within(String scope);

  /** How many rows the target has without the load. */
  long rowsBefore();

  long rows();

  /** The rows where {@code column IS NULL}. */
  Finding nulls(String column, List<String> shown);

  /**
   * The rows where {@code column NOT IN (values)}, which leaves out the NULLs.
   *
   * @param column text, which compares bytewise, an exact number, a boolean or a date
   * @param values texts that a CAST to the column's type takes unchanged
   */
  Finding others(String column, List<String> values, List<String> shown);

  /**
   * The values of these columns that several rows have, none of them NULL. The sample has the
   * columns, and then the number of rows.
   */
  Finding repeats(List<String> columns);

  /** The largest value of a date or time column up to a limit; null if there is none. */
  @Nullable Mark largest(String column, Mark atMost);

  /** The rows of a query that reads {@link #VIEW}. Anything but a query is refused. */
  Finding query(String sql);

  /** Whether such a query reads any other table. It is checked as if to be run, but not run. */
  boolean readsOtherTables(String sql);
}
