package io.icelift.run;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SubTaskParser;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.load.RunContext;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.Lease;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.SchemaStore;
import io.icelift.store.Status;
import io.icelift.store.TaskRows;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Runs main tasks. What stops a task as a whole is thrown as an {@link IceliftException} before any
 * sub-task starts; what befalls a sub-task is part of the result.
 */
public final class EtlV2MainRunner {
  private final ConfigStore store;
  private final Engine engine;
  private final ProcessorRegistry registry;
  private final ZoneId zone;
  private final Events events;
  private volatile List<Receiver> receivers = List.of();

  /** Neither the store nor the engine is closed by the runner. */
  public EtlV2MainRunner(
      ConfigStore store,
      Engine engine,
      ProcessorRegistry registry,
      ZoneId zone,
      RunListener listener) {
    this.store = store;
    this.engine = engine;
    this.registry = registry;
    this.zone = zone;
    this.events = new Events(listener);
  }

  /** Has later runs tell these of their lineage, which is recorded in any case. */
  public EtlV2MainRunner reportingTo(List<Receiver> lineageReceivers) {
    receivers = List.copyOf(lineageReceivers);
    return this;
  }

  /** Works with this runner's store, engine and processors. */
  public Reconciler reconciler() {
    return new Reconciler(store, engine, registry, zone);
  }

  public RunResult run(String mainCode) {
    return run(RunRequest.of(mainCode), new Cancellation());
  }

  /** Cancelling stops all work; this then returns once the outcome is recorded. */
  public RunResult run(RunRequest request, Cancellation cancellation) {
    TaskRows rows = store.read(request.mainCode());
    String mainCode = Cells.trim(rows.main().mainCode());
    if (runnable(rows.main()).isEmpty()) {
      return switchedOff(mainCode);
    }
    // Losing the lease cancels this run, not whatever else the caller's cancellation governs.
    Cancellation own = new Cancellation();
    AtomicBoolean waited = new AtomicBoolean();
    try (Cancellation.Registration unused =
            cancellation.onCancel(() -> own.cancel(cancellation.reason().orElseThrow()));
        Lease lease =
            store
                .leases()
                .acquire(
                    mainCode,
                    RunIds.next(),
                    request.waits(),
                    own,
                    message -> {
                      waited.set(true);
                      events.notice(message);
                    })) {
      return runHolding(lease, waited.get() ? store.read(mainCode) : rows, request, own);
    }
  }

  /**
   * One sub-task's config, whether it and its main task are switched on or off.
   *
   * @throws IceliftException of {@link Fault#USAGE} if there is no such row, or its cells are bad
   */
  public ConfiguredSubTask subTask(String mainCode, String subCode) {
    TaskRows rows = store.read(mainCode);
    ParsedTask task =
        new ParsedTask(rows, runnable(rows.main().switchedOn()).orElseThrow(), engine);
    SubTaskParser.Parsed parsed =
        Stream.concat(task.enabled().stream(), task.switchedOff())
            .filter(sub -> Codes.fold(sub.config().subCode()).equals(Codes.fold(subCode)))
            .findFirst()
            .orElseThrow(
                () ->
                    new IceliftException(
                        Fault.USAGE, "'" + subCode + "': " + task.noSuchSubTask(subCode)));
    if (!parsed.problems().isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          parsed.config().key()
              + " has a bad row in t_etl_v2_sub:\n"
              + Problem.failure(parsed.problems()).getMessage());
    }
    return new ConfiguredSubTask(parsed.config(), task.datasources());
  }

  /**
   * Does something while no run of the task can. It is not recorded as a run.
   *
   * @param cancellation is cancelled if the lease is lost
   * @throws IceliftException of {@link Fault#BUSY} if a live run holds the task and {@code waits}
   *     is false
   */
  public <T> T underLease(
      String mainCode, boolean waits, Cancellation cancellation, Function<RunContext, T> action) {
    long version = store.versionOf(store.read(mainCode));
    try (Lease lease =
        store.leases().acquire(mainCode, RunIds.next(), waits, cancellation, events::notice)) {
      return action.apply(RunRequest.of(mainCode).context(lease.runId(), version, zone));
    }
  }

  /**
   * What a run would find wrong with these rows, which need not be stored. Nothing runs.
   *
   * @throws IceliftException of {@link Fault#USAGE} for a bad main row or a cycle
   */
  public List<RunListener.SubTaskProblem> check(TaskRows rows) {
    ParsedTask task = new ParsedTask(rows, runnable(rows.main()).orElseThrow(), engine);
    List<SubTaskParser.Parsed> enabled = task.enabled();
    RunContext context = RunRequest.of(task.main().code()).context(RunIds.next(), 0, zone);
    List<SubTask> subTasks =
        Preparation.of(task, enabled, enabled, context, engine, registry).subTasks();
    Ordering.of(subTasks);
    return subTasks.stream()
        .flatMap(
            sub ->
                sub.problems().stream().map(it -> new RunListener.SubTaskProblem(sub.code(), it)))
        .toList();
  }

  private RunResult runHolding(
      Lease lease, TaskRows rows, RunRequest request, Cancellation cancellation) {
    String mainCode = Cells.trim(rows.main().mainCode());
    Optional<MainTask> main = runnable(rows.main());
    if (main.isEmpty()) {
      return switchedOff(mainCode);
    }
    Optional<RunRow> last = store.history().settleLastRun(lease);
    if (request.resume() && last.filter(run -> run.status() != Status.SUCCEEDED).isEmpty()) {
      return RunResult.nothingToDo(
          mainCode,
          "Nothing to resume: "
              + last.map(run -> "the last run, " + run.runId() + ", succeeded.")
                  .orElse(mainCode + " has never run."));
    }
    Assignment assignment =
        request.resume()
            ? Assignment.resuming(last.orElseThrow(), store.history(), request)
            : Assignment.fresh(request);
    ParsedTask task = new ParsedTask(rows, main.get(), engine);
    List<SubTaskParser.Parsed> enabled = task.enabled();
    requireEnabled(request.subCodes(), task, enabled);
    List<SubTaskParser.Parsed> selected = assignment.select(enabled);
    if (assignment.request().dryRun()) {
      selected = withDryRun(selected);
    }
    if (selected.isEmpty()) {
      return RunResult.nothingToDo(
          mainCode,
          request.resume()
              ? "Nothing to resume: no sub-task that is switched on is unfinished."
              : "Main task "
                  + mainCode
                  + " has no sub-task that is switched on. Add a row to t_etl_v2_sub, or set one's task_status to 1.");
    }

    RunContext context = assignment.request().context(lease.runId(), store.versionOf(rows), zone);
    Preparation prepared = Preparation.of(task, enabled, selected, context, engine, registry);
    Scheduler scheduler =
        new Scheduler(Ordering.of(prepared.subTasks()), main.get().concurrency(), cancellation);

    RunScope scope =
        new RunScope(
            engine,
            task.datasources(),
            prepared.preflight(),
            registry.plugins(),
            lease,
            cancellation,
            events,
            new SchemaStore(store));
    RunRow row =
        assignment.toRow(
            mainCode,
            last.map(RunRow::runNumber).orElse(0L) + 1,
            RunKind.RUN,
            assignment.request().startedBy(),
            context);
    lease.check();
    try (RunLineage lineage = new RunLineage(store, receivers, row, last, enabled, scope);
        RunRecorder recorder =
            new RunRecorder(store.history(), row, scheduler.steps(), scope, lineage)) {
      return recorder.finish(scheduler.run(recorder::execute, recorder::subTaskFinished));
    }
  }

  private List<SubTaskParser.Parsed> withDryRun(List<SubTaskParser.Parsed> rows) {
    List<SubTaskParser.Parsed> able =
        rows.stream().filter(row -> registry.supportsDryRun(row.config())).toList();
    if (able.isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          "--dry-run shows what Aging sub-tasks would remove, and this run has none. Leave it out.");
    }
    if (able.size() < rows.size()) {
      events.notice(
          "This dry run leaves out the sub-tasks that have none: "
              + (rows.size() - able.size())
              + " of "
              + rows.size()
              + ".");
    }
    return able;
  }

  /** Empty if the task is switched off. */
  private Optional<MainTask> runnable(MainRow row) {
    Optional<MainTask> main = MainTask.parse(row);
    if (main.isPresent() && main.get().engineType() != engine.type()) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task "
              + main.get().code()
              + " has engine_type "
              + main.get().engineType()
              + ", but this run was started for "
              + engine.type()
              + ". Run it again.");
    }
    return main;
  }

  private static void requireEnabled(
      List<String> subCodes, ParsedTask task, List<SubTaskParser.Parsed> enabled) {
    Set<String> codes =
        enabled.stream().map(row -> Codes.fold(row.config().subCode())).collect(toSet());
    for (String code : subCodes) {
      if (!codes.contains(Codes.fold(code))) {
        throw new IceliftException(
            Fault.USAGE,
            "--sub '"
                + code
                + "': "
                + (task.has(code)
                    ? "this sub-task is switched off. Set its task_status to 1."
                    : task.noSuchSubTask(code)));
      }
    }
  }

  private static RunResult switchedOff(String mainCode) {
    return RunResult.nothingToDo(
        mainCode,
        "Main task "
            + mainCode
            + " is switched off, so nothing ran. Set its task_status to 1 to run it.");
  }
}
