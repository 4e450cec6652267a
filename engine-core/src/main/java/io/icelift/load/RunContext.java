package io.icelift.load;

import io.icelift.engine.Rows;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.sql.Variables;
import io.icelift.watermark.Mark;
import java.time.Instant;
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
 * @param force whether to load a date that a snapshot or a replace would refuse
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
    boolean dryRun,
    boolean force) {
  public RunContext {
    parameters = Map.copyOf(parameters);
  }

  Variables variables() {
    return new Variables(bizDate, parameters);
  }

  /** With those of one load. The marks are null where there is no incr_field. */
  Variables variables(
      SqlSyntax syntax, boolean hasSource, @Nullable Mark lower, @Nullable Mark upper) {
    Variables variables =
        hasSource
            ? variables().with(Variables.SOURCE, new Value.Name(Rows.Query.SOURCE_VIEW))
            : variables();
    if (lower == null || upper == null) {
      return variables;
    }
    // A MySQL connection keeps to one offset.
    ZoneId readIn = syntax == SqlSyntax.MYSQL ? zone.getRules().getOffset(Instant.now()) : zone;
    return variables
        .with(Variables.WATERMARK_FROM, new Value.Point(lower, readIn))
        .with(Variables.WATERMARK_TO, new Value.Point(upper, readIn));
  }

  boolean isBackfill() {
    return from != null || to != null;
  }
}
