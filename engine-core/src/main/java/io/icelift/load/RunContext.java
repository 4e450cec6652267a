package io.icelift.load;

import io.icelift.sql.Variables;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What all sub-tasks of a run have in common.
 *
 * @param zone the business zone
 * @param from {@code --from} as typed; its type is each sub-task's incr_field's
 * @param to {@code --to} as typed
 */
public record RunContext(
    String runId,
    long configVersion,
    ZoneId zone,
    LocalDate bizDate,
    Map<String, String> parameters,
    boolean fullRefresh,
    @Nullable String from,
    @Nullable String to,
    boolean dryRun) {
  public RunContext {
    parameters = Map.copyOf(parameters);
  }

  Variables variables() {
    return new Variables(bizDate, parameters);
  }

  boolean isBackfill() {
    return from != null || to != null;
  }
}
