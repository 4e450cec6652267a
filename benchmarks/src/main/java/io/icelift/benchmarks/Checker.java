package io.icelift.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.icelift.testkit.ScratchDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Compares targets with their source, without any of Icelift's code: by row count and a sum of
 * hashes over every cell. It is idle while a process is timed.
 */
final class Checker implements AutoCloseable {
  private final SparkSession spark;

  Checker(Lab lab) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.shuffle.partitions", 2)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.warehouse.dir", lab.file("unused").toString())
            .config("spark.sql.catalog.iceberg.cache-enabled", false);
    lab.stockSparkConf().forEach(builder::config);
    spark = builder.getOrCreate();
    // Creates the catalog's own tables.
    Spark3Util.loadIcebergCatalog(spark, "iceberg");
  }

  /** What each target must hold, by table name. */
  Map<String, String> expected(Workload workload) {
    ScratchDatabase source = workload.dataset().open();
    Map<String, String> sums = new TreeMap<>();
    for (SourceTable table : workload.loaded()) {
      String query = Objects.requireNonNullElse(workload.query(), "SELECT * FROM " + table.name());
      sums.put(
          table.name(),
          table.large() ? sum(jdbc(source, query)) : sum(source.query(query).stream()));
    }
    return sums;
  }

  void check(Workload workload, Contender contender, Map<String, String> expected) {
    for (SourceTable table : workload.loaded()) {
      String actual =
          table.large()
              ? sum(spark.table(nameOf(contender, table)))
              : sumWithoutSpark(load(contender, table));
      if (!actual.equals(expected.get(table.name()))) {
        throw new IllegalStateException(
            nameOf(contender, table)
                + " has "
                + actual
                + ", and its source "
                + expected.get(table.name()));
      }
    }
  }

  long bytes(Workload workload, Contender contender) {
    return workload.loaded().stream()
        .mapToLong(
            table ->
                Long.parseLong(
                    load(contender, table).currentSnapshot().summary().get("total-files-size")))
        .sum();
  }

  /** The seconds that stock Spark takes to read every cell. */
  double read(Contender contender, SourceTable table) {
    long start = System.nanoTime();
    spark.table(nameOf(contender, table)).write().format("noop").mode("append").save();
    return (System.nanoTime() - start) / 1e9;
  }

  @Override
  public void close() {
    spark.stop();
  }

  private Table load(Contender contender, SourceTable table) {
    Catalog catalog = Spark3Util.loadIcebergCatalog(spark, "iceberg");
    return catalog.loadTable(TableIdentifier.of(contender.namespace(), table.name()));
  }

  private org.apache.spark.sql.Dataset<Row> jdbc(ScratchDatabase source, String query) {
    boolean mysql = source.url().startsWith("jdbc:mysql:");
    return spark
        .read()
        .format("jdbc")
        .option("url", source.url())
        .option("user", source.user())
        .option("query", query)
        .option("preferTimestampNTZ", true)
        .option("fetchsize", mysql ? Integer.MIN_VALUE : 10_000)
        .load();
  }

  private static String sum(org.apache.spark.sql.Dataset<Row> rows) {
    return rows.selectExpr("count(*)", "sum(CAST(xxhash64(*) AS DECIMAL(38, 0)))")
        .first()
        .mkString(" rows, sum ");
  }

  /** A Spark job per small table would take longer than the loads. */
  private static String sumWithoutSpark(Table table) {
    DateTimeFormatter time = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss");
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      return sum(
          StreamSupport.stream(rows.spliterator(), false)
              .map(
                  row ->
                      IntStream.range(0, table.schema().columns().size())
                          .mapToObj(row::get)
                          .map(
                              cell ->
                                  cell instanceof LocalDateTime local
                                      ? time.format(local)
                                      : String.valueOf(cell))
                          .collect(joining("|"))));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String sum(Stream<String> rows) {
    var hashes =
        rows.mapToLong(row -> UUID.nameUUIDFromBytes(row.getBytes(UTF_8)).getMostSignificantBits())
            .summaryStatistics();
    return hashes.getCount() + " rows, sum " + hashes.getSum();
  }

  private static String nameOf(Contender contender, SourceTable table) {
    return "iceberg." + contender.namespace() + "." + table.name();
  }
}
