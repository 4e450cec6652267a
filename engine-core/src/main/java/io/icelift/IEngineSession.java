package io.icelift;

import io.icelift.config.TableName;
import io.icelift.error.IceliftException;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** One sub-task's access to the engine. Failures surface as {@link IceliftException}. */
public interface IEngineSession {
  /** Where to find this work in the engine: the Spark application id, or Trino's query ids. */
  String identifier();

  /** Runs one statement as written, after filling in its variables. No load guarantee applies. */
  void execute(String sql);

  /**
   * Loads the config's target from its source through the transform: data, schema change and
   * watermark appear in one commit, or not at all.
   */
  LoadResult load(EtlSubTaskConfig config, Transform transform);

  /**
   * Runs a CREATE of a table or namespace unless that exists. How an existing table differs from
   * the statement goes into the sub-task's report.
   */
  void create(String sql);

  /**
   * Creates or changes tables to be as YAML declares them. If a change is refused, none is made.
   */
  void declare(String yaml);

  /** The tables that a name stands for, by name. A {@code *} in its last part matches any text. */
  List<TableName> tables(TableName pattern);

  /** A lake table's columns; empty if there is no such table. */
  Optional<Schema> columns(TableName table);

  /** Runs one operation under its guards. It is safe beside loads and other writers. */
  MaintenanceResult maintain(TableName table, Maintenance operation);

  /** What {@link #maintain} would do now. Changes nothing. */
  MaintenanceResult preview(TableName table, Maintenance operation);

  /** The SQL with its variables filled in. */
  String fill(String sql);

  /** The time that an expression in the engine's dialect gives. */
  Instant evaluateTime(String expression);

  /** Adds a remark to the sub-task's report and history. */
  void note(String remark);
}
