package io.icelift.engine;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.maintain.MaintenanceResult;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A load whose files are written but not visible. Closing it unpublished discards them. */
public interface StagedLoad extends AutoCloseable {
  Counts counts();

  /** The target as it would be once this is published, even if that changes nothing. */
  default Prospect prospect() {
    throw new IceliftException(
        Fault.CONFIG, "This engine cannot run checks. Remove the option checks.");
  }

  /**
   * Makes data, schema change and state visible in one commit.
   *
   * @return the new snapshot; null if no row changed
   */
  @Nullable Long publish();

  /** What an operator should know about the rows, such as that aged ones were left out. */
  List<String> notes();

  /** After publishing: compacts the target and expires its snapshots, as far as they are due. */
  void keepUp(WritePermit permit, Consumer<MaintenanceResult> results);

  /** Never throws: failing to tidy up must not hide that a load was published. */
  @Override
  void close();

  /**
   * @param present rows that the source holds for this target; known, and not null, for loads that
   *     delete what the source lacks
   */
  record Counts(
      long read, long written, long deleted, long invalidValues, @Nullable Long present) {}
}
