package io.icelift.engine;

/**
 * Whether maintenance may change a table.
 *
 * @param check throws unless the run may still write; called before each commit or deletion
 */
public record WritePermit(boolean dryRun, Runnable check) {
  public static final WritePermit DRY_RUN =
      new WritePermit(
          true,
          () -> {
            throw new IllegalStateException("A dry run tried to write");
          });

  public static WritePermit checkedBy(Runnable check) {
    return new WritePermit(false, check);
  }
}
