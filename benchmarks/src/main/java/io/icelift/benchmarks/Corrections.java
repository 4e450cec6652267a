package io.icelift.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiConsumer;

/** Times reconcile and undo beside a full load of the same tables, all through bin/icelift. */
record Corrections(Lab lab, Workload workload, int runs) {
  private static final String LAST_RUN =
      "SELECT run_id FROM t_etl_v2_run WHERE main_code = '%s' ORDER BY run_number DESC LIMIT 1";

  void run() {
    IceliftRun icelift = IceliftRun.configure(lab, workload).viaLauncher();
    String main = icelift.namespace();
    Map<String, List<Double>> times = new LinkedHashMap<>();
    BiConsumer<String, Double> record =
        (name, seconds) -> times.computeIfAbsent(name, unused -> new ArrayList<>()).add(seconds);
    for (int run = 0; run < runs; run++) {
      record.accept("full load", time("run", main, "--full-refresh"));
      // It exits with 1, and so fails this, unless the tables are equal.
      record.accept("reconcile", time("reconcile", main));
    }
    // A condition that the targets do not follow makes a scattered hundredth of their rows extra.
    lab.control()
        .execute(
            "UPDATE t_etl_v2_sub SET options = 'on_change: keep', custom_sql = 'MOD(%s, 101) <> 0' WHERE main_code = '%s'"
                .formatted(workload.loaded().get(0).number(), main));
    time("run", main);
    for (int run = 0; run < runs; run++) {
      record.accept("--repair of 1%", time("reconcile", main, "--repair", "--delete-extra"));
      record.accept("undo", time("undo", lab.control().query(LAST_RUN.formatted(main)).get(0)));
    }
    double load = Race.median(requireNonNull(times.get("full load")));
    Benchmark.print(
        "%s: %s",
        workload.name(),
        times.entrySet().stream()
            .map(
                it ->
                    String.format(
                        Locale.ROOT,
                        "%s %.1f s (%.2fx)",
                        it.getKey(),
                        Race.median(it.getValue()),
                        Race.median(it.getValue()) / load))
            .collect(joining(", ")));
  }

  private double time(String... arguments) {
    return lab.launcher("4g", List.of(), arguments);
  }
}
