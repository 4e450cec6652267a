package io.icelift.engine;

import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.sql.FilledSql;
import org.jspecify.annotations.Nullable;

/** One sub-task's work on an engine. Used by one thread. */
public interface EngineTask extends AutoCloseable {
  /** Runs a statement. Session state, such as a temporary view, lasts until {@link #close}. */
  void execute(String sql);

  /** Looks a source table up. */
  SourceTable source(SourceRef source, TaskOptions options);

  /**
   * The columns that a query gives.
   *
   * @param sql as {@link Rows.Query#sql}
   * @param options for the datasource tables that it names
   * @throws IceliftException if the query is not valid
   */
  QueryShape describe(FilledSql sql, @Nullable SourceTable source, TaskOptions options);

  /** Reads a target's current state. The staged load is fenced against what is read here. */
  TargetTable target(TableName name);

  /** Does all of a load's work short of making it visible. */
  StagedLoad stage(LoadPlan plan);

  @Override
  void close();
}
