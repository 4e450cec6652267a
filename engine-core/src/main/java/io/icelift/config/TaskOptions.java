package io.icelift.config;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * The {@code options} of a sub-task, over those of its main task.
 *
 * @param columns empty for all
 * @param others keys that are not built in, for the processor that declares them
 */
public record TaskOptions(
    Lookback lookback,
    OnChange onChange,
    boolean syncDeletes,
    @Nullable String replaceWhere,
    boolean allowEmpty,
    boolean adoptsTarget,
    List<String> columns,
    List<String> excludeColumns,
    Map<String, Type> columnTypes,
    ColumnOptions columnOptions,
    InvalidValues invalidValues,
    SchemaDrift schemaDrift,
    boolean upkeep,
    @Nullable String splitBy,
    int retries,
    @Nullable Duration timeout,
    Map<String, String> tableProperties,
    List<Check> checks,
    Map<String, Object> others) {
  /** The built-in keys. */
  public static final Set<String> KEYS =
      Set.of(
          "lookback",
          "on_change",
          "sync_deletes",
          "replace_where",
          "allow_empty",
          "adopt_target",
          "columns",
          "exclude_columns",
          "column_types",
          "mask",
          "mask_key",
          "add_columns",
          "shard_column",
          "invalid_values",
          "schema_drift",
          "upkeep",
          "split_by",
          "retries",
          "timeout",
          "table_properties",
          "checks");

  public TaskOptions {
    columns = List.copyOf(columns);
    excludeColumns = List.copyOf(excludeColumns);
    columnTypes = Map.copyOf(columnTypes);
    tableProperties = Map.copyOf(tableProperties);
    checks = List.copyOf(checks);
    others = Map.copyOf(others);
  }

  /** What applies when no option is set. */
  public static TaskOptions defaults() {
    return TaskOptionsParser.parse(OptionValues.parse(null, new Cells()));
  }

  /** A query computes with its tables' own types; {@code column_types} applies to its result. */
  public TaskOptions forTablesOfQuery() {
    return with(replaceWhere, Map.of(), columnOptions.feedingQuery(), splitBy);
  }

  public TaskOptions withoutSplitBy() {
    return with(replaceWhere, columnTypes, columnOptions, null);
  }

  public TaskOptions scoped(String scope, ColumnOptions otherColumnOptions) {
    return with(scope, columnTypes, otherColumnOptions, splitBy);
  }

  private TaskOptions with(
      @Nullable String scope,
      Map<String, Type> types,
      ColumnOptions rules,
      @Nullable String splitColumn) {
    return new TaskOptions(
        lookback,
        onChange,
        syncDeletes,
        scope,
        allowEmpty,
        adoptsTarget,
        columns,
        excludeColumns,
        types,
        rules,
        invalidValues,
        schemaDrift,
        upkeep,
        splitColumn,
        retries,
        timeout,
        tableProperties,
        checks,
        others);
  }

  /** What an incremental load does after its definition changed. */
  public enum OnChange {
    REREAD,
    KEEP
  }

  /** What becomes of a value that its Iceberg type cannot hold, such as a zero date. */
  public enum InvalidValues {
    FAIL,
    SET_NULL
  }

  /** What a load does when the source's columns no longer fit the target's. */
  public enum SchemaDrift {
    EVOLVE,
    FAIL,
    IGNORE
  }
}
