package io.icelift.preview;

import io.icelift.check.Words;
import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Rows;
import io.icelift.load.PlannedLoad;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What someone should know about a load before it runs. */
final class Caveats {
  /** A load that takes away this share of the rows or more is pointed out. */
  private static final double NOTABLE_LOSS = 0.1;

  /** Statistics can be far out. */
  private static final double NOTABLE_ESTIMATED_LOSS = 0.5;

  private Caveats() {}

  /** The planner's notes, but for the schema changes, which are listed by themselves. */
  static List<String> notesOf(LoadPlan plan) {
    return plan.notes().stream()
        .filter(note -> !plan.schemaChange().steps().contains(note))
        .toList();
  }

  static List<String> of(LoadPlan plan) {
    List<String> caveats = new ArrayList<>(notesOf(plan));
    if (plan.rows().deletesLeftOut()) {
      caveats.add(
          "A source row that the " + sqlOf(plan) + " leaves out is also deleted from the target.");
      if (plan.matching() instanceof Matching.ByKey upsert
          && !upsert.keyIsSourceKey()
          && !upsert.version().isEmpty()
          && plan.target().hasRows()) {
        caveats.add(
            "A key goes if its latest row is left out, even if an earlier one is kept. The run may delete more than is counted here.");
      }
    }
    if (isIncremental(plan) && !syncsDeletes(plan)) {
      caveats.add("A row that is deleted from the source stays in the target.");
    }
    return caveats;
  }

  /** What looks like a mistake, above all one in the condition. */
  static List<String> warnings(PlannedLoad load, @Nullable Forecast counts) {
    LoadPlan plan = load.plan();
    List<String> warnings = new ArrayList<>();
    Window window = plan.rows().window();
    if (window != null && window.isUnbounded() && !plan.clears() && plan.target().hasRows()) {
      warnings.add("This incremental load would read the whole source.");
    }
    if (counts == null) {
      return warnings;
    }
    Long inWindow = counts.inWindow();
    if (counts.kept() == 0 && inWindow != null && inWindow > 0) {
      warnings.add("The " + sqlOf(plan) + " keeps none of " + Words.rows(inWindow) + ".");
    }
    long deleted = counts.deleted();
    long loaded = counts.kept() - counts.aged();
    if (plan.clears()) {
      double notable = counts.estimated() ? NOTABLE_ESTIMATED_LOSS : NOTABLE_LOSS;
      if (deleted > 0 && (double) (deleted - loaded) >= (double) deleted * notable) {
        warnings.add(
            "It would replace %s with %s%s."
                .formatted(
                    Words.rows(deleted), counts.estimated() ? "about " : "", Words.number(loaded)));
      }
    } else if (deleted > 0 && (double) deleted >= (double) counts.targetRows() * NOTABLE_LOSS) {
      warnings.add(
          "It would delete %s of the target's %s (%s)."
              .formatted(
                  Words.number(deleted),
                  Words.rows(counts.targetRows()),
                  Words.percent(deleted, counts.targetRows())));
    }
    if (plan.clears() && loaded == 0 && deleted > 0 && !load.options().allowEmpty()) {
      warnings.add("With no row to load, the run would refuse that: allow_empty is not set.");
    }
    return warnings;
  }

  private static boolean isIncremental(LoadPlan plan) {
    return plan.rows().window() != null && !plan.clears();
  }

  private static boolean syncsDeletes(LoadPlan plan) {
    return plan.matching() instanceof Matching.ByKey upsert
        && upsert.presence() != Matching.Presence.ASSUMED;
  }

  private static String sqlOf(LoadPlan plan) {
    return plan.rows() instanceof Rows.Query ? "query" : "condition";
  }
}
