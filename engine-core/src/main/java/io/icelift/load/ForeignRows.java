package io.icelift.load;

import static java.util.stream.Collectors.joining;

import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.engine.TargetTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Guards the rows that another main task has loaded against a load that deletes without a scope.
 * {@link Preflight} sees only the rows of one main task; the table knows of the others.
 */
record ForeignRows(TargetTable target, TaskKey own, LoadState.Definition definition) {

  /** A replace ends the states that it finds, so it has to be forced only once. */
  void refuseReplace() {
    refuse("this load", null);
  }

  /**
   * Those states may outlast a load that had nothing to delete.
   *
   * @param last of this sub-task; a state from before it has been let pass already
   */
  void refuseSyncDeletes(@Nullable LoadState last) {
    refuse("sync_deletes", last);
  }

  private void refuse(String deleter, @Nullable LoadState passedBefore) {
    String others =
        target.states().entrySet().stream()
            .filter(state -> !state.getKey().mainCode().equalsIgnoreCase(own.mainCode()))
            .filter(state -> !givesTheSameRows(state.getValue().definition()))
            .filter(state -> passedBefore == null || beganAfter(state.getValue(), passedBefore))
            .map(Map.Entry::getKey)
            .map(TaskKey::toString)
            .sorted()
            .limit(3)
            .collect(joining(", "));
    if (!others.isEmpty()) {
      throw new IceliftException(
          Fault.CONFIG,
          "%s is also loaded by %s, whose rows %s would delete. Set the option replace_where to this sub-task's rows, or run once with --force to take the table over."
              .formatted(target.name(), others, deleter));
    }
  }

  /** As after a move to another main task. */
  private boolean givesTheSameRows(LoadState.@Nullable Definition other) {
    return other != null
        && other.fingerprint().equals(definition.fingerprint())
        && other.shards().equals(definition.shards());
  }

  /** A run's id starts with its time. */
  private static boolean beganAfter(LoadState state, LoadState other) {
    return state.runId().compareTo(other.runId()) > 0;
  }
}
