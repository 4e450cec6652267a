package io.icelift.benchmarks;

import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.config.Configurator;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs benchmarks. Results go to stdout, and each single time to stderr. */
@Command(name = "scripts/benchmark", mixinStandardHelpOptions = true)
public final class Benchmark implements Callable<Integer> {
  @Parameters(
      description =
          "Workloads or the groups headline, width, growth, schema and console. Default: all.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--runs", description = "Timed runs of each contender. Default: 5.")
  private int runs = 5;

  @Option(names = "--no-baseline", description = "Time only Icelift, as when tuning it.")
  private boolean withoutBaseline;

  @Option(
      names = "--jvm",
      description = "A JVM option for every process, such as one that starts JFR.")
  private List<String> jvmOptions = new ArrayList<>();

  public static void main(String[] arguments) {
    Configurator.setRootLevel(Level.OFF);
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws IOException {
    try (Lab lab = new Lab(Path.of("").toAbsolutePath(), jvmOptions);
        Checker checker = new Checker(lab)) {
      Growth growth = new Growth(lab, checker, runs);
      List<Entry> entries = new ArrayList<>();
      Workload.HEADLINE.forEach(
          workload ->
              entries.add(
                  new Entry("headline", workload.name(), () -> compare(lab, checker, workload))));
      entries.add(new Entry("headline", "quiet", growth::quietNight));
      entries.add(new Entry("headline", "aging", new AgingRace(lab, runs, !withoutBaseline)::run));
      entries.add(new Entry("headline", "commands", growth::commands));
      Workload.WIDTH.forEach(
          workload ->
              entries.add(
                  new Entry("width", workload.name(), () -> compare(lab, checker, workload))));
      Stream.of(0.3, 1.0, 3.0)
          .forEach(
              scale ->
                  entries.add(
                      new Entry("growth", "scale-" + scale, () -> growth.smallHeap(scale))));
      entries.add(new Entry("growth", "partitioned", growth::partitioned));
      entries.add(new Entry("growth", "half", growth::halfTheTable));
      entries.add(new Entry("growth", "nights", growth::hundredNights));
      entries.add(
          new Entry(
              "headline",
              "reconcile",
              new Corrections(lab, Workload.first("reconcile", Workload.LINEITEM), runs)::run));
      entries.add(
          new Entry(
              "headline",
              "reconcile-40",
              new Corrections(lab, Workload.first("reconcile-40", Workload.FORTY), runs)::run));
      entries.add(new Entry("schema", "schema", () -> SchemaApi.run(lab, runs)));
      entries.add(new Entry("console", "console", ConsolePages::run));

      Set<String> known =
          entries.stream()
              .flatMap(entry -> Stream.of(entry.group(), entry.name()))
              .collect(Collectors.toCollection(LinkedHashSet::new));
      if (!known.containsAll(names)) {
        System.err.println("Choose from: " + String.join(", ", known));
        return 2;
      }
      entries.stream()
          .filter(
              entry ->
                  names.isEmpty() || names.contains(entry.group()) || names.contains(entry.name()))
          .forEach(entry -> entry.work().run());
      return 0;
    }
  }

  private record Entry(String group, String name, Runnable work) {}

  private void compare(Lab lab, Checker checker, Workload workload) {
    IceliftRun icelift = IceliftRun.configure(lab, workload);
    if (withoutBaseline) {
      List<Double> seconds =
          new Race(lab, checker, workload, List.of(icelift))
              .medians(List.of(icelift, icelift.viaLauncher()), runs);
      print(
          "%s: spark-submit %.1f s, bin/icelift %.1f s",
          workload.name(), seconds.get(0), seconds.get(1));
      return;
    }
    List<StockSpark> baselines =
        Stream.of("copy-on-write", "merge-on-read")
            .limit(workload.changedPercent() == null ? 1 : 2)
            .map(mode -> new StockSpark(lab, workload, mode))
            .toList();
    Race race =
        new Race(
            lab, checker, workload, Stream.concat(baselines.stream(), Stream.of(icelift)).toList());
    StockSpark baseline =
        baselines.get(
            baselines.size() > 1 && race.once(baselines.get(1)) < race.once(baselines.get(0))
                ? 1
                : 0);
    List<Double> seconds = race.medians(List.of(baseline, icelift, icelift.viaLauncher()), runs);
    print(
        "%s: stock Spark %.1f s%s, spark-submit %.1f s (%.2fx), bin/icelift %.1f s (%.2fx), files %.0f%% of stock Spark's",
        workload.name(),
        seconds.get(0),
        baselines.size() > 1 ? " (" + baseline.rowMode() + ")" : "",
        seconds.get(1),
        seconds.get(0) / seconds.get(1),
        seconds.get(2),
        seconds.get(0) / seconds.get(2),
        100.0 * checker.bytes(workload, icelift) / checker.bytes(workload, baseline));
  }

  @FormatMethod
  static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
