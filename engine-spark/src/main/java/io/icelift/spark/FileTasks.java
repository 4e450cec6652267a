package io.icelift.spark;

import io.icelift.lake.merge.TargetEntries.NumberedFile;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.util.BinPacking;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Shares a target's files out among tasks: few enough that small files do not each cost one, and
 * enough to use every core.
 */
final class FileTasks {
  static final long MOST_ROWS = 4_000_000;

  private static final long FEWEST_ROWS = 200_000;
  private static final long ROWS_WORTH_OPENING_A_FILE = 10_000;

  private FileTasks() {}

  static List<List<FileScanTask>> of(List<FileScanTask> files, JavaSparkContext spark) {
    return pack(files, Function.identity(), spark);
  }

  static List<NumberedFile> numbered(List<FileScanTask> files) {
    return IntStream.range(0, files.size())
        .mapToObj(i -> new NumberedFile(i, files.get(i)))
        .toList();
  }

  /** At least one task. */
  static List<List<NumberedFile>> ofNumbered(List<NumberedFile> files, JavaSparkContext spark) {
    return files.isEmpty() ? List.of(files) : pack(files, NumberedFile::task, spark);
  }

  private static <T> List<List<T>> pack(
      List<T> files, Function<T, FileScanTask> taskOf, JavaSparkContext spark) {
    ToLongFunction<T> rowsOf =
        file -> taskOf.apply(file).file().recordCount() + ROWS_WORTH_OPENING_A_FILE;
    long rows = files.stream().mapToLong(rowsOf).sum();
    long perTask =
        Math.max(FEWEST_ROWS, Math.min(MOST_ROWS, rows / (2L * spark.defaultParallelism())));
    return new BinPacking.ListPacker<T>(perTask, 1, false).pack(files, rowsOf::applyAsLong);
  }
}
