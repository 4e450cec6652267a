package io.icelift.lineage;

/** What one load or statement writes, and from where. A table is never a source of itself. */
public record Flow(Dataset target, Provenance from) {
  public Flow {
    from = from.without(target);
  }
}
