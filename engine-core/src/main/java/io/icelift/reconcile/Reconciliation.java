package io.icelift.reconcile;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a reconcile ended.
 *
 * @param runId under which a repair is in the history, and can be undone; null without {@code
 *     --repair}
 */
public record Reconciliation(
    String mainCode, @Nullable String runId, LocalDate bizDate, List<Finding> subTasks) {
  public Reconciliation {
    subTasks = List.copyOf(subTasks);
  }

  public long count(Finding.Outcome outcome) {
    return subTasks.stream().filter(finding -> finding.outcome() == outcome).count();
  }

  /**
   * Whether every target was compared, and now differs in nothing or, if that is allowed, only in
   * what is pending.
   */
  public boolean isClean(boolean mayBeBehind) {
    return count(Finding.Outcome.DRIFTED) + count(Finding.Outcome.FAILED) == 0
        && (mayBeBehind || count(Finding.Outcome.BEHIND) == 0);
  }
}
