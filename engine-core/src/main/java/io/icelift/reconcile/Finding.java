package io.icelift.reconcile;

import io.icelift.engine.Differences;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a reconcile found of one sub-task's target.
 *
 * @param differences as they were before any repair; null if nothing was compared
 */
public record Finding(
    String subCode,
    @Nullable String targetTable,
    Outcome outcome,
    @Nullable Differences differences,
    List<String> notes,
    @Nullable String error) {

  public enum Outcome {
    EQUAL,
    /** It differs only in what the next run will load. */
    BEHIND,
    DRIFTED,
    REPAIRED,
    /** The sub-task loads no rows. */
    SKIPPED,
    FAILED;

    public static Outcome of(Differences found) {
      Differences.Count total = found.total();
      return total.drift() > 0 ? DRIFTED : total.pending() > 0 ? BEHIND : EQUAL;
    }
  }
}
