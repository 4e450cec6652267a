package io.icelift.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.CustomSql;
import io.icelift.config.SourceRef;
import io.icelift.config.SubTaskParser;
import io.icelift.error.Excerpts;
import io.icelift.error.Secrets;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.LineageJournal;
import io.icelift.lineage.Report;
import io.icelift.lineage.Trace;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.store.Codes;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunDetail;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.RunSummary;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reports a run's progress to its lineage. */
final class RunLineage implements AutoCloseable {
  private static final int LONGEST_SQL = 64_000;
  private static final int MOST_UNREPORTED_RUNS = 20;

  private final LineageJournal journal;
  private final RunRow run;
  private final Map<Integer, Step> steps = new ConcurrentHashMap<>();
  private final Map<Integer, Trace> traces = new ConcurrentHashMap<>();

  /**
   * @param last the run before this one
   */
  RunLineage(
      ConfigStore store,
      List<Receiver> receivers,
      RunRow run,
      Optional<RunRow> last,
      List<SubTaskParser.Parsed> enabled,
      RunScope scope) {
    Optional<RunDetail> killed =
        last.filter(it -> !receivers.isEmpty())
            .flatMap(it -> lastReported(store, it))
            .filter(it -> it.status() == Status.KILLED)
            .flatMap(it -> store.history().find(it.runId()));
    this.run = run;
    this.journal =
        new LineageJournal(
            store,
            receivers,
            run,
            enabled.stream().map(row -> Codes.fold(row.config().subCode())).collect(toSet()),
            scope.datasources(),
            scope.events()::notice);
    killed.ifPresent(this::reportKilled);
  }

  void runStarted(List<Step> all) {
    all.forEach(step -> steps.put(step.number(), step));
    journal.record(Report.bare(run, null));
  }

  void subTaskStarted(Step step, Instant startedAt) {
    journal.record(Report.bare(run, step.running(startedAt).toRow(run.runId(), null)));
  }

  void traced(Step step, Trace trace) {
    traces.put(step.number(), trace);
  }

  void subTaskFinished(SubRunRow outcome) {
    Step step = requireNonNull(steps.get(outcome.step()));
    if (outcome.status() == Status.SKIPPED) {
      return;
    }
    if (outcome.startedAt() == null) {
      // Receivers expect a start before every end, even that of a bad row.
      subTaskStarted(step, Instant.now());
    }
    Trace trace = traces.getOrDefault(step.number(), Trace.NONE);
    traces.remove(step.number());
    Set<Dataset> inputs = new HashSet<>();
    Set<Dataset> outputs = new HashSet<>();
    trace.flows().forEach(flow -> inputs.addAll(flow.from().tables()));
    trace.flows().forEach(flow -> outputs.add(flow.target()));
    if (trace.flows().isEmpty()) {
      addNamed(step.task(), inputs, outputs);
    } else if (step.task().config().customSql() instanceof CustomSql.Statements) {
      Set<String> traced = outputs.stream().map(Dataset::folded).collect(toSet());
      datasets(step.task().writes()).stream()
          .filter(table -> !traced.contains(table.folded()))
          .forEach(outputs::add);
    }
    journal.record(
        new Report(run, outcome, inputs, outputs, trace.flows(), sql(trace, step.task().config())));
  }

  void finish(RunRow outcome) {
    journal.record(Report.bare(outcome, null));
    journal.finish();
  }

  @Override
  public void close() {
    journal.close();
  }

  private static Optional<RunRow> lastReported(ConfigStore store, RunRow last) {
    return isReported(last)
        ? Optional.of(last)
        : store.history().latestOf(last.mainCode(), MOST_UNREPORTED_RUNS).stream()
            .map(RunSummary::run)
            .filter(RunLineage::isReported)
            .findFirst();
  }

  /** Receivers hear of no undo, repair or dry run. */
  private static boolean isReported(RunRow run) {
    return run.kind() == RunKind.RUN && !run.dryRun();
  }

  private void reportKilled(RunDetail killed) {
    killed.subTasks().stream()
        .filter(subTask -> subTask.status() == Status.KILLED)
        .forEach(subTask -> journal.record(Report.bare(killed.run(), subTask)));
    journal.record(Report.bare(killed.run(), null));
  }

  /** For a sub-task that moves no rows, or failed before its tables were looked up. */
  private static void addNamed(SubTask task, Set<Dataset> inputs, Set<Dataset> outputs) {
    EtlSubTaskConfig config = task.config();
    if (config.source() instanceof SourceRef.Database table) {
      inputs.add(Dataset.of(table.datasource(), table.name()));
    }
    inputs.addAll(datasets(task.reads()));
    if (config.target() != null && !config.target().isPattern()) {
      outputs.add(Dataset.of(config.target()));
    } else if (task.problems().isEmpty()) {
      // Those of a bad row are guesses.
      outputs.addAll(datasets(task.writes()));
    }
  }

  private static List<Dataset> datasets(Collection<String> foldedNames) {
    return foldedNames.stream()
        .filter(name -> !name.contains("*"))
        .map(name -> new Dataset(List.of(name.split("\\."))))
        .toList();
  }

  private static @Nullable String sql(Trace trace, EtlSubTaskConfig config) {
    CustomSql written = config.customSql();
    String sql = String.join(";\n", trace.sql());
    if (sql.isEmpty() && written != null && !(written instanceof CustomSql.Declaration)) {
      sql = written.text();
    }
    if (sql.isEmpty()) {
      return null;
    }
    String masked = Secrets.redactSql(sql);
    return Excerpts.cut(masked, LONGEST_SQL);
  }
}
