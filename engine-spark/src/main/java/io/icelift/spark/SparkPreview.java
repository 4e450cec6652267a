package io.icelift.spark;

import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Rehearsal;
import io.icelift.engine.RowCursor;
import io.icelift.engine.Rows;
import io.icelift.lake.LakeTarget;
import io.icelift.lake.inspect.PackedRows;
import io.icelift.lake.inspect.RowSet;
import io.icelift.lake.row.Block;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapper;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Delta;
import io.icelift.load.Columns;
import io.icelift.spark.sql.SourceReads;
import io.icelift.spark.sql.TaskSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/** Reads for a plan as its load would, and writes nothing. */
final class SparkPreview {
  private final LoadPlan plan;
  private final SparkJobs jobs;
  private final TaskSql sql;
  private final SourceReads reads;
  private final Intake intake;
  private final RowSet before;

  SparkPreview(LoadPlan plan, ZoneId zone, SparkJobs jobs, TaskSql sql, SourceReads reads) {
    this.plan = plan;
    this.jobs = jobs;
    this.sql = sql;
    this.reads = reads;
    // Asking for a table that does not exist would create its namespace.
    Table table =
        plan.target().schema() == null
            ? null
            : ((LakeTarget) plan.target()).preview(plan.schemaChange().shape());
    Schema columns = Columns.project(plan.schemaChange().result(), Columns.names(plan.columns()));
    this.intake = Intake.of(plan, table, columns, zone, jobs, sql);
    this.before =
        table == null
            ? new PackedRows(columns, List.of())
            : SparkProspect.rowsOf(table, Delta.EMPTY, false, jobs);
  }

  Forecast forecast() {
    return new ForecastJob(plan, intake, before, jobs, this).run();
  }

  Rehearsal rehearse(int limit) {
    PackedRows rows =
        new PackedRows(intake.mapping().target(), limit == 0 ? List.of() : first(limit));
    return new Rehearsal(
        rows.toSample(),
        new SparkProspect(
            jobs, sql, feeds(plan.rows()), plan.schemaChange().result(), before, rows));
  }

  /** One reading of the plan's rows, or of others from its source. */
  <T> T reading(Rows rows, Function<RowFeeds, T> job) {
    RowFeeds feeds = feeds(rows);
    return feeds.reading("read the rows for " + plan.target().name(), () -> job.apply(feeds));
  }

  private RowFeeds feeds(Rows rows) {
    return new RowFeeds(rows, plan.rules(), jobs, sql, reads);
  }

  private List<Block> first(int limit) {
    reads.stopSplitting();
    if (Rehearsal.cutsSource(plan.rows())) {
      sql.limitSource(limit);
    }
    RowMapping mapping = intake.mapping();
    RowScope aged = intake.aged();
    return reading(
        plan.rows(),
        feeds ->
            Rdds.collect(
                    Rdds.inOnePartition(feeds.rows(false)),
                    cursors -> take(cursors, limit, mapping, aged))
                .get(0));
  }

  private static List<Block> take(
      Iterator<RowCursor> cursors, int limit, RowMapping mapping, @Nullable RowScope aged) {
    RowMapper mapper = new RowMapper(mapping);
    RowCodec codec = new RowCodec(mapping.target(), Columns.names(mapping.target()));
    Predicate<StructLike> isAged = aged == null ? row -> false : aged.tester(mapping.target());
    List<Block> rows = new ArrayList<>();
    while (rows.size() < limit && cursors.hasNext()) {
      RowCursor cursor = cursors.next();
      while (rows.size() < limit && cursor.next()) {
        StructLike row = mapper.map(cursor.row());
        if (!isAged.test(row)) {
          rows.add(new Block(0, codec.write(row, new Bytes()).toArray()));
        }
      }
    }
    return rows;
  }
}
