package io.icelift.spark;

import io.icelift.engine.RowCursor;
import io.icelift.engine.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** Ties what a task opens to the task's life. */
public final class TaskWatch {
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(5);

  private static final ScheduledExecutorService TIMER =
      Executors.newSingleThreadScheduledExecutor(Threads.named("icelift-task-watch"));

  private static final Set<Holding> RUNNING = ConcurrentHashMap.newKeySet();

  /** A task in this JVM that holds something. */
  private record Holding(String jobGroup, CompletableFuture<Void> ended) {}

  private TaskWatch() {}

  /** Closes the cursor when the task ends, and aborts it if the task is killed mid-read. */
  public static RowCursor guard(RowCursor cursor) {
    Attempt attempt = Attempt.current();
    repeatUntil(
        atEnd(cursor::close),
        POLL,
        () -> {
          if (attempt.isKilled()) {
            cursor.abort();
          }
        });
    return cursor;
  }

  /** Runs the action when the current task ends, however it ends. */
  static CompletableFuture<Void> atEnd(Runnable action) {
    Attempt attempt = Attempt.current();
    CompletableFuture<Void> ended = new CompletableFuture<>();
    Holding holding = new Holding(attempt.jobGroup(), ended);
    RUNNING.add(holding);
    attempt.atEnd(
        () -> {
          try {
            action.run();
          } finally {
            RUNNING.remove(holding);
            ended.complete(null);
          }
        });
    return ended;
  }

  /** A failed job returns before its tasks have stopped and taken their files back. */
  static void awaitLocalTasks(String group) {
    CompletableFuture<?>[] tasks =
        RUNNING.stream()
            .filter(task -> task.jobGroup().equals(group))
            .map(Holding::ended)
            .toArray(CompletableFuture<?>[]::new);
    CompletableFuture.allOf(tasks)
        .completeOnTimeout(null, LONGEST_WAIT.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  static void repeatUntil(CompletableFuture<Void> ended, Duration period, Runnable action) {
    ScheduledFuture<?> repeating =
        TIMER.scheduleWithFixedDelay(action, 0, period.toMillis(), TimeUnit.MILLISECONDS);
    var unused = ended.thenRun(() -> repeating.cancel(false));
  }
}
