package io.icelift.load;

import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.LoadResult;
import io.icelift.Transform;
import io.icelift.config.Datasources;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.StagedLoad;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import io.icelift.lineage.Flow;
import io.icelift.lineage.Trace;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceLog;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** One sub-task's session: the only code that sequences plan, stage, check and publish. */
public final class Loader implements IEngineSession, AutoCloseable {
  /** How the activity starts while a load waits for its next attempt. */
  public static final String RETRYING = "retrying";

  private static final int CATALOG_RETRIES = 2;
  private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

  /** The run that a loader works for. */
  public interface Supervisor {
    /** Says in a few words what the sub-task is doing now. */
    void progress(String activity);

    /** Throws unless this run may still write. Called right before each commit or statement. */
    void beforeWrite();

    /** Adds to the history of schema applies. */
    void record(AppliedTable table);
  }

  private final Engine engine;
  private final TaskKey key;
  private final EngineTask task;
  private final Preflight preflight;
  private final Cancellation cancellation;
  private final Supervisor supervisor;
  private final List<LoadResult> results = new CopyOnWriteArrayList<>();
  private final List<MaintenanceResult> maintenance = new CopyOnWriteArrayList<>();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final Set<Flow> flows = new CopyOnWriteArraySet<>();
  private final List<String> written = new CopyOnWriteArrayList<>();
  // A retry finds the same again.
  private final Set<String> warnings = new CopyOnWriteArraySet<>();

  public Loader(
      Engine engine,
      TaskKey key,
      Datasources datasources,
      Preflight preflight,
      Cancellation cancellation,
      Supervisor supervisor) {
    this.engine = engine;
    this.key = key;
    this.task = engine.open(key, datasources, cancellation);
    this.preflight = preflight;
    this.cancellation = cancellation;
    this.supervisor = supervisor;
  }

  @Override
  public String identifier() {
    return engine.identifier(key).orElseGet(engine::identifier);
  }

  /** Never retried: a statement that failed may have taken effect. */
  @Override
  public void execute(String sql) {
    refuseInDryRun();
    written.add(sql);
    for (String statement : statementsOf(sql)) {
      cancellation.check();
      supervisor.beforeWrite();
      supervisor.progress("running a statement");
      task.execute(statement);
    }
  }

  @Override
  public LoadResult load(EtlSubTaskConfig config, Transform transform) {
    refuseInDryRun();
    LoadFlow.sql(config, transform).ifPresent(written::add);
    List<String> retries = new ArrayList<>();
    return retrying(config.options().retries(), retries, () -> attempt(config, transform, retries));
  }

  @Override
  public void create(String sql) {
    refuseInDryRun();
    written.add(sql);
    String creation = creationOf(sql);
    defining(
        () -> {
          supervisor.beforeWrite();
          task.create(creation, notes::add);
        });
  }

  @Override
  public void declare(String yaml) {
    refuseInDryRun();
    defining(
        () -> task.declare(yaml, WritePermit.checkedBy(supervisor::beforeWrite), this::applied));
  }

  @Override
  public List<TableName> tables(TableName pattern) {
    if (!pattern.isPattern()) {
      return List.of(pattern);
    }
    Pattern names =
        Pattern.compile(
            Stream.of(pattern.table().split("\\*+", -1)).map(Pattern::quote).collect(joining(".*")),
            Pattern.CASE_INSENSITIVE);
    return retrying(
            CATALOG_RETRIES,
            notes,
            () -> task.tables(inLake(pattern).catalog(), pattern.namespace()))
        .stream()
        .filter(table -> names.matcher(table.table()).matches())
        .sorted(Comparator.comparing(TableName::table))
        .toList();
  }

  @Override
  public Optional<Schema> columns(TableName table) {
    return retrying(
        CATALOG_RETRIES, notes, () -> Optional.ofNullable(task.target(inLake(table)).schema()));
  }

  @Override
  public MaintenanceResult maintain(TableName table, Maintenance operation) {
    return maintain(
        table,
        operation,
        preflight.run().dryRun()
            ? WritePermit.DRY_RUN
            : WritePermit.checkedBy(supervisor::beforeWrite));
  }

  private MaintenanceResult maintain(TableName table, Maintenance operation, WritePermit permit) {
    cancellation.check();
    supervisor.progress("maintaining " + table);
    MaintenanceResult result =
        retrying(CATALOG_RETRIES, notes, () -> task.maintain(inLake(table), operation, permit));
    maintenance.add(result);
    return result;
  }

  @Override
  public MaintenanceResult preview(TableName table, Maintenance operation) {
    return maintain(table, operation, WritePermit.DRY_RUN);
  }

  @Override
  public String fill(String sql) {
    return Problem.reading(
        "custom_sql", sql, () -> preflight.run().variables().fill(sql, engine.type().syntax()));
  }

  @Override
  public Instant evaluateTime(String expression) {
    return task.evaluateTime(expression);
  }

  @Override
  public void note(String remark) {
    notes.add(remark);
  }

  public SessionResults results() {
    List<Flow> all = Stream.concat(flows.stream(), task.statementFlows().stream()).toList();
    return new SessionResults(
        results,
        new MaintenanceLog(maintenance),
        notes,
        List.copyOf(warnings),
        new Trace(all, written));
  }

  @Override
  public void close() {
    task.close();
  }

  EngineTask task() {
    return task;
  }

  /** Writes nothing, and needs no lease. */
  PlannedLoad plan(EtlSubTaskConfig config, Transform transform) {
    return LoadPlanner.plan(task, config, transform, preflight);
  }

  List<String> statementsOf(String sql) {
    return Problem.reading(
        "custom_sql", sql, () -> SqlScripts.statements(fill(sql), engine.type().syntax()));
  }

  String creationOf(String sql) {
    if (Problem.reading("custom_sql", sql, () -> Statement.of(fill(sql), engine.type().syntax()))
        instanceof Statement.Create create) {
      return create.sql();
    }
    throw new Problem("custom_sql", sql, "creates no table or namespace. Use execute for it.")
        .failure();
  }

  private void applied(AppliedTable table) {
    notes.add(table.name() + ": " + String.join(". ", table.changes()) + ".");
    try {
      supervisor.record(table);
    } catch (IceliftException e) {
      notes.add("That is missing from the schema history. " + e.getMessage());
    }
  }

  private void defining(Runnable repeatable) {
    cancellation.check();
    supervisor.progress("defining tables");
    retrying(
        CATALOG_RETRIES,
        notes,
        () -> {
          repeatable.run();
          return true;
        });
  }

  private void refuseInDryRun() {
    if (preflight.run().dryRun()) {
      throw new IceliftException(
          Fault.CONFIG,
          "Only maintenance has a dry run, and this sub-task tried to write. Run it without --dry-run.");
    }
  }

  private TableName inLake(TableName table) {
    if (!engine.catalogs().contains(table.catalog())) {
      throw new IceliftException(
          Fault.CONFIG,
          table
              + " is in no catalog of the lake. "
              + Suggestions.forName(table.catalog(), engine.catalogs()));
    }
    return table;
  }

  /** Repeats work after passing faults, each of which adds a line to the remarks. */
  private <T> T retrying(int mostRetries, List<String> remarks, Supplier<T> work) {
    Duration backOff = FIRST_BACK_OFF;
    for (int attempt = 1; ; attempt++) {
      try {
        return work.get();
      } catch (IceliftException e) {
        // Breaking work off makes it fail in ways that only look like passing faults.
        cancellation.check();
        if (e.fault() != Fault.PASSING || attempt > mostRetries) {
          throw e;
        }
        remarks.add("Attempt " + attempt + " failed: " + e.getMessage());
        supervisor.progress(RETRYING + " in " + backOff.toSeconds() + " s: " + e.getMessage());
        cancellation.sleep(backOff);
        backOff = Collections.min(List.of(backOff.multipliedBy(2), LONGEST_BACK_OFF));
      }
    }
  }

  private LoadResult attempt(EtlSubTaskConfig config, Transform transform, List<String> retries) {
    cancellation.check();
    supervisor.progress("planning");
    Optional.ofNullable(config.target())
        .ifPresent(target -> task.takeOver(target, WritePermit.checkedBy(supervisor::beforeWrite)));
    PlannedLoad planned = plan(config, transform);
    LoadPlan plan = planned.plan();
    flows.add(LoadFlow.of(plan, config));

    supervisor.progress("reading");
    try (StagedLoad staged = task.stage(plan)) {
      return publish(planned, staged, retries);
    }
  }

  /**
   * Checks what is staged, publishes it, and keeps its target up.
   *
   * @param remarks to start the result's notes with
   */
  public LoadResult publish(PlannedLoad planned, StagedLoad staged, List<String> remarks) {
    LoadPlan plan = planned.plan();
    check(plan, staged, planned.options());
    List<String> checked = new ArrayList<>();
    if (!planned.options().checks().isEmpty()) {
      supervisor.progress("checking");
      checked.add(planned.checks().enforce(staged.prospect(), warnings::add));
    }
    cancellation.check();
    supervisor.progress("publishing");
    supervisor.beforeWrite();
    Long snapshotId = staged.publish();
    StagedLoad.Counts counts = staged.counts();
    LoadResult result =
        new LoadResult(
            plan.mode(),
            plan.rows().window(),
            counts.read(),
            counts.written(),
            counts.deleted(),
            counts.invalidValues(),
            snapshotId,
            plan.state().watermark(),
            Stream.of(remarks, plan.notes(), staged.notes(), checked)
                .flatMap(List::stream)
                .toList());
    results.add(result);
    if (snapshotId != null && planned.options().upkeep()) {
      keepUp(staged);
    }
    return result;
  }

  /** The load stands, whatever becomes of this. */
  private void keepUp(StagedLoad published) {
    try {
      published.keepUp(WritePermit.checkedBy(supervisor::beforeWrite), maintenance::add);
    } catch (IceliftException e) {
      notes.add("The target's upkeep is left to the next load. " + e.getMessage());
    }
  }

  private static void check(LoadPlan plan, StagedLoad staged, TaskOptions options) {
    StagedLoad.Counts counts = staged.counts();
    Long present = counts.present();
    if (present != null && present == 0 && counts.deleted() > 0 && !options.allowEmpty()) {
      throw new IceliftException(
          Fault.DATA,
          "The source gave no rows, so this load would delete all "
              + counts.deleted()
              + " rows of "
              + plan.target().name()
              + (plan.scope() == null ? "" : " where " + plan.scope())
              + ". Check the source and the condition; if it is meant, set the option allow_empty: true."
              + staged.notes().stream().map(note -> " " + note).collect(joining()));
    }
  }
}
