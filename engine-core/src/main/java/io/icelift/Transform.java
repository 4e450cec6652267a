package io.icelift;

/** How a load turns source rows into target rows. SQL may hold variables. */
public sealed interface Transform {
  /** Every row of {@code source_table}. */
  static Transform copy() {
    return new Copy();
  }

  /** The rows of {@code source_table} that meet a condition in the source's own dialect. */
  static Transform where(String condition) {
    return new Condition(condition);
  }

  /** The rows of a query in the engine's dialect, usually over <code>${source}</code>. */
  static Transform sql(String query) {
    return new Query(query);
  }

  record Copy() implements Transform {}

  record Condition(String sql) implements Transform {}

  record Query(String sql) implements Transform {}
}
