package io.icelift.spark;

import io.icelift.config.TableName;
import io.icelift.engine.WritePermit;
import io.icelift.lake.Catalogs;
import io.icelift.lake.MaintainedTable;
import io.icelift.lake.maintain.Compaction;
import io.icelift.lake.maintain.Cutoff;
import io.icelift.lake.maintain.OrphanRemoval;
import io.icelift.lake.maintain.RowExpiry;
import io.icelift.lake.maintain.SnapshotExpiry;
import io.icelift.lake.maintain.Workers;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.spark.sql.TaskSql;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;

/**
 * Maintenance through Iceberg's core API. Spark's scheduler takes the files of large tables, and
 * {@link StockMaintenance} the tables and conditions that need Spark SQL.
 */
final class SparkMaintenance implements Workers.Cluster {
  private final Catalogs catalogs;
  private final ZoneId zone;
  private final SparkJobs jobs;
  private final TaskSql sql;
  private final StockMaintenance stock;

  SparkMaintenance(Catalogs catalogs, ZoneId zone, SparkJobs jobs, TaskSql sql) {
    this.catalogs = catalogs;
    this.zone = zone;
    this.jobs = jobs;
    this.sql = sql;
    this.stock = new StockMaintenance(jobs, sql);
  }

  MaintenanceResult run(TableName name, Maintenance operation, WritePermit permit) {
    return on(
        name,
        (table, workers) -> {
          if (operation instanceof Maintenance.DeleteOlder rule) {
            return deleteOlder(table, workers, rule, permit);
          }
          if (operation instanceof Maintenance.DeleteWhere rule) {
            return deleteWhere(table, workers, rule, permit);
          }
          if (operation instanceof Maintenance.ExpireSnapshots rule) {
            return new SnapshotExpiry(table, workers).forAging(rule, catalogs.neighbours(), permit);
          }
          if (operation instanceof Maintenance.RemoveOrphanFiles rule) {
            return new OrphanRemoval(table, workers, catalogs.neighbours()).run(rule, permit);
          }
          return new Compaction(table, workers, stock).forAging(permit);
        });
  }

  /** Asks nothing of the catalog unless the metadata that the load left shows something to do. */
  void afterLoad(
      TableName name,
      TableMetadata loaded,
      boolean mayCompact,
      WritePermit permit,
      Consumer<MaintenanceResult> results) {
    Compaction.dueAfterLoad(loaded)
        .filter(policy -> mayCompact)
        .map(
            policy ->
                on(
                    name,
                    (table, workers) -> new Compaction(table, workers, stock).run(policy, permit)))
        .filter(MaintenanceResult::foundWork)
        .ifPresent(results);
    Optional.of(loaded)
        .filter(SnapshotExpiry::isDueAfterLoad)
        .map(
            due ->
                on(name, (table, workers) -> new SnapshotExpiry(table, workers).afterLoad(permit)))
        .filter(MaintenanceResult::foundWork)
        .ifPresent(results);
  }

  @Override
  public <A, B> List<B> map(List<A> items, Workers.Work<A, B> work) {
    return jobs.run(
        "maintain a table's files",
        () -> Rdds.collect(Rdds.of(jobs.context(), items), item -> work.apply(item.next())));
  }

  private MaintenanceResult on(
      TableName name, BiFunction<MaintainedTable, Workers, MaintenanceResult> work) {
    return jobs.runWithoutSpark(
        "maintain " + name,
        () -> {
          MaintainedTable table = MaintainedTable.load(catalogs.get(name.catalog()), name);
          return table.reading(() -> work.apply(table, new Workers(table.table(), this)));
        });
  }

  private MaintenanceResult deleteOlder(
      MaintainedTable table, Workers workers, Maintenance.DeleteOlder rule, WritePermit permit) {
    Cutoff cutoff = Cutoff.of(table.table(), rule, ZonedDateTime.now(zone)).by(jobs.description());
    return RowExpiry.handles(table.table())
        ? new RowExpiry(table, workers).olderThan(cutoff, rule.allowEmpty(), permit)
        : stock.deleteOlder(table, cutoff, rule.allowEmpty(), permit);
  }

  private MaintenanceResult deleteWhere(
      MaintainedTable table, Workers workers, Maintenance.DeleteWhere rule, WritePermit permit) {
    Optional<TaskSql.Condition> going = condition(rule.condition(), rule, table);
    Cutoff cutoff =
        going
            .filter(TaskSql.Condition::prunesExactly)
            .flatMap(
                condition -> Cutoff.statedBy(condition.rows().pruning(), table.metadata().schema()))
            // Or loads would leave out every row until then.
            .filter(stated -> !stated.isAfter(ZonedDateTime.now(zone)))
            .map(stated -> stated.by(jobs.description()))
            .orElse(null);
    // Beside a cutoff, a row without a time is no sign that the table is still being loaded.
    String staying =
        cutoff == null
            ? "(" + rule.condition() + ") IS NOT TRUE"
            : StockMaintenance.current(rule.condition(), cutoff);
    MaintenanceResult result =
        going.isPresent() && RowExpiry.handles(table.table())
            ? new RowExpiry(table, workers)
                .delete(
                    new RowExpiry.Rule(
                        going.get().rows(),
                        rule.allowEmpty()
                            ? null
                            : condition(staying, rule, table).orElseThrow().rows(),
                        cutoff),
                    permit)
            : stock.delete(table, rule, staying, cutoff, permit);
    boolean isLoaded = table.isLoaded();
    return cutoff == null && result.rows() > 0 && isLoaded
        ? result.withNote(
            "The DELETE's condition is no plain bound on a past time, like created_at < TIME, so a load that reads those rows again brings them back.")
        : result;
  }

  private Optional<TaskSql.Condition> condition(
      String text, Maintenance.DeleteWhere rule, MaintainedTable table) {
    return jobs.run(
        "delete from " + table.name(),
        () -> sql.condition(text, rule.alias(), table.metadata().schema()));
  }
}
