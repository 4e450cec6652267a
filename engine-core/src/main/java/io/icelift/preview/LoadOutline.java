package io.icelift.preview;

import io.icelift.config.Check;
import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Rows;
import io.icelift.engine.SourceTable;
import io.icelift.load.PlannedLoad;
import io.icelift.watermark.Watermark;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A {@link LoadPlan} as plain values.
 *
 * @param key what rows are matched by
 * @param window null for a load that has no incr_field
 * @param nextWatermark what would be stored
 * @param condition with its variables filled in, as are the query and the scope
 * @param scope the part of the target that it may delete from; null for all
 * @param columnRules masks and added columns
 * @param counts null if the rows were not counted
 */
public record LoadOutline(
    @Nullable String source,
    String target,
    String writeMode,
    List<String> key,
    @Nullable String window,
    @Nullable String nextWatermark,
    @Nullable String condition,
    @Nullable String query,
    @Nullable String scope,
    boolean clears,
    List<String> columnRules,
    List<String> schemaChanges,
    List<String> checks,
    @Nullable Forecast counts) {

  static LoadOutline of(PlannedLoad load, @Nullable Forecast counts) {
    LoadPlan plan = load.plan();
    Rows rows = plan.rows();
    SourceTable source = rows.source();
    Watermark next = plan.state().watermark();
    return new LoadOutline(
        source == null ? null : source.description().name(),
        plan.target().name().toString(),
        plan.mode().toString(),
        plan.matching() instanceof Matching.ByKey upsert ? upsert.key() : List.of(),
        Objects.toString(rows.window(), null),
        next == null ? null : Objects.toString(next.largest(), null),
        rows instanceof Rows.Copy copy ? copy.condition() : null,
        rows instanceof Rows.Query query ? query.sql() : null,
        plan.scope(),
        plan.clears(),
        plan.rules().describe(),
        plan.target().schema() == null ? creation(plan) : plan.schemaChange().steps(),
        load.checks().checks().stream()
            .map(
                check -> check.name() + (check.severity() == Check.Severity.WARN ? " (warns)" : ""))
            .toList(),
        counts);
  }

  private static List<String> creation(LoadPlan plan) {
    List<String> partitioning =
        plan.schemaChange().shape().partitionBy().stream().map(Object::toString).toList();
    List<String> columns =
        plan.schemaChange().result().columns().stream()
            .map(it -> it.name() + " " + it.type() + (it.isRequired() ? " not null" : ""))
            .toList();
    return List.of(
        "Create the table: "
            + String.join(", ", columns)
            + (partitioning.isEmpty() ? "" : "; partitioned by " + String.join(", ", partitioning))
            + ".");
  }
}
