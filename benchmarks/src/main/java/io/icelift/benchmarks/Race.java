package io.icelift.benchmarks;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Times contenders on one workload in turns, from the same start, and checks every result. */
final class Race {

  private final Checker checker;
  private final Workload workload;
  private final Map<String, Runnable> resets = new HashMap<>();
  private final @Nullable String changedAfter;
  private final Map<String, String> expected;

  /** Brings the contenders' targets to the workload's start, and makes its change. */
  Race(Lab lab, Checker checker, Workload workload, List<? extends Contender> contenders) {

    this.checker = checker;
    this.workload = workload;
    Integer percent = workload.changedPercent();
    for (Contender contender : contenders) {
      if (percent != null) {
        contender.load(null);
      }
      resets.put(contender.namespace(), lab.checkpoint(contender.namespace()));
    }
    this.changedAfter =
        percent == null ? null : workload.dataset().change(percent, workload.syncDeletes());
    this.expected = checker.expected(workload);
  }

  double once(Contender contender) {
    requireNonNull(resets.get(contender.namespace())).run();
    double seconds = contender.load(changedAfter);
    checker.check(workload, contender, expected);
    System.err.printf(
        Locale.ROOT,
        "%s%s: %.1f s%n",
        contender.namespace(),
        contender instanceof IceliftRun run && run.throughLauncher() ? " (bin/icelift)" : "",
        seconds);
    return seconds;
  }

  /** Each contender's median seconds. */
  List<Double> medians(List<? extends Contender> contenders, int runs) {
    List<List<Double>> times =
        contenders.stream().<List<Double>>map(contender -> new ArrayList<>()).toList();
    for (int run = 0; run < runs; run++) {
      for (int i = 0; i < contenders.size(); i++) {
        times.get(i).add(once(contenders.get(i)));
      }
    }
    return times.stream().map(Race::median).toList();
  }

  static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
