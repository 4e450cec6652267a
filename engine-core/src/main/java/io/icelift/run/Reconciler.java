package io.icelift.run;

import io.icelift.config.Cells;
import io.icelift.config.MainTask;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.preview.Subject;
import io.icelift.reconcile.Finding;
import io.icelift.reconcile.ReconcileRequest;
import io.icelift.reconcile.Reconciliation;
import io.icelift.store.ConfigStore;
import io.icelift.store.Lease;
import io.icelift.store.ReconcileRow;
import io.icelift.store.Reconciles;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.TargetUses;
import io.icelift.store.TaskRows;
import io.icelift.store.ThisProcess;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Compares a task's targets with their sources, in the order of a run. Only a repair takes the
 * lease and goes into the history. What stops a task as a whole is thrown, as by a run.
 */
public final class Reconciler {
  private final ProcessorRegistry registry;
  private final ZoneId zone;
  private final ConfigStore store;
  private final Engine engine;

  Reconciler(ConfigStore store, Engine engine, ProcessorRegistry registry, ZoneId zone) {
    this.registry = registry;
    this.zone = zone;
    this.store = store;
    this.engine = engine;
  }

  /**
   * Takes the task whether it is switched on or off.
   *
   * @param cancellation is cancelled if a repair loses its lease
   * @param progress is told a line for each event
   */
  public Reconciliation reconcile(
      ReconcileRequest request, Cancellation cancellation, Consumer<String> progress) {
    TaskRows rows = store.read(request.mainCode());
    String mainCode = Cells.trim(rows.main().mainCode());
    MainTask.EngineType type = MainTask.parse(rows.main().switchedOn()).orElseThrow().engineType();
    if (type != MainTask.EngineType.SPARK) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task "
              + mainCode
              + " has engine_type "
              + type
              + ", and reconcile compares only what Spark loads. Compare its tables in Trino, with EXCEPT.");
    }
    if (!request.repairs()) {
      PreparedTask task = prepare(rows, request, RunIds.next(), 0);
      List<Finding> findings = new ArrayList<>();
      for (Subject subject : task.subjects()) {
        cancellation.check();
        findings.add(
            new SubTaskComparer(engine, task, subject, request, cancellation, null, progress)
                .compare()
                .finding());
      }
      return kept(new Reconciliation(mainCode, null, task.run().bizDate(), findings), progress);
    }
    try (Lease lease =
        store.leases().acquire(mainCode, RunIds.next(), request.waits(), cancellation, progress)) {
      return kept(repair(mainCode, request, lease, cancellation, progress), progress);
    }
  }

  private Reconciliation repair(
      String mainCode,
      ReconcileRequest request,
      Lease lease,
      Cancellation cancellation,
      Consumer<String> progress) {
    TaskRows rows = store.read(mainCode);
    PreparedTask task = prepare(rows, request, lease.runId(), store.versionOf(rows));
    List<Subject> subjects = task.subjects();
    List<Correction.Part> parts =
        subjects.stream()
            .filter(Subject::loadsRows)
            .map(
                subject ->
                    new Correction.Part(
                        subject.config().subCode(),
                        Objects.toString(subject.config().target(), null)))
            .toList();
    List<Finding> findings = new ArrayList<>();
    try (Correction record =
        new Correction(
            store, lease, RunKind.REPAIR, ThisProcess.user(), mainCode, task.run(), parts)) {
      int part = 0;
      for (Subject subject : subjects) {
        cancellation.check();
        Instant start = Instant.now();
        SubTaskComparer.Result result =
            new SubTaskComparer(engine, task, subject, request, cancellation, lease, progress)
                .compare();
        findings.add(result.finding());
        String error = result.finding().error();
        if (subject.loadsRows() && error != null) {
          record.failed(part++, start, error);
        } else if (subject.loadsRows()) {
          record.succeeded(part++, start, result.done());
        }
      }
    }
    return new Reconciliation(mainCode, lease.runId(), task.run().bizDate(), findings);
  }

  private PreparedTask prepare(
      TaskRows rows, ReconcileRequest request, String runId, long configVersion) {
    RunRequest run = asLastRun(request);
    return PreparedTask.of(rows, run, run.context(runId, configVersion, zone), engine, registry);
  }

  /** The result stands even where the config database may only be read. */
  private Reconciliation kept(Reconciliation result, Consumer<String> progress) {
    Instant now = Instant.now();
    try {
      new Reconciles(store)
          .save(
              result.subTasks().stream()
                  .filter(finding -> finding.outcome() != Finding.Outcome.SKIPPED)
                  .map(finding -> ReconcileRow.of(result.mainCode(), finding, now))
                  .toList());
    } catch (IceliftException e) {
      progress.accept("The result could not be recorded. " + e.getMessage());
    }
    return result;
  }

  /**
   * The target is what that run's date and parameters made of it. The history keeps no secret one.
   */
  private RunRequest asLastRun(ReconcileRequest request) {
    Optional<RunRow> last = new TargetUses(store).lastRun(request.mainCode());
    Map<String, String> parameters = new HashMap<>(last.map(RunRow::parameters).orElse(Map.of()));
    parameters
        .entrySet()
        .removeIf(
            it ->
                it.getValue().contains(Secrets.MASK)
                    || request.parameters().keySet().stream()
                        .anyMatch(it.getKey()::equalsIgnoreCase));
    parameters.putAll(request.parameters());
    LocalDate date =
        Optional.ofNullable(request.bizDate()).or(() -> last.map(RunRow::bizDate)).orElse(null);
    return RunRequest.of(request.mainCode(), request.subCodes(), date, parameters);
  }
}
