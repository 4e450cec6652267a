package io.icelift.spark;

import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.util.TaskCompletionListener;

/** One try at one partition of a job: a Spark task, or an {@link InPlaceJob}. */
interface Attempt {
  String JOB_GROUP = "spark.jobGroup.id";

  /** The one that this thread is working on. */
  static Attempt current() {
    TaskContext task = TaskContext.get();
    return task == null ? InPlaceJob.current() : new OfSpark(task);
  }

  int partition();

  /** Differs from that of every other attempt in this application. */
  long id();

  String jobGroup();

  boolean isKilled();

  /** Runs the action when the attempt ends, however it ends. The last one added runs first. */
  void atEnd(Runnable action);

  default void stopIfKilled() {
    if (isKilled()) {
      throw new TaskKilledException();
    }
  }

  record OfSpark(TaskContext task) implements Attempt {
    @Override
    public int partition() {
      return task.partitionId();
    }

    @Override
    public long id() {
      return task.taskAttemptId();
    }

    @Override
    public String jobGroup() {
      return String.valueOf(task.getLocalProperty(JOB_GROUP));
    }

    @Override
    public boolean isKilled() {
      return task.isInterrupted();
    }

    @Override
    public void atEnd(Runnable action) {
      task.addTaskCompletionListener((TaskCompletionListener) unused -> action.run());
    }
  }
}
