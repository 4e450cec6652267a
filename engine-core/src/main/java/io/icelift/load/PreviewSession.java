package io.icelift.load;

import io.icelift.EtlSubTaskConfig;
import io.icelift.LoadResult;
import io.icelift.Transform;
import io.icelift.config.Datasources;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.engine.LoadPlan;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import java.util.ArrayList;
import java.util.List;

/** A processor's session that takes down what it is asked to write, and writes none of it. */
public final class PreviewSession extends ForwardingSession implements AutoCloseable {
  /** What a processor asks for that is no load. */
  public interface Requests {
    /** Takes one statement, with its variables filled in. */
    void statement(String sql);

    /** As {@link #statement}, for a CREATE ... IF NOT EXISTS. */
    void creation(String sql);

    void declaration(String yaml);
  }

  private static final Loader.Supervisor NO_WRITES =
      new Loader.Supervisor() {
        @Override
        public void progress(String activity) {}

        @Override
        public void beforeWrite() {
          throw new IllegalStateException("A preview tried to write");
        }

        @Override
        public void record(AppliedTable table) {
          beforeWrite();
        }
      };

  private final Loader loader;
  private final Requests requests;
  private final List<PlannedLoad> loads = new ArrayList<>();

  public PreviewSession(
      Engine engine,
      TaskKey key,
      Datasources datasources,
      Preflight preflight,
      Cancellation cancellation,
      Requests requests) {
    this(new Loader(engine, key, datasources, preflight, cancellation, NO_WRITES), requests);
  }

  /** Plans through a loader that may then publish. Closing the session closes that. */
  public PreviewSession(Loader loader, Requests requests) {
    this.loader = loader;
    this.requests = requests;
  }

  public EngineTask task() {
    return loader.task();
  }

  public List<PlannedLoad> loads() {
    return List.copyOf(loads);
  }

  /** Its previews of maintenance, and its notes. */
  public SessionResults results() {
    return loader.results();
  }

  @Override
  public LoadResult load(EtlSubTaskConfig config, Transform transform) {
    PlannedLoad load = loader.plan(config, transform);
    loads.add(load);
    LoadPlan plan = load.plan();
    return new LoadResult(
        plan.mode(),
        plan.rows().window(),
        0,
        0,
        0,
        0,
        null,
        plan.state().watermark(),
        plan.notes());
  }

  @Override
  public void execute(String sql) {
    loader.statementsOf(sql).forEach(requests::statement);
  }

  @Override
  public void create(String sql) {
    requests.creation(loader.creationOf(sql));
  }

  @Override
  public void declare(String yaml) {
    requests.declaration(yaml);
  }

  @Override
  public MaintenanceResult maintain(TableName table, Maintenance operation) {
    return loader.preview(table, operation);
  }

  @Override
  protected Loader loader() {
    return loader;
  }

  @Override
  public void close() {
    loader.close();
  }
}
