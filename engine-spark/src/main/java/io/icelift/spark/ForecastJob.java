package io.icelift.spark;

import io.icelift.engine.Forecast;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.RowCursor;
import io.icelift.engine.Rows;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceTable;
import io.icelift.jdbc.JdbcTable;
import io.icelift.lake.inspect.Hashes;
import io.icelift.lake.inspect.KeyFates;
import io.icelift.lake.inspect.KeyFates.Role;
import io.icelift.lake.inspect.KeyTally;
import io.icelift.lake.inspect.RowPart;
import io.icelift.lake.inspect.RowSet;
import io.icelift.lake.row.Block;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import io.icelift.watermark.Window;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a load would read and delete. Of its columns it reads at most the key, and the one
 * that aging goes by.
 */
final class ForecastJob {
  private static final long FEWEST_ROWS_ESTIMATED = 1_000_000;

  private final LoadPlan plan;
  private final RowMapping mapping;
  private final @Nullable RowScope aged;
  private final RowSet target;
  private final SparkJobs jobs;
  private final SparkPreview source;
  private final long targetRows;
  private final Matching.Presence presence;
  private final List<String> key;
  private final int parts;
  private final List<Kept<KeyTally, Block>> readings = new ArrayList<>();

  private record Count(int splits, long rows, long kept, long aged) {}

  ForecastJob(LoadPlan plan, Intake intake, RowSet target, SparkJobs jobs, SparkPreview source) {
    this.plan = plan;
    this.mapping = intake.mapping();
    this.aged = intake.aged();
    this.target = target;
    this.jobs = jobs;
    this.source = source;
    this.targetRows = SparkProspect.count(target, jobs);
    Matching.ByKey upsert =
        !plan.clears() && targetRows > 0 && plan.matching() instanceof Matching.ByKey it
            ? it
            : null;
    this.presence = upsert == null ? Matching.Presence.ASSUMED : upsert.presence();
    this.key =
        upsert != null && (syncsDeletes() || plan.rows().deletesLeftOut())
            ? upsert.key()
            : List.of();
    this.parts = Hashes.partsFor(targetRows + Math.max(targetRows, estimate(plan.rows().source())));
  }

  Forecast run() {
    try {
      return plan.rows() instanceof Rows.Copy copy ? of(copy) : of((Rows.Query) plan.rows());
    } finally {
      readings.forEach(Kept::close);
    }
  }

  private Forecast of(Rows.Copy copy) {
    Window window = copy.window();
    Rows narrow = new Rows.Copy(copy.source(), columnsRead(), window, copy.condition(), false);
    long estimate = estimate(copy.source());
    boolean flagged = copy.condition() != null;
    if (!flagged
        && aged == null
        && key.isEmpty()
        && (window == null || window.isUnbounded())
        && estimate >= FEWEST_ROWS_ESTIMATED) {
      int splits = source.reading(narrow, feeds -> feeds.rows(false).getNumPartitions());
      return new Forecast(splits, estimate, estimate, 0, true, targetRows, deleted(narrow, false));
    }
    Role dropped = copy.deletesLeftOut() ? Role.LEFT_OUT : null;
    Count count =
        read(
            narrow,
            feeds -> feeds.rows(flagged),
            loadedOf(narrow),
            key,
            flagged,
            Role.KEPT,
            dropped);
    long deleted = deleted(narrow, dropped != null && count.kept() - count.aged() < count.rows());
    return new Forecast(
        count.splits(), count.rows(), count.kept(), count.aged(), false, targetRows, deleted);
  }

  private Forecast of(Rows.Query query) {
    SourceTable table = query.source();
    Rows narrow =
        new Rows.Query(query.sql(), table, query.shape(), columnsRead(), query.window(), false);
    boolean leavesOut = query.deletesLeftOut() && !key.isEmpty();
    Count window = null;
    if (leavesOut) {
      window =
          read(
              narrow,
              feeds -> feeds.windowAsLeftOut(key),
              loadedOf(narrow),
              key,
              false,
              Role.LEFT_OUT,
              null);
    } else if (table != null) {
      Rows all = new Rows.Copy(table, new Schema(), query.window(), null, false);
      window =
          read(all, feeds -> feeds.rows(false), List.of(), List.of(), false, Role.PRESENT, null);
    }
    Count given =
        read(narrow, feeds -> feeds.rows(false), loadedOf(narrow), key, false, Role.KEPT, null);
    return new Forecast(
        window == null ? null : window.splits(),
        window == null ? null : window.rows(),
        given.kept(),
        given.aged(),
        false,
        targetRows,
        deleted(narrow, leavesOut));
  }

  private long deleted(Rows narrow, boolean anyLeftOut) {
    RowScope scope = mapping.scope();
    if (plan.clears() && (scope == null || targetRows == 0)) {
      return targetRows;
    }
    if (!plan.clears() && (key.isEmpty() || !(anyLeftOut || syncsDeletes()))) {
      return 0;
    }
    if (presence == Matching.Presence.SOURCE_KEYS) {
      read(narrow, feeds -> feeds.sourceKeys(key), key, key, false, Role.PRESENT, null);
    }
    List<RowPart> inScope =
        target.parts(scope == null ? Expressions.alwaysTrue() : scope.pruning());
    return jobs.run(
        "read " + plan.target().name(),
        () ->
            count(Rdds.of(jobs.context(), inScope), mapping.target(), scope).stream()
                .mapToLong(Long::longValue)
                .sum());
  }

  /** Of the target's rows in scope, all if the load clears them, else those whose key goes. */
  private List<Long> count(JavaRDD<RowPart> stored, Schema loaded, @Nullable RowScope scope) {
    Schema columns =
        Columns.project(
            loaded,
            Stream.concat(key.stream(), scope == null ? Stream.empty() : scope.columns().stream())
                .toList());
    JavaRDD<StructLike> rows =
        Rdds.mapPartitions(
            stored,
            part -> {
              Iterator<StructLike> all = SparkProspect.open(part.next(), columns);
              return scope == null ? all : Iterators.filter(all, scope.tester(columns)::test);
            });
    if (plan.clears()) {
      return Rdds.collect(rows, some -> (long) Iterators.size(some));
    }
    List<String> keyColumns = key;
    int cut = parts;
    JavaRDD<Block> blocks =
        Rdds.mapPartitions(
            rows,
            some -> {
              RowCodec codec = new RowCodec(columns, keyColumns);
              Bytes packed = new Bytes();
              return Hashes.inBlocks(
                  Iterators.transform(
                      some, row -> Role.TARGET.mark(codec.write(row, packed.clear()).hash())),
                  cut);
            });
    for (Kept<KeyTally, Block> reading : readings) {
      blocks = blocks.union(reading.items());
    }
    return HashJob.run(blocks, parts, new KeyFates(syncsDeletes())::deleted);
  }

  /** Counts the rows of a feed, and keeps the hashes of their keys. See {@link KeyTally#hashes}. */
  private Count read(
      Rows rows,
      Function<RowFeeds, JavaRDD<RowCursor>> feed,
      List<String> columns,
      List<String> hashed,
      boolean flagged,
      Role kept,
      @Nullable Role dropped) {
    KeyTally.Rules rules =
        new KeyTally.Rules(
            mapping.only(columns), hashed, flagged, kept, dropped, kept == Role.KEPT ? aged : null);
    int cut = parts;
    Rdds.Step<Iterator<RowCursor>, Iterator<Serializable>> step =
        cursor -> {
          KeyTally tally = new KeyTally();
          return Kept.summaryLast(Hashes.inBlocks(tally.hashes(cursor.next(), rules), cut), tally);
        };
    Kept<KeyTally, Block> reading =
        source.reading(
            rows,
            feeds ->
                Kept.run(Rdds.mapPartitions(feed.apply(feeds), step), KeyTally.class, Block.class));
    readings.add(reading);
    List<KeyTally> splits = reading.summaries();
    return new Count(
        splits.size(),
        splits.stream().mapToLong(KeyTally::rows).sum(),
        splits.stream().mapToLong(KeyTally::kept).sum(),
        splits.stream().mapToLong(KeyTally::aged).sum());
  }

  private boolean syncsDeletes() {
    return presence != Matching.Presence.ASSUMED;
  }

  /**
   * The columns of the key and of aging that come from the source or the query, and are not added.
   */
  private Schema columnsRead() {
    Schema read = plan.rows().schema();
    return Columns.project(
        read,
        Stream.concat(key.stream(), aged == null ? Stream.empty() : aged.columns().stream())
            .distinct()
            .filter(name -> Columns.find(read, name).isPresent())
            .toList());
  }

  private List<String> loadedOf(Rows rows) {
    return Columns.names(plan.rules().applyTo(rows.schema()));
  }

  private static long estimate(@Nullable SourceTable source) {
    if (source instanceof ShardedSource sharded) {
      return sharded.shards().stream().mapToLong(shard -> estimate(shard.table())).sum();
    }
    return source instanceof JdbcTable table ? table.estimatedRows() : 0;
  }
}
