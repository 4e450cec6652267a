package io.icelift.preview;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.SubTaskProcessor;
import io.icelift.config.CustomSql;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A validated sub-task at its place in a run.
 *
 * @param processor null if there are problems, or if only a run may call it
 * @param reads folded names of lake tables, as are those that it writes
 */
public record Subject(
    int step,
    EtlSubTaskConfig config,
    @Nullable SubTaskProcessor processor,
    List<Problem> problems,
    List<String> after,
    Set<String> reads,
    Set<String> writes) {

  /** Why a processor of one's own is left alone. */
  public static final String NOT_CALLED =
      "Its processor is not called, as it might act outside its session. If it does not, have its supportsPreview return true.";

  public boolean loadsRows() {
    return config.source() != null || config.customSql() instanceof CustomSql.Query;
  }

  boolean onlyMaintains() {
    return processor != null && processor.supportsDryRun();
  }

  /** Has the processor do its work in a session that only takes it down. */
  public void process(IEngineSession session) {
    if (!problems.isEmpty()) {
      throw Problem.failure(problems);
    }
    if (processor == null) {
      throw new IceliftException(Fault.USAGE, config.key() + ": " + NOT_CALLED);
    }
    try {
      processor.execute(session, config);
    } catch (IceliftException e) {
      throw e;
    } catch (Exception | LinkageError e) {
      throw new IceliftException(Fault.INTERNAL, "Its processor failed: " + e, e);
    }
  }
}
