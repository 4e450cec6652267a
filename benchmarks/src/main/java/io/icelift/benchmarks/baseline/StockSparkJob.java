package io.icelift.benchmarks.baseline;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;

/**
 * One application for all tables of a workload: streaming fetch, two read partitions for a large
 * table, two shuffle partitions, four threads over small tables. It is handed its watermark.
 */
public final class StockSparkJob {
  private final SparkSession spark;
  private final Properties job;
  private final String url;

  private StockSparkJob(SparkSession spark, Properties job) {
    this.spark = spark;
    this.job = job;
    this.url = job.getProperty("url");
  }

  /** Takes a properties file that describes the job. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    Properties job = new Properties();
    try (var reader = Files.newBufferedReader(Path.of(arguments[0]))) {
      job.load(reader);
    }
    SparkSession spark =
        SparkSession.builder()
            .config("spark.sql.shuffle.partitions", "2")
            .config("spark.sql.session.timeZone", "UTC")
            .getOrCreate();
    StockSparkJob loader = new StockSparkJob(spark, job);
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      List<Callable<String>> loads =
          Arrays.stream(job.getProperty("tables").split(","))
              .<Callable<String>>map(table -> () -> loader.load(table))
              .toList();
      for (Future<String> load : threads.invokeAll(loads)) {
        load.get();
      }
    } finally {
      threads.shutdown();
      spark.stop();
    }
  }

  private String load(String table) throws SQLException {
    String target = "iceberg." + job.getProperty("namespace") + "." + table;
    if (job.containsKey("changed_after")) {
      merge(table, target);
      return target;
    }
    read(table, "*", job.getProperty("split")).createOrReplaceTempView(table);
    String query = "SELECT * FROM " + table;
    if (job.containsKey("query")) {
      read("customer", "*", null).createOrReplaceTempView("customer");
      query = job.getProperty("query");
    }
    String mode = job.getProperty("row_mode");
    spark.sql(
        "CREATE TABLE "
            + target
            + " USING iceberg"
            + (job.containsKey("partition_by")
                ? " PARTITIONED BY (" + job.getProperty("partition_by") + ")"
                : "")
            + " TBLPROPERTIES ('write.merge.mode' = '"
            + mode
            + "') AS "
            + query);
    return target;
  }

  private void merge(String table, String target) throws SQLException {
    List<String> key = List.of(job.getProperty("key").split(","));
    String on =
        key.stream().map(column -> "t." + column + " = s." + column).collect(joining(" AND "));
    Dataset<Row> changes =
        read(
            "(SELECT * FROM "
                + table
                + " WHERE updated_at > '"
                + job.getProperty("changed_after")
                + "') changes",
            "*",
            null);
    changes.createOrReplaceTempView(table);
    spark.sql(
        "MERGE INTO "
            + target
            + " t USING "
            + table
            + " s ON "
            + on
            + " WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
    if (job.containsKey("sync_deletes")) {
      read(table, String.join(",", key), job.getProperty("split"))
          .createOrReplaceTempView("source_keys");
      spark.sql(
          "MERGE INTO "
              + target
              + " t USING source_keys s ON "
              + on
              + " WHEN NOT MATCHED BY SOURCE THEN DELETE");
    }
  }

  private Dataset<Row> read(String table, String columns, @Nullable String split)
      throws SQLException {
    boolean mysql = url.startsWith("jdbc:mysql:");
    DataFrameReader reader =
        spark
            .read()
            .format("jdbc")
            .option("url", url)
            .option("user", job.getProperty("user"))
            .option("dbtable", table)
            .option("driver", mysql ? "com.mysql.cj.jdbc.Driver" : "org.postgresql.Driver")
            .option("preferTimestampNTZ", true)
            .option("fetchsize", mysql ? Integer.MIN_VALUE : 10_000);
    if (mysql) {
      reader
          .option("useUnbufferedInput", false)
          .option("useReadAheadInput", false)
          .option("maintainTimeStats", false);
    }
    if (split != null) {
      try (Connection connection = DriverManager.getConnection(url, job.getProperty("user"), "");
          Statement statement = connection.createStatement();
          ResultSet bounds =
              statement.executeQuery(
                  "SELECT MIN(" + split + "), MAX(" + split + ") FROM " + table)) {
        bounds.next();
        reader
            .option("partitionColumn", split)
            .option("lowerBound", bounds.getLong(1))
            .option("upperBound", bounds.getLong(2))
            .option("numPartitions", 2);
      }
    }
    return reader.load().selectExpr(columns.split(","));
  }
}
