package io.icelift.spark;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.RowCursor;
import io.icelift.engine.Rows;
import io.icelift.engine.SourceTable;
import io.icelift.jdbc.JdbcSplit;
import io.icelift.jdbc.JdbcTable;
import io.icelift.jdbc.ScanRequest;
import io.icelift.load.Columns;
import io.icelift.spark.sql.SourceReads;
import io.icelift.spark.sql.TaskSql;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.spark.SparkSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/**
 * The readings that a load can ask for, each as one cursor per partition. A copy from a datasource
 * goes straight to its splits; all else goes through Spark SQL.
 */
final class RowFeeds {
  private final Rows rows;
  private final SparkJobs jobs;
  private final TaskSql sql;
  private final SourceReads reads;

  RowFeeds(Rows rows, SparkJobs jobs, TaskSql sql, SourceReads reads) {
    this.rows = rows;
    this.jobs = jobs;
    this.sql = sql;
    this.reads = reads;
  }

  /** Whether a database vouches that no two rows have one primary key. */
  boolean enforcesSourceKey() {
    return rows instanceof Rows.Copy copy && copy.source() instanceof JdbcTable;
  }

  /**
   * The rows to load.
   *
   * @param flagged for a copy: whether its condition becomes a last cell instead of a filter
   */
  JavaRDD<RowCursor> rows(boolean flagged) {
    List<String> columns = Columns.names(rows.schema());
    if (rows instanceof Rows.Copy copy) {
      return table(copy.source(), columns, copy.window(), copy.condition(), flagged);
    }
    Rows.Query query = (Rows.Query) rows;
    return TaskSql.cursors(
        sql.query(query.sql(), query.source(), query.window())
            .select(columns.stream().map(TaskSql::column).toArray(Column[]::new)));
  }

  /** Every row in a query's window as if the query left it out: flagged, with just these cells. */
  JavaRDD<RowCursor> windowAsLeftOut(List<String> identifying) {
    Rows.Query query = (Rows.Query) rows;
    List<Column> cells = new ArrayList<>();
    for (NestedField column : rows.schema().columns()) {
      String origin = query.shape().passedThrough().get(column.name());
      cells.add(
          origin != null && identifying.contains(column.name())
              ? TaskSql.column(origin)
              : functions.lit(null).cast(SparkSchemaUtil.convert(column.type())));
    }
    cells.add(functions.lit(false));
    return TaskSql.cursors(
        sql.table(requireNonNull(query.source()), query.window())
            .select(cells.toArray(Column[]::new)));
  }

  /** These loaded columns of every row that the source has, whatever the window and SQL. */
  JavaRDD<RowCursor> sourceKeys(List<String> key) {
    if (rows instanceof Rows.Query query) {
      List<String> origins = key.stream().map(query.shape().passedThrough()::get).toList();
      return table(requireNonNull(query.source()), origins, null, null, false);
    }
    return table(((Rows.Copy) rows).source(), key, null, null, false);
  }

  /** Ends a reading. Gives the number of invalid values that its cursors could not count. */
  long release() {
    return reads.release();
  }

  private JavaRDD<RowCursor> table(
      SourceTable source,
      List<String> columns,
      @Nullable Window window,
      @Nullable String condition,
      boolean flagged) {
    if (source instanceof JdbcTable table) {
      Expression within = window == null ? Expressions.alwaysTrue() : window.toExpression();
      List<JdbcSplit> splits =
          reads
              .read(
                  table,
                  new ScanRequest(columns, within, Expressions.alwaysTrue(), condition, flagged))
              .splits();
      return Rdds.mapPartitions(
          Rdds.of(jobs.context(), splits),
          split -> List.of(TaskWatch.guard(split.next().open())).iterator());
    }
    Dataset<Row> all = sql.table(source, window);
    List<Column> cells = new ArrayList<>(columns.stream().map(TaskSql::column).toList());
    if (flagged) {
      cells.add(functions.expr("CASE WHEN (" + condition + ") THEN TRUE ELSE FALSE END"));
    }
    return TaskSql.cursors(
        (condition == null || flagged ? all : all.where(condition))
            .select(cells.toArray(Column[]::new)));
  }
}
