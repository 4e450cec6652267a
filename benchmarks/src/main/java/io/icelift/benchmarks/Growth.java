package io.icelift.benchmarks;

import io.icelift.sql.SqlSyntax;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** How Icelift's time and memory grow. There is no baseline here. */
record Growth(Lab lab, Checker checker, int runs) {
  private static final Pattern LIVE_HEAP = Pattern.compile("Pause Full.*->(\\d+)M\\(");

  /** Forty tables with nothing changed, against the least that a run can do. */
  void quietNight() {
    Workload quiet = Workload.changed("quiet", Workload.FORTY, 0);
    Workload empty = Workload.first("empty", Workload.small("empty", 1, 0));
    IceliftRun forty = IceliftRun.configure(lab, quiet);
    IceliftRun one = IceliftRun.configure(lab, empty);
    one.load(null);
    Race fortyRace = new Race(lab, checker, quiet, List.of(forty));
    Race oneRace = new Race(lab, checker, empty, List.of(one));
    List<Double> fortyTimes = new ArrayList<>();
    List<Double> oneTimes = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      fortyTimes.add(fortyRace.once(forty));
      oneTimes.add(oneRace.once(one));
    }
    Benchmark.print(
        "quiet: 40 unchanged tables %.1f s, one empty table %.1f s",
        Race.median(fortyTimes), Race.median(oneTimes));
  }

  /** The commands that start no Spark, after three runs of forty sub-tasks. */
  void commands() {
    IceliftRun forty = IceliftRun.configure(lab, Workload.first("commands", Workload.FORTY));
    IntStream.range(0, 3).forEach(run -> forty.load(null));
    for (String command :
        List.of("--help", "runs", "watermark show " + forty.namespace(), "init")) {
      List<Double> times =
          IntStream.range(0, runs)
              .mapToObj(run -> lab.launcher("4g", List.of(), command.split(" ")))
              .toList();
      Benchmark.print("commands: %s %.2f s", command, Race.median(times));
    }
  }

  /** A first load and a 1% upsert in a 1 GB heap. */
  void smallHeap(double scale) {
    Dataset lineitem = Workload.lineitem(scale);
    inSmallHeap(Workload.first("heap-full-" + Math.round(scale * 10), lineitem));
    inSmallHeap(Workload.changed("heap-upsert-" + Math.round(scale * 10), lineitem, 1));
  }

  /** Most rows wait for their partition's turn. */
  void partitioned() {
    inSmallHeap(
        new Workload("heap-partitioned", Workload.LINEITEM, null, false, "l_shipmode", null));
  }

  void halfTheTable() {
    inSmallHeap(Workload.changed("heap-half", Workload.LINEITEM, 50));
  }

  /** The first nightly upsert against the one after a hundred, and likewise a read. */
  void hundredNights() {
    SourceTable table = SourceTable.orders("orders", 0, 500_000);
    Workload workload =
        Workload.changed("nights", new Dataset("nights", Server.MYSQL, List.of(table)), 2);
    IceliftRun icelift = IceliftRun.configure(lab, workload);
    double firstRun =
        new Race(lab, checker, workload, List.of(icelift)).medians(List.of(icelift), runs).get(0);
    double firstRead = read(icelift, table);

    String lastDay =
        workload.dataset().open().query("SELECT DATE(MAX(updated_at)) FROM orders").get(0);
    String change =
        "UPDATE orders SET amount = amount + 1, updated_at = '"
            + lastDay
            + "' + INTERVAL NIGHT DAY + INTERVAL MOD(o_orderkey * 7919, 86399) SECOND"
            + " WHERE MOD(CRC32(o_orderkey * 101 + NIGHT), 50) = 0";
    String update =
        "UPDATE t_etl_v2_sub SET processor = %s, options = %s WHERE main_code = '"
            + icelift.namespace()
            + "'";
    lab.control()
        .execute(
            update.formatted(
                "'" + Nights.class.getName() + "'",
                SqlSyntax.MYSQL.quoteText("{nights: 98, change: \"" + change + "\"}")));
    icelift.load(null);
    lab.control().execute(update.formatted("NULL", "NULL"));
    workload.dataset().change(2, false);

    double lastRun =
        new Race(lab, checker, workload, List.of(icelift)).medians(List.of(icelift), runs).get(0);
    double uncompactedRead = read(icelift, table);
    lab.control()
        .execute(
            "INSERT INTO t_etl_v2_main (main_code) VALUES ('upkeep')",
            "INSERT INTO t_etl_v2_sub (sub_code, main_code, processor, target_table) VALUES ('all', 'upkeep', 'Aging', 'iceberg."
                + icelift.namespace()
                + ".*')");
    lab.launcher("4g", List.of(), "run", "upkeep");
    checker.check(workload, icelift, checker.expected(workload));
    Benchmark.print(
        "nights: first upsert %.1f s, after 100 %.1f s; read at first %.2f s, after 100 %.2f s, after aging %.2f s",
        firstRun, lastRun, firstRead, uncompactedRead, read(icelift, table));
  }

  private double read(Contender contender, SourceTable table) {
    // The first reads warm the JVM up.
    return Race.median(
        IntStream.range(0, 12)
            .mapToObj(run -> checker.read(contender, table))
            .toList()
            .subList(5, 12));
  }

  private void inSmallHeap(Workload workload) {
    Path log = lab.file("gc.log");
    IceliftRun icelift =
        IceliftRun.configure(lab, workload)
            .with(
                "1g",
                "-Xlog:gc:file=" + log + "::filecount=0",
                // A full collection each second tells live objects from garbage.
                "-Dspark.cleaner.periodicGC.interval=1s");
    double seconds = new Race(lab, checker, workload, List.of(icelift)).once(icelift);
    try {
      int most =
          LIVE_HEAP
              .matcher(Files.readString(log))
              .results()
              .mapToInt(match -> Integer.parseInt(match.group(1)))
              .max()
              .orElseThrow();
      Benchmark.print(
          "%s: %.1f s in a 1 GB heap, at most %d MB live", workload.name(), seconds, most);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
