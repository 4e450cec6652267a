package io.icelift.spark;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.Datasource;
import io.icelift.config.Datasources;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.JdbcSource;
import io.icelift.lake.Catalogs;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.schema.Backfill;
import io.icelift.spark.sql.DisplayRows;
import io.icelift.spark.sql.SourceReads;
import io.icelift.spark.sql.TableFinder;
import io.icelift.store.Ledger;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.iceberg.catalog.Catalog;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SessionState;
import org.jspecify.annotations.Nullable;

/** Runs sub-tasks in one Spark application, which starts when it is first needed. */
public final class SparkEngine implements Engine {
  /**
   * @param zone the business zone, which becomes Spark's session zone
   * @param catalogs Iceberg's properties per catalog, beside those in Spark's configuration
   * @param jars drivers and processors, to be shipped to the executors
   */
  public record Options(
      String appName,
      ZoneId zone,
      Map<String, Map<String, String>> catalogs,
      Map<String, String> sparkConf,
      List<Path> jars) {
    @Override
    public String toString() {
      return appName;
    }
  }

  private final ZoneId zone;
  private final SparkRuntime runtime;
  private final Map<String, JdbcSource> sources = new ConcurrentHashMap<>();
  private volatile @Nullable Ledger ledger;

  /** Drivers and plugins are loaded through the calling thread's context class loader. */
  public SparkEngine(Options options) {
    this.zone = options.zone();
    this.runtime = new SparkRuntime(options, Thread.currentThread().getContextClassLoader());
  }

  @Override
  public void consult(Ledger trino) {
    ledger = trino;
  }

  /** Starts Spark now, beside whatever the caller does next. */
  public void startInBackground() {
    runtime.startInBackground();
  }

  @Override
  public String identifier() {
    return runtime.context().sc().applicationId();
  }

  @Override
  public Set<String> catalogs() {
    return runtime.catalogs().names();
  }

  @Override
  public TableUse tablesOf(List<String> statements) {
    SessionState session = runtime.session().sessionState();
    ParserInterface parser = session.sqlParser();
    SQLConf conf = session.conf();
    try {
      return TableFinder.find(
          parser, statements, catalogs(), key -> conf.contains(key) ? conf.getConfString(key) : "");
    } catch (Exception e) {
      // Spark is up, so whatever its parser trips over is in the SQL.
      throw new IceliftException(
          Fault.CONFIG, SparkFailures.of("parse the SQL", e).getMessage(), e);
    }
  }

  @Override
  public Set<TableName> tablesDeclaredIn(String yaml) {
    return SparkDefinitions.read(yaml, runtime.catalogs(), zone).stream()
        .map(DeclaredTable::name)
        .collect(toSet());
  }

  @Override
  public EngineTask open(TaskKey task, Datasources datasources, Cancellation cancellation) {
    return newTask(task.toString(), datasources, cancellation);
  }

  /** Runs one statement and hands over its result. Cells are null, Boolean, Number or String. */
  public void query(
      String sql,
      Datasources datasources,
      Cancellation cancellation,
      BiConsumer<List<String>, Iterator<List<@Nullable Object>>> columnsAndRows) {
    try (SparkTask task = newTask("sql", datasources, cancellation)) {
      task.execute(
          sql, result -> columnsAndRows.accept(List.of(result.columns()), DisplayRows.of(result)));
    }
  }

  /** A catalog that {@link #catalogs} names. */
  public Catalog catalog(String name) {
    return runtime.catalogs().get(name);
  }

  /** The catalogs of the settings and of Spark's configuration. They need no running Spark. */
  public Catalogs lake() {
    return runtime.catalogs();
  }

  /** Makes each job a Spark task. */
  public Backfill.Workers backfillWorkers(Cancellation cancellation) {
    return SparkDefinitions.backfillOn(new SparkJobs(runtime, "backfill", cancellation));
  }

  @Override
  public void close() {
    sources.values().forEach(JdbcSource::close);
    runtime.close();
  }

  private SparkTask newTask(
      String description, Datasources datasources, Cancellation cancellation) {
    Function<Datasource, JdbcSource> sourceOf =
        datasource ->
            sources.computeIfAbsent(
                datasource.name() + " " + datasource.hashCode(),
                name -> new JdbcSource(datasource, zone));
    return new SparkTask(
        runtime,
        zone,
        new SparkJobs(runtime, description, cancellation),
        new SourceReads(runtime::context, datasources, sourceOf, cancellation),
        ledger);
  }
}
