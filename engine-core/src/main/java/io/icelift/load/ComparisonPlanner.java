package io.icelift.load;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.ComparisonPlan;
import io.icelift.engine.Coverage;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.LoadState;
import io.icelift.engine.Matching;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.reconcile.ReconcileRequest;
import java.time.LocalDate;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns the plan of a sub-task's next load into that of a comparison. */
public final class ComparisonPlanner {
  private ComparisonPlanner() {}

  /**
   * Plans the comparison, and the repair if one is asked for.
   *
   * @throws IceliftException where a run has to come first
   */
  public static ComparisonPlan plan(PlannedLoad load, ReconcileRequest request) {
    LoadPlan next = load.plan();
    Coverage coverage = load.coverage().get();
    LoadState stored = next.target().state(next.task());
    LoadState.Definition old = stored == null ? null : stored.definition();
    LoadState.Definition now = requireNonNull(next.state().definition());
    if (next.target().schema() == null) {
      throw runFirst("There is no table " + next.target().name() + " yet");
    }
    // The report would name rows by values that are now to be hidden.
    if (next.target().hasRows() && !isMaskedAlike(stored, now)) {
      throw runFirst("The rows of " + next.target().name() + " were loaded under other masks");
    }
    if (coverage.compared().isEmpty()) {
      throw new IceliftException(
          Fault.CONFIG, "No column is the same in every run, so there is nothing to compare.");
    }
    boolean judgesExtra =
        request.extra() != ReconcileRequest.Extra.KEEP && coverage.whyMore() == null;
    // Only a table's own key shows that a row was deleted. An append keeps earlier versions and
    // purged rows, and a view may just have stopped showing one.
    boolean deletesExtra =
        request.extra() == ReconcileRequest.Extra.DELETE
            || next.mode().replaces()
            || (next.matching() instanceof Matching.ByKey upsert && upsert.keyIsSourceKey())
            || load.options().syncDeletes();
    if (!request.repairs()) {
      return new ComparisonPlan(next, coverage, judgesExtra, deletesExtra, request.shown(), null);
    }
    // The stored definition must go on being true of every row.
    if (stored == null) {
      throw runFirst(
          "This sub-task has not loaded "
              + next.target().name()
              + ", so there is nothing to repair");
    }
    Optional<String> change =
        old == null ? Optional.empty() : Definitions.change(old, now, next.mode());
    if (change.isPresent()) {
      throw runFirst(
          "Since the last load "
              + change.get()
              + ", which is for a run to follow and not for a repair");
    }
    LocalDate held = old == null ? null : old.bizDate();
    if (held != null && !held.equals(now.bizDate())) {
      throw new IceliftException(
          Fault.CONFIG,
          "%s holds biz_date %s, and only a run can move it to another. Repair it with --biz-date %s."
              .formatted(next.target().name(), held, held));
    }
    boolean holdsOneSelection =
        next.scope() == null && (next.mode().replaces() || next.rows().window() != null);
    if (holdsOneSelection && old != null && !old.selection().equals(now.selection())) {
      throw new IceliftException(
          Fault.CONFIG,
          next.target().name()
              + " was last loaded with other values of its variables, and only a run can change those."
              + " Repair it with the --param and --biz-date of that load.");
    }
    return new ComparisonPlan(
        next,
        coverage,
        judgesExtra,
        deletesExtra,
        request.shown(),
        new LoadState(next.state().runId(), next.state().configVersion(), stored.watermark(), old));
  }

  /** Rows that something else has loaded count as clear, until a set watermark vouches for them. */
  private static boolean isMaskedAlike(@Nullable LoadState stored, LoadState.Definition now) {
    if (stored == null) {
      return now.masks().isEmpty();
    }
    LoadState.Definition old = stored.definition();
    return old == null || old.masks().equals(now.masks());
  }

  private static IceliftException runFirst(String cause) {
    return new IceliftException(Fault.CONFIG, cause + ". Run the sub-task first.");
  }
}
