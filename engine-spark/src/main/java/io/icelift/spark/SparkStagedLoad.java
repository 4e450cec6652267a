package io.icelift.spark;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.Prospect;
import io.icelift.engine.Rows;
import io.icelift.engine.StagedLoad;
import io.icelift.engine.TableShape;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeTarget;
import io.icelift.lake.Publisher;
import io.icelift.lake.merge.Census;
import io.icelift.lake.merge.MergeRules;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.RowDeleter;
import io.icelift.lake.write.TargetRows;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.spark.sql.TaskSql;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stages a plan as uncommitted files, and publishes them. */
final class SparkStagedLoad implements StagedLoad {
  private static final Logger LOG = LoggerFactory.getLogger(SparkStagedLoad.class);
  private static final int MOST_COMPACTIONS = 3;

  private final LoadPlan plan;
  private final SparkJobs jobs;
  private final TaskSql sql;
  private final RowFeeds feeds;
  private final Publisher publisher;
  private final StagedFiles files;
  private final RowMapping mapping;
  private final String step;
  private final SparkMaintenance maintenance;
  private final LoadLayout layout;
  private Table table;
  private StreamJob.Result streamed = StreamJob.Result.NOTHING;
  private @Nullable MergeJob merge;
  private Delta delta = Delta.EMPTY;
  private long rowsCleared;
  private long invalidInSql;

  private SparkStagedLoad(
      LoadPlan plan,
      ZoneId zone,
      SparkJobs jobs,
      TaskSql sql,
      RowFeeds feeds,
      SparkMaintenance maintenance) {
    this.plan = plan;
    this.jobs = jobs;
    this.sql = sql;
    this.feeds = feeds;
    this.maintenance = maintenance;
    this.step = "load " + plan.target().name();
    TableShape shape = plan.schemaChange().shape();
    this.publisher = new Publisher((LakeTarget) plan.target(), plan.task(), plan.state(), shape);
    this.layout = LoadLayout.of(plan, zone, jobs, sql);
    this.table = layout.table();
    this.mapping = layout.mapping();
    this.files = layout.files();
  }

  static StagedLoad stage(
      LoadPlan plan,
      ZoneId zone,
      SparkJobs jobs,
      TaskSql sql,
      RowFeeds feeds,
      SparkMaintenance maintenance) {
    SparkStagedLoad load = new SparkStagedLoad(plan, zone, jobs, sql, feeds, maintenance);
    try {
      load.read();
      load.match();
      return load;
    } catch (RuntimeException e) {
      load.close();
      throw e;
    }
  }

  @Override
  public Counts counts() {
    Census census = merge == null ? null : merge.census();
    long wanted = census == null ? streamed.delta().rowsWritten() : census.rows();
    // An upsert counts aged rows among those left out.
    boolean flagged = plan.rows() instanceof Rows.Copy && plan.matching() instanceof Matching.ByKey;
    long read = wanted + (census != null && flagged ? census.leftOut() : agedRows());
    long invalid =
        invalidInSql + (census == null ? streamed.invalidValues() : census.invalidValues());

    Long present = null;
    if (plan.clears() || plan.syncsDeletes()) {
      present = wanted + (census == null ? 0 : census.present());
    }
    return new Counts(
        read, delta.rowsWritten(), delta.rowsDeleted() + rowsCleared, invalid, present);
  }

  @Override
  public Prospect prospect() {
    return SparkProspect.of(table, delta, plan.replacesAll(), jobs, sql, feeds);
  }

  @Override
  public @Nullable Long publish() {
    for (int compactions = 0; compactions <= MOST_COMPACTIONS; compactions++) {
      if (publisher.publish(delta, footprint()) instanceof Publisher.Outcome.Published published) {
        return published.snapshotId();
      }
      table = publisher.base().preview(plan.schemaChange().shape());
      files.discardAllBut(streamed.delta().newFiles());
      match();
    }
    throw new IceliftException(
        Fault.PASSING,
        plan.target().name()
            + " was compacted again and again during this load, so nothing was published. Run it again.");
  }

  @Override
  public List<String> notes() {
    return layout.agedNote(agedRows());
  }

  @Override
  public void keepUp(WritePermit permit, Consumer<MaintenanceResult> results) {
    boolean addedToOldFiles = plan.target().hasRows() && !plan.replacesAll();
    maintenance.afterLoad(
        plan.target().name(),
        requireNonNull(publisher.published()),
        addedToOldFiles,
        permit,
        results);
  }

  @Override
  public void close() {
    try {
      files.discardAllBut(publisher.mayHaveLanded() ? delta.newFiles() : Set.of());
      if (merge != null) {
        merge.close();
      }
    } catch (RuntimeException e) {
      LOG.warn("Could not remove all staged files of {}", plan.target().name(), e);
    }
  }

  private long agedRows() {
    return merge == null ? streamed.aged() : merge.census().aged();
  }

  /** The one reading of the source. */
  private void read() {

    boolean mayRepeatKeys =
        plan.matching() instanceof Matching.ByKey byKey
            && !(byKey.keyIsSourceKey()
                && feeds.enforcesSourceKey()
                && byKey.shardColumn() == null);
    if (plan.matching() instanceof Matching.None || !(plan.meetsTarget() || mayRepeatKeys)) {
      streamed =
          feeds.reading(
              step, () -> new StreamJob(files, mapping, layout.aged()).run(feeds.rows(false)));
      invalidInSql = feeds.invalidInSql();
      return;
    }
    MergeJob job =
        new MergeJob(
            jobs.context(),
            MergeRules.of(plan, mapping.target(), mapping.scope(), layout.aged()),
            mapping,
            files);
    merge = job;
    for (MergeFeed feed : MergeFeed.of(plan, feeds, plan.meetsTarget())) {
      feeds.read(step, () -> job.take(feed.cursors().get(), feed.shape()));
      if (feed.hasTheRows()) {
        invalidInSql = feeds.invalidInSql();
      }
    }
  }

  /** All that depends on the target's files, and so is done again if they are compacted. */
  private void match() {
    List<Delta> parts = new ArrayList<>(List.of(streamed.delta()));
    MergeJob job = merge;
    if (job != null) {
      parts.add(jobs.run(step, () -> job.run(candidates(job))));
    }
    RowScope scope = mapping.scope();
    if (plan.clears() && scope != null) {
      parts.add(
          jobs.run(
              step,
              () -> clear(jobs.context(), TargetRows.plan(table, scope.pruning()), files, scope)));
    } else if (plan.clears()) {
      rowsCleared =
          TargetRows.plan(table, Expressions.alwaysTrue()).stream()
              .mapToLong(RowDeleter::liveRows)
              .sum();
    }
    delta = Delta.sum(parts);
  }

  private List<FileScanTask> candidates(MergeJob job) {
    return plan.clears() ? List.of() : LoadLayout.ownFiles(plan, table, job.targetRows());
  }

  private Publisher.Footprint footprint() {
    RowScope scope = mapping.scope();
    if (plan.clears()) {
      return scope == null
          ? Publisher.Footprint.REPLACING_ALL
          : Publisher.Footprint.of(scope.pruning());
    }
    if (plan.matching() instanceof Matching.ByContent) {
      return Publisher.Footprint.of(Expressions.alwaysFalse());
    }
    return new Publisher.Footprint(
        merge == null ? Expressions.alwaysTrue() : merge.targetRows(),
        false,
        plan.syncsDeletes() && scope == null);
  }

  private static Delta clear(
      JavaSparkContext spark, List<FileScanTask> candidates, StagedFiles files, RowScope scope) {
    if (candidates.isEmpty()) {
      return Delta.EMPTY;
    }
    return Delta.sum(
        Rdds.collect(
            Rdds.of(spark, FileTasks.of(candidates, spark)),
            group ->
                files.write(
                    taskFiles ->
                        Delta.sum(
                            group.next().stream()
                                .map(
                                    file ->
                                        RowDeleter.delete(
                                            taskFiles,
                                            file,
                                            TargetRows.inScope(files.destination(), file, scope)))
                                .toList()))));
  }
}
