package io.icelift.benchmarks.baseline;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;

/** Runs each table's statements in order, four tables at a time, with two shuffle partitions. */
public final class StockAgingJob {
  private StockAgingJob() {}

  /** Takes a file with a line of statements for each table. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.session.timeZone", "UTC")
            .getOrCreate();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      List<Callable<Object>> tables =
          Files.readAllLines(Path.of(arguments[0])).stream()
              .map(
                  script ->
                      Executors.callable(() -> Stream.of(script.split(";")).forEach(spark::sql)))
              .toList();
      for (Future<Object> table : threads.invokeAll(tables)) {
        table.get();
      }
    } finally {
      threads.shutdown();
      spark.stop();
    }
  }
}
