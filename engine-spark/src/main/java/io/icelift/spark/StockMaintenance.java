package io.icelift.spark;

import io.icelift.engine.WritePermit;
import io.icelift.lake.MaintainedTable;
import io.icelift.lake.StoredCutoff;
import io.icelift.lake.maintain.Compaction;
import io.icelift.lake.maintain.CompactionPolicy;
import io.icelift.lake.maintain.Cutoff;
import io.icelift.lake.maintain.RowExpiry;
import io.icelift.maintain.Maintenance;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.maintain.TimeFormat;
import io.icelift.spark.sql.TaskSql;
import io.icelift.sql.SqlSyntax;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.actions.BinPackRewriteFilePlanner;
import org.apache.iceberg.actions.RewriteDataFiles;
import org.apache.iceberg.actions.SizeBasedFileRewritePlanner;
import org.apache.iceberg.spark.CommitMetadata;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.spark.actions.SparkActions;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Spark's DELETE and Iceberg's rewrite action, under the same guards as the quick ways. */
final class StockMaintenance implements Compaction.ByEngine {
  private final SparkJobs jobs;
  private final TaskSql sql;

  StockMaintenance(SparkJobs jobs, TaskSql sql) {
    this.jobs = jobs;
    this.sql = sql;
  }

  MaintenanceResult deleteOlder(
      MaintainedTable table, Cutoff cutoff, boolean allowEmpty, WritePermit permit) {
    String column = SqlSyntax.SPARK.quoteName(cutoff.column().name());
    String older = older(cutoff);
    if (cutoff.format() != null) {
      Row counts =
          first(
              table,
              "SELECT count("
                  + column
                  + "), count("
                  + time(cutoff, column)
                  + ") FROM "
                  + quoted(table));
      if (counts.getLong(0) > 0 && counts.getLong(1) == 0) {
        throw RowExpiry.unreadable(table.name(), cutoff);
      }
    }
    return delete(
        table,
        new Maintenance.DeleteWhere(older, table.name().table(), allowEmpty),
        current(older, cutoff),
        cutoff,
        permit);
  }

  /** The rows that a delete up to a cutoff leaves, and that have a real time. */
  static String current(String deleted, Cutoff cutoff) {
    return "NOT (" + deleted + ") AND (" + older(cutoff.placeholders()) + ") IS NOT FALSE";
  }

  /** Takes the condition of which one row must be left. */
  MaintenanceResult delete(
      MaintainedTable table,
      Maintenance.DeleteWhere rule,
      String staying,
      @Nullable Cutoff cutoff,
      WritePermit permit) {
    String from =
        " FROM " + quoted(table) + " AS " + SqlSyntax.SPARK.quoteName(rule.alias()) + " WHERE ";
    long rows = first(table, "SELECT count(*)" + from + rule.condition()).getLong(0);
    if (rows > 0
        && !rule.allowEmpty()
        && !first(table, "SELECT EXISTS (SELECT 1" + from + staying + ")").getBoolean(0)) {
      throw RowExpiry.wouldEmpty(
          table.name(), cutoff == null ? rule.condition() : cutoff.toString());
    }
    if (rows > 0 && !permit.dryRun()) {
      // A delete by metadata takes a NULL partition to lie below every bound, and would drop it.
      String certain = "(" + rule.condition() + ") AND (" + rule.condition() + ") IS NOT NULL";
      permit.check().run();
      jobs.run(
          "delete from " + table.name(),
          () ->
              CommitMetadata.withCommitProperties(
                  Map.of(MaintainedTable.MARK, "delete_rows"),
                  () -> sql.statement("DELETE" + from + certain),
                  RuntimeException.class));
    }
    MaintainedTable after = table.reloaded();
    if (cutoff != null) {
      after.commit(permit, Set.of(), transaction -> StoredCutoff.set(transaction, cutoff));
    }
    return result(table, after, MaintenanceResult.Action.DELETE_ROWS, permit.dryRun(), rows);
  }

  @Override
  public MaintenanceResult compact(MaintainedTable table, CompactionPolicy policy, int mostFiles) {
    jobs.run(
        "compact " + table.name(),
        () -> {
          Table live = table.catalog().loadTable(table.name().identifier());
          RewriteDataFiles action =
              SparkActions.get(sql.session())
                  .rewriteDataFiles(live)
                  .option(
                      SizeBasedFileRewritePlanner.MIN_FILE_SIZE_BYTES,
                      Long.toString(policy.smallBytes()))
                  .option(
                      SizeBasedFileRewritePlanner.MIN_INPUT_FILES,
                      Integer.toString(policy.leastFiles()))
                  .option(
                      BinPackRewriteFilePlanner.DELETE_RATIO_THRESHOLD,
                      Double.toString(policy.deletedShare()))
                  .option(
                      BinPackRewriteFilePlanner.DELETE_FILE_THRESHOLD,
                      Integer.toString(CompactionPolicy.MOST_DELETE_FILES))
                  .snapshotProperty(MaintainedTable.MARK, "compact");
          if (policy.mostBytes() < Long.MAX_VALUE) {
            action.option(
                BinPackRewriteFilePlanner.MAX_FILES_TO_REWRITE, Integer.toString(mostFiles));
          }
          return (live.sortOrder().isSorted() ? action.sort() : action).execute();
        });
    return result(table, table.reloaded(), MaintenanceResult.Action.COMPACT, false, null);
  }

  /**
   * From the summary of the snapshot that was made, if one was. Takes null for the rows it added.
   */
  private static MaintenanceResult result(
      MaintainedTable before,
      MaintainedTable after,
      MaintenanceResult.Action action,
      boolean dryRun,
      @Nullable Long rows) {
    Snapshot made = after.metadata().currentSnapshot();
    Map<String, String> summary =
        made == null || dryRun || before.metadata().snapshot(made.snapshotId()) != null
            ? Map.of()
            : made.summary();
    ToLongFunction<String> count = key -> PropertyUtil.propertyAsLong(summary, key, 0);
    return new MaintenanceResult(
        before.name().toString(),
        action,
        dryRun,
        rows == null ? count.applyAsLong(SnapshotSummary.ADDED_RECORDS_PROP) : rows,
        0,
        count.applyAsLong(SnapshotSummary.DELETED_FILES_PROP)
            + count.applyAsLong(SnapshotSummary.REMOVED_DELETE_FILES_PROP),
        count.applyAsLong(SnapshotSummary.REMOVED_FILE_SIZE_PROP),
        count.applyAsLong(SnapshotSummary.ADDED_FILES_PROP)
            + count.applyAsLong(SnapshotSummary.ADDED_DELETE_FILES_PROP),
        count.applyAsLong(SnapshotSummary.ADDED_FILE_SIZE_PROP),
        List.of(),
        null);
  }

  private static String older(Cutoff cutoff) {
    return time(cutoff, SqlSyntax.SPARK.quoteName(cutoff.column().name()))
        + " < "
        + time(cutoff, SqlSyntax.SPARK.quoteText(cutoff.bound().value()));
  }

  private static String time(Cutoff cutoff, String cell) {
    String format = cutoff.format();
    if (format == null) {
      return "CAST(%s AS %s)"
          .formatted(cell, SparkSchemaUtil.convert(cutoff.column().type()).sql());
    }
    return TimeFormat.parse(format).isEpoch()
        ? "TRY_CAST(%s AS BIGINT)".formatted(cell)
        : "try_to_timestamp(CAST(%s AS STRING), %s)"
            .formatted(cell, SqlSyntax.SPARK.quoteText(format));
  }

  private Row first(MaintainedTable table, String query) {
    return jobs.run("delete from " + table.name(), () -> sql.statement(query).first());
  }

  private static String quoted(MaintainedTable table) {
    return SqlSyntax.SPARK.quoteName(table.name().parts());
  }
}
