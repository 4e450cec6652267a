package io.icelift.spark;

import static java.util.Objects.requireNonNull;

import io.icelift.column.ColumnRules;
import io.icelift.engine.RowCursor;
import io.icelift.engine.Rows;
import io.icelift.engine.SourceTable;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.spark.sql.MaskedQueries;
import io.icelift.spark.sql.SourcePartition;
import io.icelift.spark.sql.SourceReads;
import io.icelift.spark.sql.TaskSql;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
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
 * goes straight to its splits; all else goes through Spark SQL. Rows leave here masked.
 */
final class RowFeeds {
  private final Rows rows;
  private final ColumnRules rules;
  private final SparkJobs jobs;
  private final TaskSql sql;
  private final SourceReads reads;
  private long invalidInSql;

  RowFeeds(Rows rows, ColumnRules rules, SparkJobs jobs, TaskSql sql, SourceReads reads) {
    this.rows = rows;
    this.rules = rules;
    this.jobs = jobs;
    this.sql = sql;
    this.reads = reads;
  }

  /** Whether a database vouches that no two rows have one primary key. */
  boolean enforcesSourceKey() {
    return rows instanceof Rows.Copy copy && SourceReads.isInDatabase(copy.source());
  }

  /**
   * The rows to load.
   *
   * @param flagged for a copy: whether its condition becomes a last cell instead of a filter
   */
  JavaRDD<RowCursor> rows(boolean flagged) {
    return ruled(clearRows(flagged), rows.schema(), loadedColumns(), flagged);
  }

  private JavaRDD<RowCursor> clearRows(boolean flagged) {
    List<String> columns = Columns.names(rows.schema());
    if (rows instanceof Rows.Copy copy) {
      return table(copy.source(), columns, copy.window(), copy.condition(), flagged);
    }
    Rows.Query query = (Rows.Query) rows;
    return cursors(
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
    return ruled(
        cursors(
            sql.table(requireNonNull(query.source()), query.window())
                .select(cells.toArray(Column[]::new))),
        rows.schema(),
        loadedColumns(),
        true);
  }

  /** These loaded columns of every row that the source has, whatever the window and SQL. */
  JavaRDD<RowCursor> sourceKeys(List<String> key) {
    List<String> read = key.stream().filter(name -> rules.added(name).isEmpty()).toList();
    return ruled(clearKeys(read), Columns.project(rows.schema(), read), key, false);
  }

  private JavaRDD<RowCursor> clearKeys(List<String> key) {
    if (rows instanceof Rows.Query query) {
      List<String> origins = key.stream().map(query.shape().passedThrough()::get).toList();
      return table(requireNonNull(query.source()), origins, null, null, false);
    }
    return table(requireNonNull(rows.source()), key, null, null, false);
  }

  /** Runs the job of a reading, and ends that. A failure shows no value that a mask hides. */
  <T> T reading(String step, Supplier<T> job) {
    try {
      return jobs.run(step, job);
    } catch (IceliftException e) {
      throw rules.hidesValues() && !enforcesSourceKey() ? MaskedQueries.hidingValues(e) : e;
    } finally {
      release();
    }
  }

  /** As {@link #reading}, for a job without a result. */
  void read(String step, Runnable job) {
    reading(
        step,
        () -> {
          job.run();
          return true;
        });
  }

  /** Ends a reading. */
  void release() {
    invalidInSql = reads.release();
  }

  /** The invalid values of the last reading that its cursors could not count. */
  long invalidInSql() {
    return invalidInSql;
  }

  private List<String> loadedColumns() {
    return Columns.names(rules.applyTo(rows.schema()));
  }

  private JavaRDD<RowCursor> ruled(
      JavaRDD<RowCursor> clear, Schema read, List<String> wanted, boolean flagged) {
    ColumnRules shipped = rules;
    return shipped.equals(ColumnRules.NONE)
        ? clear
        : Rdds.mapPartitions(
            clear,
            cursor -> List.of(shipped.applyTo(cursor.next(), read, wanted, flagged)).iterator());
  }

  private JavaRDD<RowCursor> cursors(Dataset<Row> result) {
    JavaRDD<RowCursor> cursors = TaskSql.cursors(result);
    return rules.hidesValues()
        ? Rdds.mapPartitions(
            cursors, cursor -> List.of(MaskedQueries.hidingValues(cursor.next())).iterator())
        : cursors;
  }

  private JavaRDD<RowCursor> table(
      SourceTable source,
      List<String> columns,
      @Nullable Window window,
      @Nullable String condition,
      boolean flagged) {
    if (SourceReads.isInDatabase(source)) {
      List<SourcePartition> partitions =
          reads
              .read(source, window, columns, Expressions.alwaysTrue(), condition, flagged)
              .partitions();
      return Rdds.mapPartitions(
          Rdds.of(jobs.context(), partitions),
          partition -> List.of(partition.next().open()).iterator());
    }
    Dataset<Row> all = sql.table(source, window);
    List<Column> cells = new ArrayList<>(columns.stream().map(TaskSql::column).toList());
    if (flagged) {
      cells.add(functions.expr("CASE WHEN (" + condition + ") THEN TRUE ELSE FALSE END"));
    }
    Dataset<Row> result =
        (condition == null || flagged ? all : all.where(condition))
            .select(cells.toArray(Column[]::new));
    if (condition != null && rules.hidesValues()) {
      MaskedQueries.refuseLeaks(result, condition, rules.masks().keySet());
    }
    return cursors(result);
  }
}
