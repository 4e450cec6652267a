package io.icelift.spark;

import static java.util.stream.Collectors.toSet;

import io.icelift.engine.Prospect;
import io.icelift.engine.Sample;
import io.icelift.lake.inspect.ColumnScan;
import io.icelift.lake.inspect.FileRows;
import io.icelift.lake.inspect.Hashes;
import io.icelift.lake.inspect.Repeats;
import io.icelift.lake.inspect.RowPart;
import io.icelift.lake.inspect.RowSet;
import io.icelift.lake.inspect.ScopedRows;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.row.ValueConversions;
import io.icelift.lake.write.Delta;
import io.icelift.load.Columns;
import io.icelift.spark.sql.DisplayRows;
import io.icelift.spark.sql.PartsTable;
import io.icelift.spark.sql.TaskSql;
import io.icelift.watermark.Mark;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.iceberg.relocated.com.google.common.collect.Lists;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * Answers from the files' statistics where they tell, and otherwise reads just the columns in
 * question. Only a query goes through Spark SQL.
 */
final class SparkProspect implements Prospect {
  private static final String STEP = "run the check";

  private final SparkJobs jobs;
  private final TaskSql sql;
  private final RowFeeds feeds;
  private final Schema columns;
  private final RowSet before;
  private final RowSet after;
  private final PartsTable view;

  SparkProspect(
      SparkJobs jobs, TaskSql sql, RowFeeds feeds, Schema columns, RowSet before, RowSet after) {
    this.jobs = jobs;
    this.sql = sql;
    this.feeds = feeds;
    this.columns = columns;
    this.before = before;
    this.after = after;
    this.view = new PartsTable(VIEW, columns, () -> after.parts(Expressions.alwaysTrue()));
  }

  /** Of a table with a delta that is not committed. */
  static Prospect of(
      Table table, Delta delta, boolean replacesAll, SparkJobs jobs, TaskSql sql, RowFeeds feeds) {
    return new SparkProspect(
        jobs,
        sql,
        feeds,
        table.schema(),
        rowsOf(table, Delta.EMPTY, false, jobs),
        rowsOf(table, delta, replacesAll, jobs));
  }

  /** As {@link FileRows}, in parts that suit this Spark. */
  static RowSet rowsOf(Table table, Delta delta, boolean replacesAll, SparkJobs jobs) {
    return new FileRows(table, delta, replacesAll, files -> FileTasks.of(files, jobs.context()));
  }

  static long count(RowSet rows, SparkJobs jobs) {
    return rows.rows(
        parts -> each(parts, ColumnScan::count, jobs).stream().mapToLong(Long::longValue).sum());
  }

  /** In a task: the part's rows, which stay open until the task ends. */
  static Iterator<StructLike> open(RowPart part, Schema columns) {
    CloseableIterable<StructLike> rows = part.read(columns);
    var unused =
        TaskWatch.atEnd(
            () -> {
              try {
                rows.close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return rows.iterator();
  }

  @Override
  public Prospect within(String condition) {
    RowScope scope = jobs.run(STEP, () -> sql.scope(condition, columns));
    return new SparkProspect(
        jobs,
        sql,
        feeds,
        columns,
        new ScopedRows(before, columns, scope),
        new ScopedRows(after, columns, scope));
  }

  @Override
  public long rowsBefore() {
    return count(before, jobs);
  }

  @Override
  public long rows() {
    return count(after, jobs);
  }

  @Override
  public Finding nulls(String name, List<String> shown) {
    NestedField column = column(name);
    ColumnScan scan = new ColumnScan(column);
    Schema wide = Columns.project(columns, shown);
    return sum(
        column.type().isPrimitiveType() ? Expressions.isNull(name) : Expressions.alwaysTrue(),
        part -> scan.find(part, Objects::isNull, wide));
  }

  @Override
  public Finding others(String name, List<String> values, List<String> shown) {
    NestedField column = column(name);
    ColumnScan scan = new ColumnScan(column);
    Schema wide = Columns.project(columns, shown);
    Set<Object> accepted =
        values.stream()
            .map(text -> ValueConversions.parse(text, column.type(), ZoneOffset.UTC))
            .collect(toSet());
    return sum(
        Expressions.alwaysTrue(),
        part ->
            scan.find(
                part,
                value ->
                    value != null
                        && !accepted.contains(
                            value instanceof CharSequence ? value.toString() : value),
                wide));
  }

  @Override
  public Finding repeats(List<String> names) {
    Repeats repeats = new Repeats(Columns.project(columns, names));
    List<RowPart> parts = after.parts(Expressions.alwaysTrue());
    int cut = Hashes.partsFor(rows());
    Repeats.Suspects suspects =
        Repeats.Suspects.sum(
            jobs.run(
                STEP,
                () ->
                    HashJob.run(
                        Rdds.mapPartitions(
                            Rdds.of(jobs.context(), parts),
                            part -> Hashes.inBlocks(hashes(part.next(), repeats), cut)),
                        cut,
                        Repeats.Suspects::in)));
    return suspects.count() == 0
        ? Finding.NOTHING
        : repeats.confirm(suspects, each(parts, part -> repeats.count(part, suspects), jobs));
  }

  @Override
  public @Nullable Mark largest(String name, Mark atMost) {
    ColumnScan scan = new ColumnScan(column(name));
    OptionalLong known = after.largeValue(scan.column(), atMost.value());
    Expression larger =
        Expressions.and(
            known.isPresent()
                ? Expressions.greaterThan(name, known.getAsLong())
                : Expressions.alwaysTrue(),
            Expressions.lessThanOrEqual(name, atMost.value()));
    long largest =
        each(after.parts(larger), part -> scan.largest(part, atMost.value()), jobs).stream()
            .reduce(known.orElse(Long.MIN_VALUE), Math::max);
    return largest == Long.MIN_VALUE ? null : new Mark(atMost.kind(), largest);
  }

  @Override
  public Finding query(String query) {
    long count = with(query, Dataset::count);
    return count == 0
        ? Finding.NOTHING
        : new Finding(
            count,
            with(
                query,
                rows ->
                    new Sample(
                        List.of(rows.columns()),
                        Lists.newArrayList(DisplayRows.of(rows.limit(ROWS_SHOWN))))));
  }

  @Override
  public boolean readsOtherTables(String query) {
    return with(query, view::hasCompanyIn);
  }

  private <T> T with(String query, Function<Dataset<Row>, T> use) {
    try {
      return jobs.run(
          STEP,
          () -> {
            view.register(sql.session());
            return use.apply(sql.query(query, null, null));
          });
    } finally {
      feeds.release();
    }
  }

  private NestedField column(String name) {
    return Columns.find(columns, name).orElseThrow();
  }

  private Finding sum(Expression filter, Rdds.Step<RowPart, Finding> search) {
    List<Finding> found =
        each(after.parts(filter), search, jobs).stream().filter(it -> it.count() > 0).toList();
    return found.isEmpty()
        ? Finding.NOTHING
        : new Finding(
            found.stream().mapToLong(Finding::count).sum(),
            new Sample(
                found.get(0).sample().columns(),
                found.stream()
                    .flatMap(it -> it.sample().rows().stream())
                    .limit(ROWS_SHOWN)
                    .toList()));
  }

  private static <T> List<T> each(List<RowPart> parts, Rdds.Step<RowPart, T> step, SparkJobs jobs) {
    return parts.isEmpty()
        ? List.of()
        : jobs.run(
            STEP,
            () -> Rdds.collect(Rdds.of(jobs.context(), parts), part -> step.apply(part.next())));
  }

  private static Iterator<Long> hashes(RowPart part, Repeats repeats) {
    Iterator<@Nullable Bytes> packed =
        Iterators.transform(open(part, repeats.columns()), repeats.packer()::apply);
    return Iterators.transform(Iterators.filter(packed, Bytes.class), Bytes::hash);
  }
}
