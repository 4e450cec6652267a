package io.icelift.engine;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells work to stop. Code that blocks registers how to break it off, because interrupting a thread
 * neither ends a socket read nor is safe in the middle of a commit.
 */
public final class Cancellation {
  private static final Logger LOG = LoggerFactory.getLogger(Cancellation.class);

  private final CountDownLatch cancelled = new CountDownLatch(1);
  private final Set<Runnable> actions = ConcurrentHashMap.newKeySet();
  private final AtomicReference<@Nullable String> reason = new AtomicReference<>();

  /** Runs the registered actions. The first reason stands. */
  public void cancel(String why) {
    if (reason.compareAndSet(null, why)) {
      cancelled.countDown();
      actions.forEach(this::runOnce);
    }
  }

  /** Runs the action on cancellation, at once if that has happened, until it is unregistered. */
  public Registration onCancel(Runnable action) {
    actions.add(action);
    if (reason.get() != null) {
      runOnce(action);
    }
    return () -> actions.remove(action);
  }

  public Optional<String> reason() {
    return Optional.ofNullable(reason.get());
  }

  /** Throws a {@link Fault#CANCELLED} failure if cancelled. */
  public void check() {
    String why = reason.get();
    if (why != null) {
      throw new IceliftException(Fault.CANCELLED, why);
    }
  }

  /** Whether it is cancelled within this time. An interrupt ends the wait. */
  public boolean await(Duration longest) {
    return Threads.await(cancelled, longest);
  }

  /** Waits until it is cancelled, or the thread is interrupted. */
  public void await() {
    await(Duration.ofMillis(Long.MAX_VALUE));
  }

  /** Waits, and throws as {@link #check} does as soon as it is cancelled. */
  public void sleep(Duration duration) {
    try {
      if (cancelled.await(duration.toMillis(), TimeUnit.MILLISECONDS)) {
        check();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IceliftException(Fault.CANCELLED, reason().orElse("Interrupted."), e);
    }
  }

  private void runOnce(Runnable action) {
    try {
      if (actions.remove(action)) {
        action.run();
      }
    } catch (RuntimeException e) {
      LOG.debug("A cancel action failed", e);
    }
  }

  public interface Registration extends AutoCloseable {
    @Override
    void close();
  }
}
