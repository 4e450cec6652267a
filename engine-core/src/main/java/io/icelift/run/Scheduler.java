package io.icelift.run;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.error.Problem;
import io.icelift.load.SessionResults;
import io.icelift.store.Status;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Gives each sub-task its turn, and decides whether it then runs, fails as invalid or is skipped.
 */
final class Scheduler {
  private record Finished(Node node, SubTaskResult result) {}

  private final Map<Node, Step> steps = new LinkedHashMap<>();
  private final Frontier frontier;
  private final int concurrency;
  private final Cancellation cancellation;
  // For a node that did not succeed, the sub-task whose failure is to blame.
  private final Map<Node, String> culprits = new HashMap<>();
  private final Map<Integer, SubTaskResult> results = new TreeMap<>();
  private @Nullable String failedFast;

  /** Takes the nodes as {@link Ordering} gives them. */
  Scheduler(List<Node> order, int concurrency, Cancellation cancellation) {
    for (Node node : order) {
      SubTask task = node.task();
      if (task != null) {
        steps.put(node, new Step(steps.size() + 1, task));
      }
    }
    this.frontier =
        new Frontier(
            order,
            Comparator.comparingInt(
                node -> steps.containsKey(node) ? steps.get(node).number() : 0));
    this.concurrency = concurrency;
    this.cancellation = cancellation;
  }

  List<Step> steps() {
    return List.copyOf(steps.values());
  }

  /**
   * Returns when every sub-task has a result. An interrupt cancels the run.
   *
   * @param execution runs a sub-task to its end, on a thread of the scheduler's
   */
  List<SubTaskResult> run(
      Function<Step, SubTaskResult> execution, Consumer<SubTaskResult> onResult) {
    BlockingQueue<Finished> finished = new LinkedBlockingQueue<>();
    int running = 0;
    boolean interrupted = false;
    while (results.size() < steps.size()) {
      Node node = running < concurrency && finished.isEmpty() ? frontier.poll() : null;
      if (node == null) {
        try {
          Finished next = finished.take();
          running--;
          settle(next.node(), next.result(), onResult);
        } catch (InterruptedException e) {
          interrupted = true;
          cancellation.cancel("The run was interrupted.");
        }
        continue;
      }
      node.needs().stream()
          .map(culprits::get)
          .filter(Objects::nonNull)
          .findFirst()
          .ifPresent(culprit -> culprits.put(node, culprit));
      Step step = steps.get(node);
      SubTaskResult refusal = step == null ? null : refusal(step, culprits.get(node));
      if (step == null) {
        frontier.finish(node);
      } else if (refusal != null) {
        settle(node, refusal, onResult);
      } else {
        running++;
        Threads.start(
            "icelift-watch-" + step.task().code(),
            () -> finished.add(new Finished(node, guarded(execution, step))));
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return List.copyOf(results.values());
  }

  /** Null if the sub-task may start. */
  private @Nullable SubTaskResult refusal(Step step, @Nullable String culprit) {
    if (!step.task().problems().isEmpty()) {
      return step.notStarted(Status.FAILED, Problem.failure(step.task().problems()).getMessage());
    }
    if (cancellation.reason().isPresent()) {
      return step.notStarted(Status.SKIPPED, "The run was cancelled before its turn.");
    }
    if (culprit != null) {
      return step.notStarted(Status.SKIPPED, "It depends on " + culprit + ", which failed.");
    }
    return failedFast == null
        ? null
        : step.notStarted(Status.SKIPPED, failedFast + " failed, and has fail_fast set.");
  }

  private void settle(Node node, SubTaskResult result, Consumer<SubTaskResult> onResult) {
    if (result.status() != Status.SUCCEEDED) {
      culprits.putIfAbsent(node, result.subCode());
    }
    if (result.status() == Status.FAILED
        && failedFast == null
        && requireNonNull(node.task()).config().failFast()) {
      failedFast = result.subCode();
    }
    results.put(result.step(), result);
    onResult.accept(result);
    frontier.finish(node);
  }

  /** A thread that died without a result would leave the run waiting for ever. */
  private static SubTaskResult guarded(Function<Step, SubTaskResult> execution, Step step) {
    try {
      return execution.apply(step);
    } catch (Throwable e) {
      return step.result(
          Status.FAILED,
          null,
          Duration.ZERO,
          SessionResults.NONE,
          Failures.describe(e),
          Failures.stackTrace(e));
    }
  }
}
