package io.icelift.load;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.config.SourceRef;
import io.icelift.config.TaskOptions;
import io.icelift.engine.EngineTask;
import io.icelift.engine.QueryShape;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import io.icelift.sql.Variables;
import io.icelift.watermark.Mark;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A sub-task's source and SQL, looked up: the columns that they give and the key among them.
 *
 * @param query null for a copy, with or without a condition
 * @param columns what the column options leave, before {@code column_types}
 */
record LoadInput(
    EtlSubTaskConfig config,
    TransformSql sql,
    @Nullable SourceTable source,
    @Nullable IncrColumn incr,
    @Nullable QueryShape query,
    Schema columns) {

  static LoadInput describe(
      EngineTask engine, EtlSubTaskConfig config, Transform transform, RunContext run) {
    TransformSql sql = TransformSql.of(config, transform);
    SourceRef ref = config.source();
    // A query must compute with the source's own types; column_types applies to its result.
    TaskOptions reading = sql.isQuery() ? config.options().withoutColumnTypes() : config.options();
    boolean incremental = LoadRules.isIncremental(config);
    boolean readsSource = !sql.isQuery() || sql.variables().contains(Variables.SOURCE);
    SourceTable source =
        ref != null && (readsSource || incremental) ? engine.source(ref, reading) : null;
    IncrColumn incr =
        source != null && incremental
            ? IncrColumn.of(source.description(), requireNonNull(config.incrField()))
            : null;

    QueryShape query = null;
    Schema columns;
    if (sql.isQuery()) {
      Mark any = incr == null ? null : incr.earliest();
      query =
          engine.describe(
              sql.filled(run.variables(sql.syntax(), source != null, any, any)),
              readsSource ? source : null,
              reading.withoutSplitBy());
      columns = Columns.select(query.schema(), Map.of(), config.options(), "the query");
    } else {
      SourceDescription table = requireNonNull(source).description();
      columns = Columns.select(table.schema(), table.unreadable(), config.options(), table.name());
    }
    LoadInput input = new LoadInput(config, sql, source, incr, query, columns);
    Columns.folded(
        config.options().columnTypes().keySet(),
        Columns.names(
            query == null ? requireNonNull(source).description().schema() : query.schema()),
        "options.column_types",
        input.owner());
    return input;
  }

  /** The SQL with its variables filled in. The marks are null where there is no incr_field. */
  String filledSql(RunContext run, @Nullable Mark from, @Nullable Mark to) {
    return sql.filled(run.variables(sql.syntax(), query != null && source != null, from, to))
        .text();
  }

  /** The variables that decide which rows come. With any, a row left out may be another run's. */
  Set<String> choosingVariables() {
    return query == null ? sql.variables() : query.choosingVariables();
  }

  boolean readsSource() {
    return query == null || sql.variables().contains(Variables.SOURCE);
  }

  /** {@code key_fields}, or else the source's primary key if all of it is loaded. */
  List<String> key() {
    if (config.keyFields().isEmpty()) {
      return sourceKey();
    }
    return config.keyFields().stream()
        .map(name -> Columns.require(columns, name, "key_fields", owner()).name())
        .distinct()
        .toList();
  }

  /** The loaded columns that carry the source's primary key; empty unless all of it is loaded. */
  List<String> sourceKey() {
    List<String> key = primaryKey().stream().flatMap(name -> carrierOf(name).stream()).toList();
    return key.size() == primaryKey().size() ? key : List.of();
  }

  List<String> primaryKey() {
    return source == null ? List.of() : source.description().primaryKey();
  }

  /** The loaded column that carries incr_field. */
  Optional<String> loadedIncr() {
    return incr == null ? Optional.empty() : carrierOf(incr.name());
  }

  /** Whether a loaded column is a source column, unchanged. */
  boolean passesThrough(String column) {
    return query == null || query.passedThrough().containsKey(column);
  }

  /** The loaded column that is this source column; failing that, the one of its name. */
  private Optional<String> carrierOf(String sourceColumn) {
    Map<String, String> origins = query == null ? Map.of() : query.passedThrough();
    return Columns.names(columns).stream()
        .filter(name -> sourceColumn.equals(origins.get(name)))
        .findFirst()
        .or(
            () ->
                Columns.find(columns, sourceColumn)
                    .map(NestedField::name)
                    .filter(name -> !origins.containsKey(name)));
  }

  private String owner() {
    return query != null || source == null ? "the query" : source.description().name();
  }
}
