package io.icelift.spark;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.Threads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkContext$;

/**
 * A job of one partition under a local master, run without Spark's scheduler. The executor would be
 * this JVM anyway, and scheduling takes as long as loading a small table.
 */
final class InPlaceJob implements Attempt {
  // Spark counts its task attempts from zero.
  private static final AtomicLong IDS = new AtomicLong(1L << 32);
  private static final ThreadLocal<InPlaceJob> CURRENT = new ThreadLocal<>();
  private static final Map<InPlaceJob, Future<?>> UNFINISHED = new ConcurrentHashMap<>();
  // The one kind of pool whose size follows its core size alone.
  private static final ThreadPoolExecutor WORKERS =
      new ScheduledThreadPoolExecutor(1, Threads.named("icelift-task"));

  private final long id = IDS.incrementAndGet();
  private final String jobGroup;
  private final ClassLoader plugins = Thread.currentThread().getContextClassLoader();
  private final Deque<Runnable> atEnd = new ArrayDeque<>();
  private volatile boolean killed;

  private InPlaceJob(String jobGroup) {
    this.jobGroup = jobGroup;
  }

  /** As many run at a time as Spark has cores. */
  static <T> T run(SparkContext spark, Callable<T> work) {
    InPlaceJob job = new InPlaceJob(String.valueOf(spark.getLocalProperty(JOB_GROUP)));
    FutureTask<T> result = new FutureTask<>(() -> job.attempt(work));
    UNFINISHED.put(job, result);
    try {
      WORKERS.setCorePoolSize(SparkContext$.MODULE$.numDriverCores(spark.master()));
      WORKERS.execute(result);
      return result.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      job.kill(result);
      Thread.currentThread().interrupt();
      throw new CancellationException("Interrupted.");
    } finally {
      UNFINISHED.remove(job);
    }
  }

  static void cancelGroup(String jobGroup) {
    UNFINISHED.forEach(
        (job, result) -> {
          if (job.jobGroup.equals(jobGroup)) {
            job.kill(result);
          }
        });
  }

  static Attempt current() {
    return requireNonNull(CURRENT.get(), "This thread works on no job");
  }

  @Override
  public int partition() {
    return 0;
  }

  @Override
  public long id() {
    return id;
  }

  @Override
  public String jobGroup() {
    return jobGroup;
  }

  @Override
  public boolean isKilled() {
    return killed;
  }

  @Override
  public void atEnd(Runnable action) {
    atEnd.push(action);
  }

  private void kill(Future<?> result) {
    killed = true;
    result.cancel(true);
  }

  private <T> T attempt(Callable<T> work) throws Exception {
    Thread.currentThread().setContextClassLoader(plugins);
    CURRENT.set(this);
    try (AutoCloseable unused = this::end) {
      // So that whoever cancels this job waits for its end.
      var unusedEnd = TaskWatch.atEnd(() -> {});
      stopIfKilled();
      return work.call();
    }
  }

  /** Every action runs, whichever of them fails. */
  private void end() throws Exception {
    Runnable next = atEnd.poll();
    if (next == null) {
      CURRENT.remove();
      return;
    }
    try (AutoCloseable unused = this::end) {
      next.run();
    }
  }
}
