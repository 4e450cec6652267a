package io.icelift.benchmarks;

import static java.util.stream.Collectors.joining;

import io.icelift.benchmarks.baseline.StockSparkJob;
import io.icelift.lake.ForklessLocalFileSystem;
import io.icelift.testkit.ScratchDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.function.BiConsumer;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * The baseline.
 *
 * @param rowMode copy-on-write or merge-on-read
 */
record StockSpark(Lab lab, Workload workload, String rowMode, String namespace)
    implements Contender {
  StockSpark(Lab lab, Workload workload, String rowMode) {
    this(lab, workload, rowMode, (rowMode + "_" + workload.name()).replace('-', '_'));
  }

  @Override
  public double load(@Nullable String changedAfter) {
    ScratchDatabase source = workload.dataset().open();
    SourceTable first = workload.loaded().get(0);
    Properties job = new Properties();
    BiConsumer<String, @Nullable String> set =
        (key, value) ->
            Optional.ofNullable(value).ifPresent(present -> job.setProperty(key, present));
    set.accept("url", source.url());
    set.accept("user", source.user());
    set.accept("namespace", namespace);
    set.accept("tables", workload.loaded().stream().map(SourceTable::name).collect(joining(",")));
    set.accept("key", String.join(",", first.key()));
    set.accept("split", first.large() ? first.number() : null);
    set.accept("row_mode", rowMode);
    set.accept("changed_after", changedAfter);
    set.accept("sync_deletes", workload.syncDeletes() ? "true" : null);
    set.accept("partition_by", workload.partitionBy());
    set.accept("query", workload.query());
    Path file = lab.file("job.properties");
    try (var writer = Files.newBufferedWriter(file)) {
      job.store(writer, null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return submit(lab, StockSparkJob.class, file);
  }

  /** Runs a baseline's main class on the file that describes its job. Gives the seconds. */
  static double submit(Lab lab, Class<?> main, Path file) {
    try {
      // As quiet as Icelift is.
      Files.writeString(lab.file("quiet.properties"), "rootLogger.level = off\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> arguments = new ArrayList<>();
    lab.stockSparkConf()
        .forEach((key, value) -> arguments.addAll(List.of("--conf", key + "=" + value)));
    arguments.addAll(
        List.of("--class", main.getName(), lab.benchmarksJar().toString(), file.toString()));
    return lab.submit(
        "4g",
        List.of("-Dlog4j2.configurationFile=" + lab.file("quiet.properties")),
        List.of(Table.class, ForklessLocalFileSystem.class),
        arguments);
  }
}
