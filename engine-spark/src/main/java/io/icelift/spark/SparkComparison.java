package io.icelift.spark;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.Comparison;
import io.icelift.engine.ComparisonPlan;
import io.icelift.engine.Differences;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.Prospect;
import io.icelift.engine.Rows;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeTarget;
import io.icelift.lake.Publisher;
import io.icelift.lake.merge.DiffRules;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Delta;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.spark.sql.TaskSql;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares a target with its source through the load's own readings, and stages the repair. */
final class SparkComparison implements Comparison {
  private static final Logger LOG = LoggerFactory.getLogger(SparkComparison.class);

  private final LoadPlan next;
  private final SparkJobs jobs;
  private final TaskSql sql;
  private final RowFeeds all;
  private final SparkMaintenance maintenance;
  private final LoadLayout layout;
  private final Publisher publisher;
  private final Expression concerned;
  private final DiffJob job;
  private final String step;
  private DiffJob.Result result = new DiffJob.Result(Differences.none(0, 0), Delta.EMPTY);

  private SparkComparison(
      ComparisonPlan plan,
      ZoneId zone,
      SparkJobs jobs,
      TaskSql sql,
      RowFeeds all,
      SparkMaintenance maintenance) {
    this.next = plan.next();
    this.jobs = jobs;
    this.sql = sql;
    this.all = all;
    this.maintenance = maintenance;
    this.step = "reconcile " + next.target().name();
    this.layout = LoadLayout.of(next, zone, jobs, sql);
    this.publisher =
        new Publisher(
            (LakeTarget) next.target(),
            next.task(),
            requireNonNullElse(plan.repairedState(), next.state()),
            next.schemaChange().shape());
    DiffRules rules =
        DiffRules.of(plan, layout.mapping().target(), layout.mapping().scope(), layout.aged());
    RowScope bounds = rules.bounds();
    this.concerned = bounds == null ? Expressions.alwaysTrue() : bounds.pruning();
    this.job =
        new DiffJob(
            jobs.context(), rules, layout, LoadLayout.ownFiles(next, layout.table(), concerned));
  }

  static Comparison of(
      ComparisonPlan plan,
      ZoneId zone,
      SparkJobs jobs,
      TaskSql sql,
      Function<Rows, RowFeeds> feedsOf,
      SparkMaintenance maintenance) {
    LoadPlan next = plan.next();
    SparkComparison comparison =
        new SparkComparison(
            plan, zone, jobs, sql, feedsOf.apply(plan.coverage().rows()), maintenance);
    try {
      comparison.compare(feedsOf.apply(next.rows()), plan.repairedState() != null);
      return comparison;
    } catch (RuntimeException e) {
      comparison.close();
      throw e;
    }
  }

  @Override
  public Differences differences() {
    return result.differences();
  }

  @Override
  public Counts counts() {
    long rows = differences().sourceRows();
    return new Counts(rows, result.repair().rowsWritten(), result.repair().rowsDeleted(), 0, rows);
  }

  @Override
  public Prospect prospect() {
    return SparkProspect.of(layout.table(), result.repair(), false, jobs, sql, all);
  }

  @Override
  public @Nullable Long publish() {
    if (publisher.publish(result.repair(), Publisher.Footprint.of(concerned))
        instanceof Publisher.Outcome.Published published) {
      return published.snapshotId();
    }
    throw new IceliftException(
        Fault.PASSING,
        next.target().name()
            + " was compacted during this repair, so nothing was published. Run it again.");
  }

  @Override
  public List<String> notes() {
    return layout.agedNote(job.agedRows());
  }

  @Override
  public void keepUp(WritePermit permit, Consumer<MaintenanceResult> results) {
    maintenance.afterLoad(
        next.target().name(), requireNonNull(publisher.published()), true, permit, results);
  }

  @Override
  public void close() {
    try (job) {
      layout
          .files()
          .discardAllBut(publisher.mayHaveLanded() ? result.repair().newFiles() : Set.of());
    } catch (RuntimeException e) {
      LOG.warn("Could not remove all staged files of {}", next.target().name(), e);
    }
  }

  private void compare(RowFeeds window, boolean repairs) {
    MergeFeed.of(next, all, false).forEach(feed -> all.read(step, () -> job.takeSource(feed)));
    if (jobs.run(step, job::tallyTarget) && next.rows().window() != null) {
      // Last, so that it has every row that changed while the others were read.
      MergeFeed.of(next, window, true)
          .forEach(feed -> window.read(step, () -> job.takeNextLoad(feed)));
    }
    result = jobs.run(step, () -> job.run(repairs));
  }
}
