package io.icelift.engine;

import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lineage.Flow;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.sql.FilledSql;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/** One sub-task's work on an engine. Used by one thread. */
public interface EngineTask extends AutoCloseable {
  /** Runs a statement. Session state, such as a temporary view, lasts until {@link #close}. */
  void execute(String sql);

  /**
   * Runs a CREATE ... IF NOT EXISTS.
   *
   * @param remarks is told what was created, or how the table that exists differs
   */
  void create(String sql, Consumer<String> remarks);

  /**
   * Applies the YAML of declared tables, each table's changes in one commit.
   *
   * @param applied is told each table's changes once they are made
   */
  void declare(String yaml, WritePermit permit, Consumer<AppliedTable> applied);

  /** Before a load is planned: ends whatever an earlier run of this sub-task has left running. */
  default void takeOver(TableName target, WritePermit permit) {}

  /** What the statements so far have written, and from where, if the engine can tell. */
  default List<Flow> statementFlows() {
    return List.of();
  }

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

  /** Counts what a load would read and delete. Writes nothing. */
  default Forecast forecast(LoadPlan plan) {
    throw new IceliftException(
        Fault.USAGE, "This engine cannot count a load's rows. Run the task to see them.");
  }

  /** Makes a load's first rows, and reads no more than that takes. Writes nothing. */
  default Rehearsal rehearse(LoadPlan plan, int rows) {
    throw new IceliftException(
        Fault.USAGE, "This engine cannot try a load. Run it into another target.");
  }

  /**
   * Checks a statement against its tables without running it.
   *
   * @return what it would make of definitions; empty if it cannot be checked
   */
  default Optional<List<TableOutlook>> foresee(String sql) {
    return Optional.empty();
  }

  /** As {@link #foresee}, for what {@link #declare} takes. */
  default Optional<List<TableOutlook>> foreseeDeclared(String yaml) {
    return Optional.empty();
  }

  /**
   * Until {@link #close}, reads a lake table as if it had these columns and no rows.
   *
   * @return false if the engine cannot
   */
  default boolean assume(TableName table, Schema columns) {
    return false;
  }

  /** Compares a target with all that its source gives, and stages the repair if one is planned. */
  default Comparison compare(ComparisonPlan plan) {
    throw new IceliftException(Fault.USAGE, "This engine cannot compare a target with its source.");
  }

  /** Every table of a namespace. */
  List<TableName> tables(String catalog, List<String> namespace);

  /** The time that an expression gives. */
  Instant evaluateTime(String expression);

  /** Runs one operation, or in a dry run only finds out what it would do. */
  MaintenanceResult maintain(TableName table, Maintenance operation, WritePermit permit);

  @Override
  void close();
}
