package io.icelift.engine;

import io.icelift.column.ColumnRules;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * Everything that one load will do, fixed before a row is read.
 *
 * @param rules what becomes of the rows that are read
 * @param clears whether the target's rows in scope go, whatever comes in
 * @param scope {@code replace_where} in the engine's dialect: incoming rows must meet it, and only
 *     rows that meet it are deleted without a successor
 * @param state what is stored with the target on publishing
 */
public record LoadPlan(
    TaskKey task,
    WriteMode mode,
    Rows rows,
    ColumnRules rules,
    TargetTable target,
    SchemaChange schemaChange,
    Matching matching,
    boolean clears,
    @Nullable String scope,
    TaskOptions.InvalidValues invalidValues,
    LoadState state,
    List<String> notes) {
  public LoadPlan {
    notes = List.copyOf(notes);
  }

  /** The columns that reach the target, with their types before {@code column_types}. */
  public Schema columns() {
    return rules.applyTo(rows.schema());
  }

  /** Whether incoming rows have old ones to meet. */
  public boolean meetsTarget() {
    return !clears && target.hasRows();
  }

  /** Whether every row of the target goes. */
  public boolean replacesAll() {
    return clears && scope == null;
  }

  /** Whether the target's rows go whose key the source lacks. */
  public boolean syncsDeletes() {
    return matching instanceof Matching.ByKey byKey
        && byKey.presence() != Matching.Presence.ASSUMED;
  }
}
