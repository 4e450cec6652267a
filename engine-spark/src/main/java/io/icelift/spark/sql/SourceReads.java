package io.icelift.spark.sql;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Datasource;
import io.icelift.config.Datasources;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceTable;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.JdbcScan;
import io.icelift.jdbc.JdbcSource;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expression;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * A sub-task's readings of datasources, kept within each one's {@code max_connections} and {@code
 * max_rows_per_second}.
 */
public final class SourceReads {
  private final Supplier<JavaSparkContext> spark;
  private final Datasources datasources;
  private final Function<Datasource, JdbcSource> sources;
  private final Cancellation cancellation;
  private final Map<JdbcTable, Datasource> opened = new HashMap<>();
  private final List<DatasourceTable> bound = new ArrayList<>();
  private final List<Share> unplanned = new ArrayList<>();
  private final Map<String, JdbcSource.Lease> leases = new HashMap<>();
  private final List<JdbcScan> scans = new ArrayList<>();
  private TaskOptions options = TaskOptions.defaults();
  private @Nullable LongAccumulator invalidValues;
  private boolean splits = true;

  /** One scan of one source. Its partitions are fixed once every scan of the same job is known. */
  public final class Reading {
    private final List<SourcePartition> partitions = new ArrayList<>();

    private Reading() {}

    public List<SourcePartition> partitions() {
      synchronized (SourceReads.this) {
        if (partitions.isEmpty()) {
          planAll();
        }
        return List.copyOf(partitions);
      }
    }
  }

  /** The tables that a reading has in one datasource. */
  private record Share(Reading reading, Datasource datasource, List<TableScan> tables) {}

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

  /** For readings that end after a few rows, which finding the splits would outlast. */
  public synchronized void stopSplitting() {
    splits = false;
  }

  public synchronized JdbcTable open(
      Datasource datasource, List<String> name, TaskOptions tableOptions) {
    JdbcTable table = sources.apply(datasource).open(name, tableOptions, cancellation);
    opened.put(table, datasource);
    return table;
  }

  public static boolean isInDatabase(SourceTable source) {
    return source instanceof JdbcTable || source instanceof ShardedSource;
  }

  /** Takes a source that {@link #isInDatabase}, and the rest as {@link ScanRequest} does. */
  public synchronized Reading read(
      SourceTable source,
      @Nullable Window window,
      List<String> columns,
      Expression hint,
      @Nullable String condition,
      boolean flagged) {
    Reading reading = new Reading();
    TableScan.of(source, window, columns, hint, condition, flagged).stream()
        .collect(Collectors.groupingBy(scan -> requireNonNull(opened.get(scan.table()))))
        .forEach((datasource, tables) -> unplanned.add(new Share(reading, datasource, tables)));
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
  synchronized String bind(SourceTable table, @Nullable Window window) {
    bound.add(new DatasourceTable(this, table, window));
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
    return new DatasourceTable(this, open(datasource, name, options), null);
  }

  /** Goes through the datasources by name, so that two sub-tasks never wait for each other. */
  private void planAll() {
    JavaSparkContext context = spark.get();
    Map<String, List<Share>> byDatasource = new TreeMap<>();
    unplanned.forEach(
        share ->
            byDatasource
                .computeIfAbsent(share.datasource().name(), name -> new ArrayList<>())
                .add(share));
    unplanned.clear();
    byDatasource.values().forEach(shares -> plan(shares, context));
  }

  private void plan(List<Share> shares, JavaSparkContext context) {
    Datasource datasource = shares.get(0).datasource();
    JdbcSource source = sources.apply(datasource);
    int cores = splits ? context.defaultParallelism() : 1;
    int[] wanted =
        shares.stream()
            .mapToInt(share -> TableScan.usefulConnections(share.tables(), cores))
            .toArray();
    JdbcSource.Lease lease =
        leases.computeIfAbsent(
            datasource.name(),
            unused -> source.reserveWithRate(IntStream.of(wanted).sum(), cancellation));
    int spare = Math.max(0, lease.connections() - shares.size());
    List<List<List<SourcePartition.Piece>>> dealt = new ArrayList<>();
    for (int i = 0; i < wanted.length; i++) {
      int extra = Math.min(spare, wanted[i] - 1);
      spare -= extra;
      dealt.add(TableScan.deal(shares.get(i).tables(), 1 + extra, cores, scans::add));
    }
    double rate =
        (double) datasource.maxRowsPerSecond() / dealt.stream().mapToInt(List::size).sum();
    for (int i = 0; i < wanted.length; i++) {
      for (List<SourcePartition.Piece> pieces : dealt.get(i)) {
        shares.get(i).reading().partitions.add(new SourcePartition(pieces, rate));
      }
    }
    if (!context.isLocal()) {
      source.closeIdleConnections();
    }
  }
}
