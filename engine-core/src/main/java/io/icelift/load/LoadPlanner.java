package io.icelift.load;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.check.CheckSuite;
import io.icelift.column.ColumnRules;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.LoadState;
import io.icelift.engine.Matching;
import io.icelift.engine.QueryShape;
import io.icelift.engine.Rows;
import io.icelift.engine.SchemaChange;
import io.icelift.engine.SourceTable;
import io.icelift.engine.TableShape;
import io.icelift.engine.TargetTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Turns a sub-task's row, its source and its target's state into a {@link LoadPlan}. */
final class LoadPlanner {
  private final RunContext run;
  private final EtlSubTaskConfig config;
  private final List<EtlSubTaskConfig> otherWriters;
  private final LoadInput input;
  private final TargetTable target;
  private final WriteMode mode;
  private final List<String> key;
  private final List<String> notes = new ArrayList<>();

  private LoadPlanner(
      RunContext run, LoadInput input, TargetTable target, List<EtlSubTaskConfig> otherWriters) {
    this.run = run;
    this.config = input.config();
    this.otherWriters = otherWriters;
    this.input = input;
    this.target = target;
    this.key = input.key();
    this.mode = mode(input, key);
  }

  /** Reads from the source and the catalog, and writes nothing. */
  static PlannedLoad plan(
      EngineTask engine, EtlSubTaskConfig row, Transform transform, Preflight preflight) {
    RunContext run = preflight.run();
    List<EtlSubTaskConfig> otherWriters = preflight.otherWriters(row);
    List<Problem> problems = new ArrayList<>(LoadRules.problems(row, transform));
    problems.addAll(LoadRules.sharingProblems(row, otherWriters, run.fullRefresh()));
    if (!problems.isEmpty()) {
      throw Problem.failure(problems);
    }
    EtlSubTaskConfig config = row;
    if (row.writeMode() == WriteMode.SNAPSHOT) {
      Dates.requireRecent(run);
      config = Dates.asScopedReplace(row);
    }
    // The target comes first: a load that lands in between then fences this one off, instead of
    // being overwritten with an older reading of the source.
    TargetTable target = engine.target(requireNonNull(config.target()));
    LoadInput input = LoadInput.describe(engine, config, transform, run);
    return new LoadPlanner(run, input, target, otherWriters).plan(row);
  }

  private static WriteMode mode(LoadInput input, List<String> key) {
    WriteMode chosen = input.config().writeMode();
    if (chosen == null) {
      boolean keyless = key.isEmpty() && input.primaryKey().isEmpty();
      chosen =
          input.incr() == null ? WriteMode.REPLACE : keyless ? WriteMode.APPEND : WriteMode.UPSERT;
      if (chosen == WriteMode.APPEND && requireNonNull(input.source()).mayHideKey()) {
        throw new Problem(
                "key_fields",
                null,
                "Trino writes the source and declares no key, so an append might keep old versions of its rows. Name the key, or set write_mode to append.")
            .failure();
      }
    }
    if (input.incr() != null) {
      input.requireShardColumn(input.columns());
    }
    if (chosen == WriteMode.UPSERT && key.isEmpty()) {
      input.refuseMaskedPrimaryKey();
      String cause =
          input.primaryKey().isEmpty()
              ? "the source has no primary key"
              : "not all of the primary key " + input.primaryKey() + " is loaded";
      throw new Problem(
              "key_fields",
              null,
              "an upsert needs a key, and "
                  + cause
                  + ". Name the key columns, or set write_mode to append.")
          .failure();
    }
    if (chosen == WriteMode.APPEND && input.config().options().syncDeletes()) {
      throw LoadRules.syncDeletesWithoutKey().failure();
    }
    return chosen;
  }

  /** Takes the row as it was before a snapshot was spelt out. */
  private PlannedLoad plan(EtlSubTaskConfig row) {
    checkQuery();
    boolean clears = mode.replaces() || run.fullRefresh();
    String scope = scope();
    LoadState last = target.state(config.key());
    notes.addAll(new EarlierRows(input, run, target, last, holdsUnknownRows()).check(mode));
    SchemaChange change = target.changeFor(shape(scope, last == null ? null : last.definition()));
    Schema loaded = within(change.result(), input.columns());
    if (input.incr() != null) {
      input.requireShardColumn(loaded);
    }
    if (target.schema() != null) {
      notes.addAll(change.steps());
    }

    LoadState stored = clears || !target.hasRows() ? null : last;
    LoadState.Definition old =
        (stored == null || stored.definition() == null)
            ? null
            : Definitions.stillIn(requireNonNull(target.schema()), stored.definition());
    // Iceberg numbers a new table's fields afresh.
    Schema numbered =
        target.schema() == null
            ? TypeUtil.assignIncreasingFreshIds(change.result())
            : change.result();
    Continuation continuation =
        Continuation.of(
            old,
            Definitions.of(
                input, run, mode, mode == WriteMode.UPSERT ? key : List.of(), loaded, numbered),
            mode,
            config.options().onChange());
    if (scope == null && target.hasRows() && !run.force()) {
      ForeignRows foreign = new ForeignRows(target, config.key(), continuation.definition());
      if (clears) {
        foreign.refuseReplace();
      } else if (config.options().syncDeletes()) {
        foreign.refuseSyncDeletes(last);
      }
    }
    Increment increment = increment(stored, continuation, clears);
    LoadState.Definition definition = continuation.definition();
    MatchingPlanner matcher = new MatchingPlanner(input, loaded, otherWriters);
    Matching matching =
        switch (mode) {
          case REPLACE, SNAPSHOT -> matcher.forReplace(key);
          case UPSERT -> matcher.forUpsert(key, clears, old);
          case APPEND -> matcher.forAppend(definition.complete(), clears);
        };
    // A backfill reads too little to settle a changed definition.
    boolean keepsDefinition = stored != null && increment != null && run.isBackfill();
    LoadState state =
        new LoadState(
            run.runId(),
            run.configVersion(),
            increment == null ? null : increment.next(),
            keepsDefinition ? old : definition);
    Schema read = within(loaded, input.read());
    LoadPlan plan =
        new LoadPlan(
            config.key(),
            mode,
            rows(read, increment),
            rulesFor(loaded),
            target,
            change,
            matching,
            clears,
            scope,
            config.options().invalidValues(),
            state,
            notes.stream().distinct().toList());
    return new PlannedLoad(
        plan,
        row.options(),
        new CheckSuite(
            plan,
            row.options(),
            run.variables(),
            row.syntax(),
            run.zone(),
            () -> Dates.recentScopes(row, run)),
        () ->
            new CoveragePlanner(input, mode, loaded, matching, isShared())
                .of(rows(read, increment == null ? null : increment.whole())));
  }

  private boolean isShared() {
    return !otherWriters.isEmpty() || target.isLoadedByOthers(config.key());
  }

  /** The columns that another schema has too. */
  private static Schema within(Schema other, Schema columns) {
    return new Schema(
        columns.columns().stream()
            .filter(column -> Columns.find(other, column.name()).isPresent())
            .toList());
  }

  private ColumnRules rulesFor(Schema loaded) {
    ColumnRules all = input.rules();
    return new ColumnRules(
        all.masks(),
        all.key(),
        all.added().stream()
            .filter(column -> Columns.find(loaded, column.name()).isPresent())
            .toList());
  }

  private void checkQuery() {
    QueryShape query = input.query();
    if (query == null || input.incr() == null) {
      return;
    }
    if (query.combinesSourceRows() != null) {
      throw new Problem(
              "custom_sql",
              input.sql().text(),
              "has "
                  + query.combinesSourceRows()
                  + " over ${source}, which holds only this run's window, so the result would be partial."
                  + " Set write_mode to replace, or load the rows first and combine them in a second sub-task.")
          .failure();
    }
    if (query.readsOtherTables() && input.readsSource()) {
      notes.add(
          "The query reads other tables beside ${source}. A change in those alone is not loaded.");
    }
  }

  private @Nullable String scope() {
    String scope = config.options().replaceWhere();
    return scope == null
        ? null
        : Problem.reading(
            "options.replace_where", scope, () -> run.variables().fill(scope, config.syntax()));
  }

  private TableShape shape(@Nullable String scope, LoadState.@Nullable Definition last) {
    TaskOptions options = config.options();
    boolean keyed =
        (mode == WriteMode.UPSERT && !MatchingPlanner.keysPerScope(config, otherWriters))
            || (mode == WriteMode.REPLACE
                && scope == null
                && input.query() == null
                && key.equals(input.defaultKey()));
    SourceTable source = input.source();
    return new TableShape(
        Columns.retyped(input.columns(), options.columnTypes()),
        last == null ? Set.of() : last.columns().keySet(),
        keyed ? key : List.of(),
        source == null || input.query() != null ? null : source.description().comment(),
        config.partitionBy(),
        options.tableProperties(),
        options.schemaDrift(),
        run.fullRefresh() && scope == null);
  }

  private @Nullable Increment increment(
      @Nullable LoadState stored, Continuation continuation, boolean clears) {
    IncrColumn incr = input.incr();
    if (incr == null) {
      if (run.isBackfill()) {
        notes.add("--from and --to do not apply: this load is not incremental.");
      }
      return null;
    }
    SourceTable source = requireNonNull(input.source());
    Watermark watermark = stored == null ? null : stored.watermark();
    if (mode == WriteMode.APPEND && watermark == null && !clears && holdsUnknownRows()) {
      throw new IceliftException(
          Fault.CONFIG,
          target.name()
              + " already has rows, and this append has no watermark to go on from. Run with --full-refresh to replace them,"
              + " or adopt them with: icelift watermark set "
              + config.mainCode()
              + " "
              + config.subCode()
              + " VALUE");
    }
    Optional<String> reread = continuation.rereadReason();
    if (run.isBackfill()) {
      return Increment.backfill(watermark, source, incr, run);
    }
    if (watermark != null && (reread.isPresent() || !fits(watermark, incr))) {
      reread.ifPresent(reason -> notes.add("Read the whole source: " + reason + "."));
      watermark = null;
    }
    Increment increment = Increment.after(watermark, source, incr, config.options().lookback());
    notes.addAll(increment.notes());
    return increment;
  }

  private static boolean fits(Watermark watermark, IncrColumn incr) {
    Mark largest = watermark.largest();
    return watermark.column().equalsIgnoreCase(incr.name())
        && (largest == null || largest.kind() == incr.kind());
  }

  private boolean holdsUnknownRows() {
    return target.hasRows()
        && otherWriters.stream().allMatch(other -> target.state(other.key()) == null);
  }

  private Rows rows(Schema loaded, @Nullable Increment increment) {
    IncrColumn incr = input.incr();
    Window window = null;
    Mark from = null;
    Mark to = null;
    if (increment != null && incr != null) {
      window = increment.window();
      from = Objects.requireNonNullElse(window.from(), incr.earliest());
      to = Objects.requireNonNullElse(increment.last(), from);
    }
    String sql = input.filledSql(run, from, to);
    QueryShape query = input.query();
    return query == null
        ? new Rows.Copy(
            requireNonNull(input.source()),
            loaded,
            window,
            sql.isEmpty() ? null : sql,
            deletesLeftOut())
        : new Rows.Query(
            sql,
            input.readsSource() ? input.source() : null,
            query,
            loaded,
            window,
            deletesLeftOut());
  }

  private boolean deletesLeftOut() {
    QueryShape query = input.query();
    boolean filters = query == null ? !input.sql().text().isEmpty() : query.leavesRowsOut();
    if (mode != WriteMode.UPSERT
        || !filters
        || !input.readsSource()
        || !input.choosingVariables().isEmpty()
        || (query != null && query.combinesSourceRows() != null)) {
      return false;
    }
    if (!key.stream().allMatch(input::passesThrough)) {
      notes.add(
          "The key is not made of plain columns of ${source}, so a row that the query stops giving stays in the target.");
      return false;
    }
    if (!otherWriters.isEmpty() && config.options().replaceWhere() == null) {
      throw LoadRules.needsScope(config, otherWriters, "its condition").failure();
    }
    return true;
  }
}
