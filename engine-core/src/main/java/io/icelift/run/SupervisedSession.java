package io.icelift.run;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.LoadResult;
import io.icelift.Transform;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.error.Secrets;
import io.icelift.load.ForwardingSession;
import io.icelift.load.Loader;
import io.icelift.load.SessionResults;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.store.SchemaApplyRow;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A processor's session: a {@link Loader} that writes only under the lease, and tells when it is
 * writing.
 */
final class SupervisedSession extends ForwardingSession implements Loader.Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(SupervisedSession.class);

  private final RunScope run;
  private final TaskKey key;
  private final Cancellation cancellation;
  private volatile @Nullable Loader loader;
  private volatile boolean writing;
  private volatile boolean ranStatements;

  SupervisedSession(RunScope run, TaskKey key, Cancellation cancellation) {
    this.run = run;
    this.key = key;
    this.cancellation = cancellation;
  }

  void open() {
    loader = new Loader(run.engine(), key, run.datasources(), run.preflight(), cancellation, this);
  }

  /** A failure to clean up does not undo what was published. */
  void close() {
    try {
      Optional.ofNullable(loader).ifPresent(Loader::close);
    } catch (RuntimeException | LinkageError e) {
      LOG.warn("Could not clean up after {}: {}", key, Failures.describe(e));
    }
  }

  @Override
  protected Loader loader() {
    return requireNonNull(loader);
  }

  @Override
  public void execute(String sql) {
    stating(loader -> loader.execute(sql));
  }

  @Override
  public LoadResult load(EtlSubTaskConfig config, Transform transform) {
    return writingThrough(loader -> loader.load(config, transform));
  }

  @Override
  public void create(String sql) {
    stating(loader -> loader.create(sql));
  }

  @Override
  public void declare(String yaml) {
    stating(loader -> loader.declare(yaml));
  }

  @Override
  public MaintenanceResult maintain(TableName table, Maintenance operation) {
    return writingThrough(loader -> loader.maintain(table, operation));
  }

  @Override
  public void progress(String activity) {
    if (cancellation.reason().isEmpty()) {
      run.events().send(it -> it.subTaskActivity(key.subCode(), Secrets.redact(activity)));
    }
  }

  @Override
  public void beforeWrite() {
    // Set first: whoever cancels and then sees no write in progress can be sure that none will
    // begin.
    writing = true;
    run.lease().check();
    run.cancellation().check();
    cancellation.check();
  }

  @Override
  public void record(AppliedTable table) {
    run.applies()
        .save(
            List.of(
                new SchemaApplyRow(
                    UUID.randomUUID().toString(),
                    1,
                    table.name().toString(),
                    Instant.now(),
                    key.toString(),
                    "run " + run.lease().runId(),
                    SchemaApplyRow.Outcome.APPLIED,
                    table.changes(),
                    table.yaml(),
                    null)));
  }

  boolean isWriting() {
    return writing;
  }

  boolean ranStatements() {
    return ranStatements;
  }

  SessionResults results() {
    return Optional.ofNullable(loader).map(Loader::results).orElse(SessionResults.NONE);
  }

  private void stating(Consumer<Loader> statement) {
    ranStatements = true;
    writingThrough(
        loader -> {
          statement.accept(loader);
          return true;
        });
  }

  private <T> T writingThrough(Function<Loader, T> work) {
    try {
      return work.apply(loader());
    } finally {
      writing = false;
    }
  }
}
