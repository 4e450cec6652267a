package io.icelift.lineage;

/** A column that something comes from. */
public record Origin(Dataset table, String column, Derivation how) {
  public Origin then(Derivation next) {
    return new Origin(table, column, how.then(next));
  }
}
