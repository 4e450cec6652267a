package io.icelift.lake;

import io.icelift.config.TaskKey;
import io.icelift.state.KeptStates;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which of a table's commits to take back.
 *
 * @param undoId an undo to take back
 * @param snapshots those that the run history says the chosen loads made
 * @param since no chosen load changed a row before this; null if none is known to have
 */
public record UndoChoice(
    Predicate<CommitOrigin> loads,
    @Nullable String undoId,
    Set<Long> snapshots,
    @Nullable Instant since) {

  /** Whatever a sub-task has loaded from a time on. */
  public static UndoChoice loadsOf(TaskKey task, Instant since) {
    String property = KeptStates.propertyOf(task);
    return new UndoChoice(
        origin ->
            KeptStates.propertyOf(origin.task()).equals(property) && !origin.at().isBefore(since),
        null,
        Set.of(),
        since);
  }

  public UndoChoice or(UndoChoice other) {
    Set<Long> both = new HashSet<>(snapshots);
    both.addAll(other.snapshots);
    return new UndoChoice(
        loads.or(other.loads),
        undoId == null ? other.undoId : undoId,
        both,
        since == null || (other.since != null && other.since.isBefore(since))
            ? other.since
            : since);
  }

  boolean has(@Nullable Step step) {
    return step != null
        && (step.undid() == null
            ? loads.test(step.origin())
            : step.origin().runId().equals(undoId));
  }

  /** Whether this step is an undo of what is chosen. */
  boolean isUndoneBy(Step step) {
    Step.Undid undid = step.undid();
    return undid != null
        && (undid.isOfUndo() ? undid.first().runId().equals(undoId) : loads.test(undid.first()));
  }
}
