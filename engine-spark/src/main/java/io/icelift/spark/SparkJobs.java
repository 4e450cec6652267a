package io.icelift.spark;

import io.icelift.engine.Cancellation;
import io.icelift.lake.LakeFailures;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;

/** The Spark jobs of one sub-task: runs them under one group, so that all can be cancelled. */
final class SparkJobs {
  private static final Duration CANCEL_AGAIN = Duration.ofMillis(200);

  private final SparkRuntime runtime;
  private final String description;
  private final Cancellation cancellation;
  private final String group = "icelift-" + UUID.randomUUID();

  SparkJobs(SparkRuntime runtime, String description, Cancellation cancellation) {
    this.runtime = runtime;
    this.description = description;
    this.cancellation = cancellation;
  }

  /** The sub-task, as MAIN/SUB. */
  String description() {
    return description;
  }

  JavaSparkContext context() {
    return runtime.context();
  }

  /** As {@link #run}, for work that need not wait for Spark unless it starts a job through that. */
  <T> T runWithoutSpark(String step, Supplier<T> work) {
    cancellation.check();
    return LakeFailures.during(step, work);
  }

  /** As {@link #run}, for work without a result. */
  void execute(String step, Runnable work) {
    run(
        step,
        () -> {
          work.run();
          return true;
        });
  }

  /** Runs work that may start jobs. The step's name reads after "Cannot". */
  <T> T run(String step, Supplier<T> work) {
    SparkContext spark = context().sc();
    cancellation.check();
    spark.setJobGroup(group, description, true);
    CompletableFuture<Void> ended = new CompletableFuture<>();
    // Again and again: cancelling a group does nothing to a job that starts a moment later.
    Runnable cancel =
        () ->
            TaskWatch.repeatUntil(
                ended,
                CANCEL_AGAIN,
                () -> {
                  InPlaceJob.cancelGroup(group);
                  spark.cancelJobGroup(group);
                });
    try (Cancellation.Registration unused = cancellation.onCancel(cancel)) {
      return work.get();
    } catch (Exception | StackOverflowError e) { // Scala throws checked exceptions undeclared.
      TaskWatch.awaitLocalTasks(group);
      cancellation.check();
      throw SparkFailures.of(step, e);
    } finally {
      ended.complete(null);
      spark.clearJobGroup();
    }
  }
}
