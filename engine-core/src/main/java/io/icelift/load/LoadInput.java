package io.icelift.load;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.column.AddedColumn;
import io.icelift.column.ColumnRules;
import io.icelift.column.Mask;
import io.icelift.config.SourceRef;
import io.icelift.config.TaskOptions;
import io.icelift.engine.EngineTask;
import io.icelift.engine.QueryShape;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import io.icelift.error.Problem;
import io.icelift.sql.Variables;
import io.icelift.watermark.Mark;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * A sub-task's source and SQL, looked up: the columns that they give and the key among them.
 *
 * @param query null for a copy, with or without a condition
 * @param read what the column options leave of the source or query
 * @param columns those under the rules, before {@code column_types}
 */
record LoadInput(
    EtlSubTaskConfig config,
    TransformSql sql,
    @Nullable SourceTable source,
    @Nullable IncrColumn incr,
    @Nullable QueryShape query,
    Schema read,
    ColumnRules rules,
    Schema columns) {

  static LoadInput describe(
      EngineTask engine, EtlSubTaskConfig config, Transform transform, RunContext run) {
    TransformSql sql = TransformSql.of(config, transform);
    SourceRef ref = config.source();

    TaskOptions reading = sql.isQuery() ? config.options().forTablesOfQuery() : config.options();
    boolean incremental = LoadRules.isIncremental(config);
    boolean readsSource = !sql.isQuery() || sql.variables().contains(Variables.SOURCE);
    SourceTable source =
        ref != null && (readsSource || incremental) ? ShardLookup.open(engine, ref, reading) : null;
    IncrColumn incr =
        source != null && incremental
            ? IncrColumn.of(source.description(), requireNonNull(config.incrField()))
            : null;

    QueryShape query = null;
    if (sql.isQuery()) {
      Mark any = incr == null ? null : incr.earliest();
      query =
          engine.describe(
              sql.filled(run.variables(sql.syntax(), source != null, any, any)),
              readsSource ? source : null,
              reading.withoutSplitBy());
    }
    SourceDescription given =
        query == null
            ? requireNonNull(source).description()
            : new SourceDescription("the query", query.schema(), List.of(), null, Map.of());
    TaskOptions options = config.options();
    Schema read =
        Columns.select(
            given.schema(),
            given.unreadable(),
            options,
            source instanceof ShardedSource shards ? shards.column() : null,
            given.name());
    Dates.requireColumnFree(config, read);
    ColumnRules rules =
        new ColumnRules(
            Masks.of(
                options, Columns.known(given.schema(), given.unreadable()), read, given.name()),
            Masks.key(options.columnOptions()),
            AddedColumns.of(options.columnOptions().added(), read, run));
    Columns.folded(
        options.columnTypes().keySet(),
        Stream.concat(
                Columns.names(given.schema()).stream(),
                options.columnOptions().added().keySet().stream())
            .toList(),
        "options.column_types",
        given.name());
    LoadInput input =
        new LoadInput(config, sql, source, incr, query, read, rules, rules.applyTo(read));
    Masks.checkCover(input);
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
      return defaultKey();
    }
    List<String> key =
        config.keyFields().stream()
            .map(name -> Columns.require(columns, name, "key_fields", owner()).name())
            .distinct()
            .toList();
    for (String column : key) {
      if (!keepsValuesApart(column)) {
        throw Masks.problem(
            column,
            requireNonNull(rules.masks().get(column)),
            "would give different rows one key. Mask a key column with hash, or choose other key_fields.");
      }
      if (addedKind(column) == AddedColumn.Kind.OF_THE_RUN) {
        throw new Problem(
                "key_fields",
                column,
                "has another value in every run, so no row would be found again. Leave it out of the key.")
            .failure();
      }
    }
    return key;
  }

  /** The shard is part of it only where {@code shard_column} asks for that. */
  List<String> defaultKey() {
    Optional<String> unasked =
        loadedShard().filter(unused -> config.options().columnOptions().shardColumn() == null);
    return sourceKey().stream().filter(column -> !unasked.equals(Optional.of(column))).toList();
  }

  /** The loaded column that names each row's shard. */
  Optional<String> loadedShard() {
    return source instanceof ShardedSource shards
        ? carrierOf(shards.column()).filter(this::keepsValuesApart)
        : Optional.empty();
  }

  /** With a window for each shard, only its shard tells which window a loaded row was in. */
  void requireShardColumn(Schema loaded) {
    if (source instanceof ShardedSource shards
        && readsSource()
        && loadedShard().flatMap(column -> Columns.find(loaded, column)).isEmpty()) {
      throw new Problem(
              "options.shard_column",
              shards.column(),
              "an incremental load of shards needs this column in its target. Select it unchanged, and declare it if the table has a YAML file.")
          .failure();
    }
  }

  void refuseMaskedPrimaryKey() {
    for (String name : primaryKey()) {
      String column = carrierOf(name).orElse(name);
      if (!keepsValuesApart(column)) {
        throw Masks.problem(
            column,
            requireNonNull(rules.masks().get(column)),
            "would give different rows one key, as this is the primary key. Mask it with hash, or name other key_fields.");
      }
    }
  }

  boolean keepsValuesApart(String column) {
    Mask mask = rules.masks().get(column);
    return mask == null || mask.keepsValuesApart();
  }

  /** The loaded columns that carry the source's primary key; empty unless all of it arrives. */
  List<String> sourceKey() {
    List<String> key =
        primaryKey().stream()
            .flatMap(name -> carrierOf(name).stream())
            .filter(this::keepsValuesApart)
            .toList();
    return key.size() == primaryKey().size() ? key : List.of();
  }

  List<String> primaryKey() {
    return source == null ? List.of() : source.description().primaryKey();
  }

  /** The loaded column that carries incr_field. */
  Optional<String> loadedIncr() {
    return incr == null ? Optional.empty() : carrierOf(incr.name());
  }

  /** A column that is not added counts as a constant one. */
  AddedColumn.Kind addedKind(String column) {
    return rules.added(column).map(AddedColumn::kind).orElse(AddedColumn.Kind.CONSTANT);
  }

  Stream<QueryShape.Influence> influencesOn(String column) {
    return query == null
        ? Stream.empty()
        : query.influences().getOrDefault(column, Set.of()).stream();
  }

  /** Whether a loaded column follows from one source column alone, or is a constant. */
  boolean passesThrough(String column) {
    return rules
        .added(column)
        .map(added -> added.kind() == AddedColumn.Kind.CONSTANT)
        .orElse(query == null || query.passedThrough().containsKey(column));
  }

  /** The loaded column that is this source column; failing that, the one of its name. */
  private Optional<String> carrierOf(String sourceColumn) {
    Map<String, String> origins = query == null ? Map.of() : query.passedThrough();
    return Columns.names(read).stream()
        .filter(name -> sourceColumn.equals(origins.get(name)))
        .findFirst()
        .or(
            () ->
                Columns.find(read, sourceColumn)
                    .map(NestedField::name)
                    .filter(name -> !origins.containsKey(name)));
  }

  private String owner() {
    return query != null || source == null ? "the query" : source.description().name();
  }
}
