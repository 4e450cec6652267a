package io.icelift.preview;

import io.icelift.error.Secrets;
import io.icelift.maintain.MaintenanceResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one sub-task would do.
 *
 * @param step its place in the run's order, from 1
 * @param after the sub-tasks that must succeed first
 * @param statements with their variables filled in and their secrets masked
 * @param tableChanges what its statements or its YAML would do to definitions
 * @param warnings what looks like a mistake
 * @param caveats where the promises, or this plan, stop
 * @param error why it would fail, or could not be checked
 */
public record SubTaskPlan(
    int step,
    String subCode,
    Outlook outlook,
    List<String> after,
    @Nullable String target,
    List<LoadOutline> loads,
    List<String> statements,
    List<String> tableChanges,
    List<MaintenanceResult> maintenance,
    List<String> warnings,
    List<String> caveats,
    @Nullable String error) {
  public SubTaskPlan {
    after = List.copyOf(after);
    loads = List.copyOf(loads);
    statements = statements.stream().map(Secrets::redactSql).toList();
    tableChanges = List.copyOf(tableChanges);
    maintenance = List.copyOf(maintenance);
    warnings = List.copyOf(warnings);
    caveats = List.copyOf(caveats);
  }

  public enum Outlook {
    READY,
    /** Some of it can be checked only by running it, or what comes before it. */
    UNCHECKED,
    FAILS
  }
}
