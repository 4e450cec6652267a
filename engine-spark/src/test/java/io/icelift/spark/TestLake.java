package io.icelift.spark;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.lake.Catalogs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.catalog.Catalog;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;

/** The one Spark application and catalog that all tests of this module share. */
final class TestLake {
  static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");
  static final Path WAREHOUSE = warehouse();

  private static final Map<String, Map<String, String>> CATALOGS =
      Map.of(
          "iceberg",
          Map.of(
              "catalog-impl", FaultyCatalog.class.getName(),
              "io-impl", FaultyCatalog.FaultyFileIO.class.getName(),
              "uri", "jdbc:h2:mem:catalog;DB_CLOSE_DELAY=-1;DATABASE_TO_LOWER=TRUE",
              "jdbc.schema-version", "V1",
              "warehouse", WAREHOUSE.toString()));

  static final SparkEngine ENGINE =
      new SparkEngine(
          new SparkEngine.Options(
              "tests",
              ZONE,
              CATALOGS,
              Map.of("spark.master", "local[4]", "spark.sql.shuffle.partitions", "2"),
              List.of()));

  /** As another engine would use it. */
  static final Catalog CATALOG =
      new Catalogs(CATALOGS, Configuration::new, TestLake.class.getClassLoader()).get("iceberg");

  private TestLake() {}

  /** Another run on the same lake and Spark. It is never closed, as that would stop Spark. */
  static SparkEngine nextRun() {
    return nextRun(CATALOGS);
  }

  /** As {@link #nextRun()}, with catalogs that Spark SQL does not know. */
  static SparkEngine nextRun(Map<String, Map<String, String>> catalogs) {
    var unused = ENGINE.identifier();
    return new SparkEngine(new SparkEngine.Options("tests", ZONE, catalogs, Map.of(), List.of()));
  }

  /** How many Spark jobs the work starts. */
  static int sparkJobsOf(Runnable work) {
    var unused = ENGINE.identifier();
    int before = SparkContext.getOrCreate().dagScheduler().numTotalJobs();
    work.run();
    return SparkContext.getOrCreate().dagScheduler().numTotalJobs() - before;
  }

  /** Runs a statement in Spark SQL. Gives its rows with "|" between cells. */
  static List<String> sql(String statement) {
    List<String> lines = new ArrayList<>();
    ENGINE.query(
        statement,
        new Datasources(List.of()),
        new Cancellation(),
        (columns, rows) ->
            rows.forEachRemaining(
                row ->
                    lines.add(
                        row.stream()
                            .map(cell -> cell == null ? "NULL" : cell.toString())
                            .collect(joining("|")))));
    return lines;
  }

  static SparkContext spark() {
    var unused = ENGINE.identifier();
    return SparkContext.getOrCreate();
  }

  /** Runs the work with merges cut into parts of about this much memory. */
  static void withPartSize(int bytes, Runnable work) {
    SparkConf conf = spark().conf();
    conf.set(MergeJob.PART_SIZE, Integer.toString(bytes));
    try {
      work.run();
    } finally {
      conf.remove(MergeJob.PART_SIZE);
    }
  }

  private static Path warehouse() {
    try {
      return Files.createTempDirectory(Path.of("target").toAbsolutePath(), "warehouse");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
