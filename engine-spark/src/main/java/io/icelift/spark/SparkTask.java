package io.icelift.spark;

import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.TaskOptions;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Comparison;
import io.icelift.engine.ComparisonPlan;
import io.icelift.engine.EngineTask;
import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.QueryShape;
import io.icelift.engine.Rehearsal;
import io.icelift.engine.SourceTable;
import io.icelift.engine.StagedLoad;
import io.icelift.engine.TableOutlook;
import io.icelift.engine.TargetTable;
import io.icelift.engine.WritePermit;
import io.icelift.lake.LakeSource;
import io.icelift.lake.LakeTarget;
import io.icelift.lineage.Flow;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.spark.sql.AssumedTables;
import io.icelift.spark.sql.MaskedQueries;
import io.icelift.spark.sql.QueryInspector;
import io.icelift.spark.sql.SourceReads;
import io.icelift.spark.sql.TaskSql;
import io.icelift.sql.FilledSql;
import io.icelift.store.Ledger;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.Schema;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** One sub-task's work on Spark. */
final class SparkTask implements EngineTask {
  private final SparkRuntime runtime;
  private final ZoneId zone;
  private final SparkJobs jobs;
  private final SourceReads reads;
  private final @Nullable Ledger ledger;
  private final TaskSql sql;
  private final SparkMaintenance maintenance;
  private final SparkDefinitions definitions;
  private final AssumedTables assumed = new AssumedTables();

  SparkTask(
      SparkRuntime runtime,
      ZoneId zone,
      SparkJobs jobs,
      SourceReads reads,
      @Nullable Ledger ledger) {
    this.ledger = ledger;
    this.runtime = runtime;
    this.zone = zone;
    this.jobs = jobs;
    this.reads = reads;
    this.sql = new TaskSql(runtime::session, runtime.catalogs().names(), reads);
    this.maintenance = new SparkMaintenance(runtime.catalogs(), zone, jobs, sql);
    this.definitions = new SparkDefinitions(runtime.catalogs(), zone, jobs, sql);
  }

  @Override
  public void execute(String statement) {
    // Commands have run by now; a bare query has not, and may be there to raise an error.
    execute(statement, result -> result.queryExecution().toRdd().count());
  }

  void execute(String statement, Consumer<Dataset<Row>> use) {
    try {
      jobs.execute("run the SQL", () -> use.accept(sql.statement(statement)));
    } finally {
      reads.release();
    }
  }

  @Override
  public void create(String statement, Consumer<String> remarks) {
    try {
      definitions.create(statement, remarks);
    } finally {
      reads.release();
    }
  }

  @Override
  public void declare(String yaml, WritePermit permit, Consumer<AppliedTable> applied) {
    definitions.declare(yaml, permit, applied);
  }

  @Override
  public List<Flow> statementFlows() {
    return sql.flows();
  }

  @Override
  public SourceTable source(SourceRef source, TaskOptions options) {
    if (source instanceof SourceRef.Database table) {
      return reads.open(table.datasource(), table.name(), options);
    }
    TableName name = ((SourceRef.Lake) source).name();
    return assumed
        .columnsOf(name)
        .map(columns -> LakeSource.empty(name, columns))
        .orElseGet(() -> LakeSource.open(runtime.catalogs(), name));
  }

  @Override
  public QueryShape describe(FilledSql query, @Nullable SourceTable source, TaskOptions options) {
    reads.useOptions(options);
    return jobs.run(
        "run custom_sql",
        () -> {
          Dataset<Row> result = sql.query(query.text(), source, null);
          if (!options.columnOptions().masks().isEmpty()) {
            MaskedQueries.refuseLeaks(
                result, query.text(), options.columnOptions().masks().keySet());
          }
          return QueryInspector.inspect(result, query.places());
        });
  }

  @Override
  public TargetTable target(TableName name) {
    return LakeTarget.load(runtime.catalogs().get(name.catalog()), name).consulting(ledger);
  }

  @Override
  public StagedLoad stage(LoadPlan plan) {
    return SparkStagedLoad.stage(
        plan,
        zone,
        jobs,
        sql,
        new RowFeeds(plan.rows(), plan.rules(), jobs, sql, reads),
        maintenance);
  }

  @Override
  public Comparison compare(ComparisonPlan plan) {
    return SparkComparison.of(
        plan,
        zone,
        jobs,
        sql,
        rows -> new RowFeeds(rows, plan.next().rules(), jobs, sql, reads),
        maintenance);
  }

  @Override
  public Forecast forecast(LoadPlan plan) {
    return new SparkPreview(plan, zone, jobs, sql, reads).forecast();
  }

  @Override
  public Rehearsal rehearse(LoadPlan plan, int rows) {
    return new SparkPreview(plan, zone, jobs, sql, reads).rehearse(rows);
  }

  @Override
  public Optional<List<TableOutlook>> foresee(String statement) {
    return definitions.foresee(statement);
  }

  @Override
  public Optional<List<TableOutlook>> foreseeDeclared(String yaml) {
    return Optional.of(definitions.foreseeDeclared(yaml));
  }

  @Override
  public boolean assume(TableName table, Schema columns) {
    return assumed.add(sql.session(), table, columns);
  }

  @Override
  public List<TableName> tables(String catalog, List<String> namespace) {
    return runtime.catalogs().tables(catalog, namespace);
  }

  @Override
  public Instant evaluateTime(String expression) {
    return jobs.run("evaluate " + expression, () -> sql.time(expression));
  }

  @Override
  public MaintenanceResult maintain(TableName table, Maintenance operation, WritePermit permit) {
    try {
      return maintenance.run(table, operation, permit);
    } finally {
      reads.release();
    }
  }

  @Override
  public void close() {
    assumed.close();
    sql.close();
  }
}
