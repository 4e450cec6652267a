package io.icelift.run;

import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Excerpts;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.store.RunHistory;
import io.icelift.store.RunJournal;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes a run's progress on to its history, its lineage and its listener. */
final class RunRecorder implements AutoCloseable {
  private static final Duration ENGINE_ID_WAIT = Duration.ofSeconds(30);
  private static final int MOST_FAILURES_NAMED = 10;
  private static final Logger LOG = LoggerFactory.getLogger(RunRecorder.class);

  private final RunRow run;
  private final RunScope scope;
  private final RunJournal journal;
  private final CountWatch counts;
  private final RunLineage lineage;
  private final AtomicBoolean anyStarted = new AtomicBoolean();
  private final CountDownLatch engineAnswered = new CountDownLatch(1);
  private volatile @Nullable String engineId;
  private volatile boolean failedOnSettings;
  private volatile boolean changedSomething;
  private boolean finished;

  RunRecorder(
      RunHistory history, RunRow run, List<Step> steps, RunScope scope, RunLineage lineage) {
    this.lineage = lineage;
    this.run = run;
    this.scope = scope;
    this.journal =
        history.start(
            run,
            steps.stream()
                .map(step -> step.notStarted(Status.PENDING, null).toRow(run.runId(), null))
                .toList());
    lineage.runStarted(steps);
    this.counts = new CountWatch(history, run, scope.events());
    RunListener.Start start =
        new RunListener.Start(
            run.runId(),
            run.mainCode(),
            run.configVersion(),
            run.bizDate(),
            steps.stream().map(step -> step.task().code()).toList(),
            run.resumes());
    scope.events().send(it -> it.runStarted(start));
    List<RunListener.SubTaskProblem> problems =
        steps.stream()
            .map(Step::task)
            .flatMap(
                task ->
                    task.problems().stream()
                        .map(problem -> new RunListener.SubTaskProblem(task.code(), problem)))
            .toList();
    if (!problems.isEmpty()) {
      scope.events().send(it -> it.problemsFound(problems));
    }
  }

  /** Runs a sub-task, on the record. */
  SubTaskResult execute(Step step) {
    if (!anyStarted.getAndSet(true)) {
      Threads.start("icelift-engine-id", this::identifyEngine);
    }
    Instant startedAt = Instant.now();
    record(step.running(startedAt));
    lineage.subTaskStarted(step, startedAt);
    scope.events().send(it -> it.subTaskStarted(step.task().code()));
    SubTaskRun subTask = new SubTaskRun(scope, step);
    SubTaskResult result = counts.judged(subTask.execute(startedAt));
    lineage.traced(step, subTask.trace());
    if (subTask.failedOnSettings()) {
      failedOnSettings = true;
    }
    if (result.loads().stream().anyMatch(load -> load.snapshotId() != null)) {
      changedSomething = true;
    }
    if (result.status() == Status.SUCCEEDED && !subTask.onlyLoaded()) {
      changedSomething = true;
      // Were this success lost to a kill, --resume would run the statements again.
      record(result);
      journal.tryFlush();
    }
    return result;
  }

  void subTaskFinished(SubTaskResult result) {
    lineage.subTaskFinished(record(result));
    scope.events().send(it -> it.subTaskFinished(result));
  }

  RunResult finish(List<SubTaskResult> results) {
    if (anyStarted.get()) {
      try (Cancellation.Registration unused =
          scope.cancellation().onCancel(engineAnswered::countDown)) {
        Threads.await(engineAnswered, ENGINE_ID_WAIT);
      }
    }
    Status status = Status.SUCCEEDED;
    String message = null;
    if (results.stream().anyMatch(result -> result.status() != Status.SUCCEEDED)) {
      Optional<String> cancelled = scope.cancellation().reason();
      status = cancelled.isPresent() ? Status.CANCELLED : Status.FAILED;
      message = Secrets.redact(cancelled.orElseGet(() -> failures(results)));
    }
    Instant now = Instant.now();
    RunRow outcome = run.with(status, now, engineId, message);
    synchronized (this) {
      finished = true;
      journal.record(outcome);
    }
    try {
      journal.flush();
    } catch (IceliftException e) {
      scope
          .events()
          .notice(
              "The end of this run could not be recorded, so the history will show it as KILLED. What it loaded stands. "
                  + e.getMessage());
    }
    lineage.finish(outcome);
    return new RunResult(
        run.mainCode(),
        run.runId(),
        run.configVersion(),
        status,
        run.bizDate(),
        engineId,
        Duration.between(run.startedAt(), now),
        results,
        message,
        status == Status.FAILED && failedOnSettings && !changedSomething);
  }

  @Override
  public void close() {
    journal.close();
  }

  private SubRunRow record(SubTaskResult result) {
    TaskKey task = new TaskKey(run.mainCode(), result.subCode());
    SubRunRow row = result.toRow(run.runId(), scope.engine().identifier(task).orElse(engineId));
    journal.record(row);
    return row;
  }

  /** On a thread of its own: the engine answers only once it has started. */
  private void identifyEngine() {
    try {
      engineId = scope.engine().identifier();
      synchronized (this) {
        if (!finished) {
          journal.record(run.with(Status.RUNNING, null, engineId, null));
        }
      }
    } catch (RuntimeException e) {
      LOG.debug("The engine has no identifier; the sub-tasks that need it will say why", e);
    } finally {
      engineAnswered.countDown();
    }
  }

  private static String failures(List<SubTaskResult> results) {
    List<String> failed =
        results.stream()
            .filter(result -> result.status() == Status.FAILED)
            .map(SubTaskResult::subCode)
            .toList();
    return failed.size()
        + " of "
        + results.size()
        + " sub-tasks failed: "
        + Excerpts.listed(failed, MOST_FAILURES_NAMED);
  }
}
