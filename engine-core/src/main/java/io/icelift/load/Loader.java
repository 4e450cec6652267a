package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.LoadResult;
import io.icelift.Transform;
import io.icelift.config.Datasources;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.StagedLoad;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** One sub-task's session: the only code that sequences plan, stage, check and publish. */
public final class Loader implements IEngineSession, AutoCloseable {
  /** How the activity starts while a load waits for its next attempt. */
  public static final String RETRYING = "retrying";

  private static final Duration FIRST_BACK_OFF = Duration.ofSeconds(1);
  private static final Duration LONGEST_BACK_OFF = Duration.ofMinutes(1);

  /** The run that a loader works for. */
  public interface Supervisor {
    /** Says in a few words what the sub-task is doing now. */
    void progress(String activity);

    /** Throws unless this run may still write. Called right before each commit or statement. */
    void beforeWrite();
  }

  private final Engine engine;
  private final EngineTask task;
  private final Preflight preflight;
  private final Cancellation cancellation;
  private final Supervisor supervisor;
  private final List<LoadResult> results = new CopyOnWriteArrayList<>();

  public Loader(
      Engine engine,
      TaskKey key,
      Datasources datasources,
      Preflight preflight,
      Cancellation cancellation,
      Supervisor supervisor) {
    this.engine = engine;
    this.task = engine.open(key, datasources, cancellation);
    this.preflight = preflight;
    this.cancellation = cancellation;
    this.supervisor = supervisor;
  }

  @Override
  public String identifier() {
    return engine.identifier();
  }

  /** Never retried: a statement that failed may have taken effect. */
  @Override
  public void execute(String sql) {
    List<String> statements;
    try {
      statements = SqlScripts.statements(preflight.run().variables().fill(sql, SqlSyntax.SPARK));
    } catch (IllegalArgumentException e) {
      throw new Problem("custom_sql", sql, String.valueOf(e.getMessage())).failure();
    }
    for (String statement : statements) {
      cancellation.check();
      supervisor.beforeWrite();
      supervisor.progress("running a statement");
      task.execute(statement);
    }
  }

  @Override
  public LoadResult load(EtlSubTaskConfig config, Transform transform) {
    List<String> retries = new ArrayList<>();
    Duration backOff = FIRST_BACK_OFF;
    while (true) {
      try {
        LoadResult result = attempt(config, transform, retries);
        results.add(result);
        return result;
      } catch (IceliftException e) {
        // Breaking work off makes it fail in ways that only look like passing faults.
        cancellation.check();
        if (e.fault() != Fault.PASSING || retries.size() >= config.options().retries()) {
          throw e;
        }
        retries.add("Attempt " + (retries.size() + 1) + " failed: " + e.getMessage());
        supervisor.progress(RETRYING + " in " + backOff.toSeconds() + " s: " + e.getMessage());
        cancellation.sleep(backOff);
        backOff = Collections.min(List.of(backOff.multipliedBy(2), LONGEST_BACK_OFF));
      }
    }
  }

  /** The loads that this session has published, in order. */
  public List<LoadResult> results() {
    return List.copyOf(results);
  }

  @Override
  public void close() {
    task.close();
  }

  private LoadResult attempt(EtlSubTaskConfig config, Transform transform, List<String> retries) {
    cancellation.check();
    supervisor.progress("planning");
    LoadPlan plan = LoadPlanner.plan(task, config, transform, preflight);
    supervisor.progress("reading");
    try (StagedLoad staged = task.stage(plan)) {
      check(plan, staged.counts(), config.options());
      cancellation.check();
      supervisor.progress("publishing");
      supervisor.beforeWrite();
      Long snapshotId = staged.publish();
      StagedLoad.Counts counts = staged.counts();
      return new LoadResult(
          plan.mode(),
          plan.rows().window(),
          counts.read(),
          counts.written(),
          counts.deleted(),
          counts.invalidValues(),
          snapshotId,
          plan.state().watermark(),
          Stream.concat(retries.stream(), plan.notes().stream()).toList());
    }
  }

  private static void check(LoadPlan plan, StagedLoad.Counts counts, TaskOptions options) {
    Long present = counts.present();
    if (present != null && present == 0 && counts.deleted() > 0 && !options.allowEmpty()) {
      throw new IceliftException(
          Fault.DATA,
          "The source gave no rows, so this load would delete all "
              + counts.deleted()
              + " rows of "
              + plan.target().name()
              + (plan.scope() == null ? "" : " where " + plan.scope())
              + ". Check the source and the condition; if it is meant, set the option allow_empty: true.");
    }
  }
}
