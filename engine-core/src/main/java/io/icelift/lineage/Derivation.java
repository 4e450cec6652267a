package io.icelift.lineage;

/** What a column has to do with one that it comes from. */
public enum Derivation {
  IDENTITY,
  TRANSFORMATION,
  AGGREGATION,
  MASKED,
  /** It comes from no column: it is a constant, a variable, the clock or a count of rows. */
  ADDED,
  /** This and those below decide on the value or the row, without being part of it. */
  CONDITIONAL,
  WINDOW,
  FILTER,
  JOIN,
  GROUP_BY,
  SORT;

  /** Whether the value itself is carried over, in whatever form. */
  public boolean isDirect() {
    return compareTo(CONDITIONAL) < 0;
  }

  /** The two steps as one. */
  public Derivation then(Derivation next) {
    return !next.isDirect() || next.compareTo(this) > 0 ? next : this;
  }
}
