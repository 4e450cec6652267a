package io.icelift.lineage;

import io.icelift.store.RunRow;
import io.icelift.store.SubRunRow;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a run or one of its sub-tasks stands.
 *
 * @param subTask null for the run as a whole
 * @param inputs those of the flows; without any, what its row names
 * @param sql with secrets masked
 */
public record Report(
    RunRow run,
    @Nullable SubRunRow subTask,
    Set<Dataset> inputs,
    Set<Dataset> outputs,
    List<Flow> flows,
    @Nullable String sql) {
  public Report {
    inputs = Set.copyOf(inputs);
    outputs = Set.copyOf(outputs);
    flows = List.copyOf(flows);
  }

  /** Whether its SQL names this target but gave it no rows, as when a table to create exists. */
  boolean leftAsItWas(Dataset target) {
    return sql != null
        && outputs.stream().map(Dataset::folded).anyMatch(target.folded()::equals)
        && flows.stream().map(flow -> flow.target().folded()).noneMatch(target.folded()::equals);
  }

  /** One that names no table. */
  public static Report bare(RunRow run, @Nullable SubRunRow subTask) {
    return new Report(run, subTask, Set.of(), Set.of(), List.of(), null);
  }
}
