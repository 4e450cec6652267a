package io.icelift.run;

import static java.util.Objects.requireNonNull;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.LoadResult;
import io.icelift.Transform;
import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.error.Secrets;
import io.icelift.load.Loader;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A processor's session: a {@link Loader} that writes only under the lease, and tells when it is
 * writing.
 */
final class SupervisedSession implements IEngineSession, Loader.Supervisor {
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
  public String identifier() {
    return requireNonNull(loader).identifier();
  }

  @Override
  public void execute(String sql) {
    try {
      ranStatements = true;
      requireNonNull(loader).execute(sql);
    } finally {
      writing = false;
    }
  }

  @Override
  public LoadResult load(EtlSubTaskConfig config, Transform transform) {
    try {
      return requireNonNull(loader).load(config, transform);
    } finally {
      writing = false;
    }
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

  boolean isWriting() {
    return writing;
  }

  boolean ranStatements() {
    return ranStatements;
  }

  List<LoadResult> published() {
    return Optional.ofNullable(loader).map(Loader::results).orElse(List.of());
  }
}
