package io.icelift.spark.sql;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Datasource;
import io.icelift.config.Datasources;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.JdbcScan;
import io.icelift.jdbc.JdbcSource;
import io.icelift.jdbc.JdbcSplit;
import io.icelift.jdbc.JdbcTable;
import io.icelift.jdbc.ScanRequest;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/** A sub-task's readings of datasources, kept within each one's {@code max_connections}. */
public final class SourceReads {
  private final Supplier<JavaSparkContext> spark;
  private final Datasources datasources;
  private final Function<Datasource, JdbcSource> sources;
  private final Cancellation cancellation;
  private final Map<JdbcTable, Datasource> opened = new HashMap<>();
  private final List<DatasourceTable> bound = new ArrayList<>();
  private final List<Reading> unplanned = new ArrayList<>();
  private final Map<String, JdbcSource.Lease> leases = new HashMap<>();
  private final List<JdbcScan> scans = new ArrayList<>();
  private TaskOptions options = TaskOptions.defaults();
  private @Nullable LongAccumulator invalidValues;

  /** One scan of one table. Its splits are fixed once every scan of the same job is known. */
  public final class Reading {
    private final JdbcTable table;
    private final ScanRequest request;
    private @Nullable List<JdbcSplit> splits;

    private Reading(JdbcTable table, ScanRequest request) {
      this.table = table;
      this.request = request;
    }

    public List<JdbcSplit> splits() {
      synchronized (SourceReads.this) {
        if (splits == null) {
          planAll();
        }
        return requireNonNull(splits);
      }
    }

    private Datasource datasource() {
      return requireNonNull(opened.get(table));
    }
  }

  public SourceReads(
      Supplier<JavaSparkContext> spark,
      Datasources datasources,
      Function<Datasource, JdbcSource> sources,
      Cancellation cancellation) {
    this.spark = spark;
    this.datasources = datasources;
    this.sources = sources;
    this.cancellation = cancellation;
  }

  /** Sets the options for tables that SQL names. */
  public synchronized void useOptions(TaskOptions taskOptions) {
    this.options = taskOptions;
  }

  public synchronized JdbcTable open(
      Datasource datasource, List<String> name, TaskOptions tableOptions) {
    JdbcTable table = sources.apply(datasource).open(name, tableOptions, cancellation);
    opened.put(table, datasource);
    return table;
  }

  public synchronized Reading read(JdbcTable table, ScanRequest request) {
    Reading reading = new Reading(table, request);
    unplanned.add(reading);
    return reading;
  }

  /**
   * Ends the readings of a job and gives their connections back.
   *
   * @return how many invalid values SQL has read as NULL in that job
   */
  public synchronized long release() {
    try {
      scans.forEach(JdbcScan::close);
      return invalidValues == null ? 0 : invalidValues.sum();
    } finally {
      leases.values().forEach(JdbcSource.Lease::close);
      scans.clear();
      leases.clear();
      unplanned.clear();
      invalidValues = null;
    }
  }

  Set<String> datasourceNames() {
    return datasources.names();
  }

  synchronized LongAccumulator invalidValues() {
    if (invalidValues == null) {
      invalidValues = spark.get().sc().longAccumulator();
    }
    return invalidValues;
  }

  /** Gives the name under which {@link SourceCatalog#BOUND} has this part of the table. */
  synchronized String bind(JdbcTable table, @Nullable Window window) {
    bound.add(
        new DatasourceTable(
            this, table, window == null ? Expressions.alwaysTrue() : window.toExpression()));
    return Integer.toString(bound.size() - 1);
  }

  synchronized DatasourceTable bound(String name) {
    return bound.get(Integer.parseInt(name));
  }

  synchronized DatasourceTable table(String datasourceName, List<String> name) {
    Datasource datasource;
    try {
      datasource = datasources.find(datasourceName).orElseThrow();
    } catch (IceliftException e) {
      throw new IceliftException(
          e.fault(), "Cannot read datasource " + datasourceName + ": " + e.getMessage(), e);
    }
    return new DatasourceTable(this, open(datasource, name, options), Expressions.alwaysTrue());
  }

  /** Goes through the datasources by name, so that two sub-tasks never wait for each other. */
  private void planAll() {
    JavaSparkContext context = spark.get();
    Map<String, List<Reading>> byDatasource = new TreeMap<>();
    unplanned.forEach(
        reading ->
            byDatasource
                .computeIfAbsent(reading.datasource().name(), name -> new ArrayList<>())
                .add(reading));
    unplanned.clear();
    byDatasource.forEach(
        (name, readings) -> {
          JdbcSource source = sources.apply(readings.get(0).datasource());
          int[] wanted =
              readings.stream()
                  .mapToInt(
                      reading ->
                          reading.table.usefulSplits(reading.request, context.defaultParallelism()))
                  .toArray();
          JdbcSource.Lease lease =
              leases.computeIfAbsent(
                  name, unused -> source.reserve(IntStream.of(wanted).sum(), cancellation));
          int spare = Math.max(0, lease.connections() - readings.size());
          for (int i = 0; i < wanted.length; i++) {
            int extra = Math.min(spare, wanted[i] - 1);
            spare -= extra;
            JdbcScan scan = readings.get(i).table.scan(readings.get(i).request, 1 + extra);
            scans.add(scan);
            readings.get(i).splits = scan.splits();
          }
          if (!context.isLocal()) {
            source.closeIdleConnections();
          }
        });
  }
}
