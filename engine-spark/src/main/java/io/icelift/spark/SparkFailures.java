package io.icelift.spark;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeFailures;
import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;

/** Digs the cause out of what Spark throws. */
final class SparkFailures {
  private static final List<String> LOST_WORKER =
      List.of(
          "ExecutorLostFailure",
          "FetchFailed",
          "Checkpoint block",
          "CHECKPOINT_RDD_BLOCK_ID_NOT_FOUND");

  private SparkFailures() {}

  /** Takes the name of a step, which reads after "Cannot". */
  static IceliftException of(String step, Throwable failure) {
    List<Throwable> chain = Causes.chain(failure);
    if (chain.stream().anyMatch(IceliftException.class::isInstance)) {
      return LakeFailures.of(step, failure);
    }
    for (Throwable link : chain) {
      if (link instanceof AnalysisException invalid) {
        return new IceliftException(
            Fault.CONFIG,
            "Cannot " + step + ": " + firstParagraph(invalid.getSimpleMessage()),
            failure);
      }
      if (link instanceof OutOfMemoryError) {
        return new IceliftException(
            Fault.EXTERNAL,
            "Cannot "
                + step
                + ": out of memory. Give Spark more, or lower the main task's concurrency.",
            failure);
      }
      if (link instanceof SparkThrowable && !(link instanceof SparkException)) {
        return new IceliftException(
            Fault.DATA,
            "Cannot " + step + ": " + firstParagraph(String.valueOf(link.getMessage())),
            failure);
      }
    }
    if (LOST_WORKER.stream().anyMatch(String.valueOf(failure.getMessage())::contains)) {
      return new IceliftException(
          Fault.PASSING,
          "Cannot " + step + ": Spark lost an executor. Look at its log for the reason.",
          failure);
    }
    // A failed job's own message only repeats its cause's, among stage numbers.
    return LakeFailures.of(
        step,
        chain.stream()
            .filter(link -> !(link instanceof SparkException))
            .findFirst()
            .orElse(failure));
  }

  private static String firstParagraph(String message) {
    return message
        .strip()
        .lines()
        .takeWhile(line -> !line.isBlank() && !line.startsWith("=="))
        .collect(joining(" "))
        .replaceAll(" SQLSTATE: \\w{5}", "");
  }
}
