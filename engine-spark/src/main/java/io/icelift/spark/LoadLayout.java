package io.icelift.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.lake.LakeTarget;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.TargetRows;
import io.icelift.load.Columns;
import io.icelift.spark.sql.TaskSql;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * How a plan's rows get into its target.
 *
 * @param table as it will be once it has the plan's shape
 * @param aged the rows that lie before its cutoff
 */
record LoadLayout(Table table, RowMapping mapping, @Nullable RowScope aged, StagedFiles files) {

  static LoadLayout of(LoadPlan plan, ZoneId zone, SparkJobs jobs, TaskSql sql) {
    Table table = ((LakeTarget) plan.target()).preview(plan.schemaChange().shape());
    Destination destination = Destination.of(table, Columns.names(plan.columns()), plan.task());
    Intake intake = Intake.of(plan, table, destination.columns(), zone, jobs, sql);
    return new LoadLayout(
        table,
        intake.mapping(),
        intake.aged(),
        new StagedFiles(destination, jobs.context().sc().collectionAccumulator()));
  }

  List<String> agedNote(long rows) {
    return rows == 0
        ? List.of()
        : List.of("Rows left out as aged (" + requireNonNull(aged).text() + "): " + rows + ".");
  }

  /** The files that may hold such rows, but for those of other appends that share the table. */
  static List<FileScanTask> ownFiles(LoadPlan plan, Table table, Expression rows) {
    Set<String> others =
        plan.matching() instanceof Matching.ByContent append
            ? append.otherWriters().stream().map(Destination::ownerOf).collect(toSet())
            : Set.of();
    return TargetRows.plan(table, rows).stream()
        .filter(task -> !others.contains(Destination.ownerOf(task.file())))
        .toList();
  }
}
