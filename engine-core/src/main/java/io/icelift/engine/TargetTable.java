package io.icelift.engine;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.error.IceliftException;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** A target as it was when a load was planned. */
public interface TargetTable {
  TableName name();

  /** Null if the table does not exist. */
  @Nullable Schema schema();

  boolean hasRows();

  /** What this sub-task's last load left, as far as it still holds after any rollback. */
  @Nullable LoadState state(TaskKey task);

  /**
   * How the table must be created or changed to take rows of this shape.
   *
   * @throws IceliftException if it cannot be, or may not
   */
  SchemaChange changeFor(TableShape shape);

  /** Whether it has the state of another sub-task, of whichever main task. */
  default boolean isLoadedByOthers(TaskKey task) {
    return false;
  }

  /** Every sub-task's state that the table has, also under codes that no row has any more. */
  default Map<TaskKey, LoadState> states() {
    return Map.of();
  }

  /** Stores a state without touching a row. */
  void saveState(TaskKey task, LoadState state);
}
