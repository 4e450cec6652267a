package io.icelift.run;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.PreviewSession;
import io.icelift.preview.PendingTables;
import io.icelift.preview.Sampler;
import io.icelift.preview.SubTaskPlan;
import io.icelift.preview.SubTaskPlanner;
import io.icelift.preview.Subject;
import io.icelift.preview.TaskPlan;
import io.icelift.preview.Trial;
import io.icelift.store.TaskRows;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Shows what a run would do. It takes no lease and writes nothing, not even history, and the rows
 * need not be stored or switched on. What stops a task as a whole is thrown, as by a run.
 */
public final class Previews {
  private static final PreviewSession.Requests IGNORED =
      new PreviewSession.Requests() {
        @Override
        public void statement(String sql) {}

        @Override
        public void creation(String sql) {}

        @Override
        public void declaration(String yaml) {}
      };

  private final Engine engine;
  private final ProcessorRegistry registry;
  private final ZoneId zone;

  /** Takes the engine of the tasks' engine_type, and does not close it. */
  public Previews(Engine engine, ProcessorRegistry registry, ZoneId zone) {
    this.zone = zone;
    this.engine = engine;
    this.registry = registry;
  }

  /**
   * Plans every sub-task of the request.
   *
   * @param patience how long the rows of one sub-task may be counted
   * @param progress is told each sub-task's code as its turn comes
   */
  public TaskPlan plan(
      TaskRows rows,
      RunRequest request,
      Duration patience,
      Cancellation cancellation,
      Consumer<String> progress) {
    PreparedTask task = prepare(rows, request);
    // The time that the engine takes to start is not the first count's.
    var unused = engine.identifier();
    PendingTables pending = new PendingTables();
    List<SubTaskPlan> plans = new ArrayList<>();
    for (Subject subject : task.subjects()) {
      cancellation.check();
      progress.accept(subject.config().subCode());
      try (SubTaskPlanner planner =
          new SubTaskPlanner(
              subject,
              pending,
              cancellation,
              (own, requests) -> open(task, subject, own, requests))) {
        plans.add(planner.plan(patience));
      }
    }
    return new TaskPlan(
        task.parsed().main().code(),
        task.run().bizDate(),
        task.switchedOff().stream()
            .map(code -> code + " is switched off. It is planned as if it were on.")
            .toList(),
        plans);
  }

  /**
   * Tries the request's one sub-task on a sample.
   *
   * @param limit how many rows to make and check
   * @param shown how many of them to hand back
   */
  public Trial sample(
      TaskRows rows, RunRequest request, int limit, int shown, Cancellation cancellation) {
    if (request.subCodes().size() != 1 || limit < 1 || limit > Trial.MOST_ROWS || shown < 0) {
      throw new IceliftException(
          Fault.USAGE,
          "A trial takes one sub-task, a --limit from 1 to "
              + Trial.MOST_ROWS
              + " and a --show of 0 or more.");
    }
    PreparedTask task = prepare(rows, request);
    Subject subject = task.subjects().get(0);
    try (PreviewSession session = open(task, subject, cancellation, IGNORED)) {
      subject.process(session);
      if (session.loads().isEmpty()) {
        throw new IceliftException(
            Fault.USAGE,
            subject.config().key() + " loads no rows. To see what it would do, run icelift plan.");
      }
      return new Trial(
          subject.config().mainCode(),
          subject.config().subCode(),
          session.loads().stream()
              .map(load -> Sampler.sample(session.task(), load, limit, shown))
              .toList());
    }
  }

  private PreparedTask prepare(TaskRows rows, RunRequest request) {
    return PreparedTask.of(rows, request, request.context("preview", 0, zone), engine, registry);
  }

  private PreviewSession open(
      PreparedTask task,
      Subject subject,
      Cancellation cancellation,
      PreviewSession.Requests requests) {
    return new PreviewSession(
        engine,
        subject.config().key(),
        task.parsed().datasources(),
        task.preflight(),
        cancellation,
        requests);
  }
}
