package io.icelift.benchmarks;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icelift.benchmarks.baseline.StockAgingJob;
import io.icelift.sql.SqlSyntax;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.stream.IntStream;

/** Ages {@link OldTables} by stock Spark's DELETE and procedures, and by both forms of Aging. */
record AgingRace(Lab lab, int runs, boolean withBaseline) {
  private static final String STOCK = "stock Spark";

  void run() {
    try {
      OldTables tables = new OldTables(lab);
      Map<String, DoubleSupplier> contenders = contenders(tables.today());
      Map<String, List<Double>> times = new LinkedHashMap<>();
      for (int run = 0; run < runs; run++) {
        for (var contender : contenders.entrySet()) {
          tables.reset();
          double seconds = contender.getValue().getAsDouble();
          tables.check();
          System.err.printf(Locale.ROOT, "aging, %s: %.1f s%n", contender.getKey(), seconds);
          times.computeIfAbsent(contender.getKey(), name -> new ArrayList<>()).add(seconds);
        }
      }
      Benchmark.print(
          "aging: %s",
          times.keySet().stream().map(name -> describe(name, times)).collect(joining(", ")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Map<String, DoubleSupplier> contenders(LocalDate today) throws IOException {
    List<String> scripts = OldTables.names().stream().map(table -> script(table, today)).toList();
    lab.control()
        .execute(
            "INSERT INTO t_etl_v2_main (main_code, concurrency) VALUES ('declared', 4), ('written', 4)",
            "INSERT INTO t_etl_v2_sub (sub_code, main_code, processor, target_table, options) VALUES ('all', 'declared', 'Aging', 'iceberg.%s.*', '{time_field: created_at, retain: %dd, retain_snapshots: 0s}')"
                .formatted(OldTables.NAMESPACE, OldTables.RETAINED_DAYS),
            IntStream.range(0, scripts.size())
                .mapToObj(
                    i ->
                        "('t"
                            + i
                            + "', 'written', 'Aging', "
                            + SqlSyntax.MYSQL.quoteText(scripts.get(i))
                            + ")")
                .collect(
                    joining(
                        ", ",
                        "INSERT INTO t_etl_v2_sub (sub_code, main_code, processor, custom_sql) VALUES ",
                        "")));
    Map<String, DoubleSupplier> contenders = new LinkedHashMap<>();
    if (withBaseline) {
      Path file = Files.write(lab.file("aging.sql"), scripts);
      contenders.put(STOCK, () -> StockSpark.submit(lab, StockAgingJob.class, file));
    }
    for (String form : List.of("declared", "written")) {
      contenders.put(
          form + " by spark-submit",
          () -> lab.submit("4g", List.of(), List.of(), List.of(lab.appJar().toString(), form)));
      contenders.put(form + " by bin/icelift", () -> lab.launcher("4g", List.of(), "run", form));
    }
    return contenders;
  }

  private static String describe(String name, Map<String, List<Double>> times) {
    double median = Race.median(requireNonNull(times.get(name)));
    List<Double> stock = name.equals(STOCK) ? null : times.get(STOCK);
    return String.format(Locale.ROOT, "%s %.1f s", name, median)
        + (stock == null
            ? ""
            : String.format(Locale.ROOT, " (%.2fx)", Race.median(stock) / median));
  }

  private static String script(String table, LocalDate today) {
    return ("DELETE FROM iceberg.%1$s WHERE created_at < TIMESTAMP '%2$s 00:00:00';"
            + " CALL iceberg.system.expire_snapshots(table => '%1$s', older_than => TIMESTAMP '%3$s 00:00:00', retain_last => 1);"
            + " CALL iceberg.system.remove_orphan_files(table => '%1$s')")
        .formatted(
            OldTables.NAMESPACE + "." + table,
            today.minusDays(OldTables.RETAINED_DAYS),
            today.plusDays(2));
  }
}
