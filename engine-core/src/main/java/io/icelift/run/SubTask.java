package io.icelift.run;

import io.icelift.EtlSubTaskConfig;
import io.icelift.SubTaskProcessor;
import io.icelift.error.Problem;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A sub-task after validation.
 *
 * @param processor null only if there are problems
 * @param reads folded names of lake tables
 * @param writes folded names of lake tables
 * @param consulted folded names of the other lake tables that its checks read
 */
record SubTask(
    EtlSubTaskConfig config,
    @Nullable SubTaskProcessor processor,
    List<Problem> problems,
    Set<String> reads,
    Set<String> writes,
    Set<String> consulted) {
  SubTask {
    problems = List.copyOf(problems);
    reads = Set.copyOf(reads);
    writes = Set.copyOf(writes);
    consulted = Set.copyOf(consulted);
  }

  String code() {
    return config.subCode();
  }
}
