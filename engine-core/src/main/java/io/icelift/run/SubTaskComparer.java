package io.icelift.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.LoadResult;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Comparison;
import io.icelift.engine.ComparisonPlan;
import io.icelift.engine.Coverage;
import io.icelift.engine.Differences;
import io.icelift.engine.Engine;
import io.icelift.engine.LoadPlan;
import io.icelift.engine.StagedLoad;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.load.Columns;
import io.icelift.load.ComparisonPlanner;
import io.icelift.load.Loader;
import io.icelift.load.PlannedLoad;
import io.icelift.load.PreviewSession;
import io.icelift.preview.Subject;
import io.icelift.reconcile.Finding;
import io.icelift.reconcile.ReconcileRequest;
import io.icelift.store.Lease;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Has one sub-task's processor plan its load, compares instead of loading, and publishes any
 * repair.
 */
final class SubTaskComparer implements Loader.Supervisor, PreviewSession.Requests {
  private final Engine engine;
  private final PreparedTask task;
  private final Subject subject;
  private final ReconcileRequest request;
  private final Cancellation cancellation;
  private final @Nullable Lease lease;
  private final Consumer<String> progress;
  private final List<String> notes = new ArrayList<>();
  private @Nullable Differences found;

  record Result(Finding finding, Correction.Done done) {}

  /** Takes no lease to write nothing. */
  SubTaskComparer(
      Engine engine,
      PreparedTask task,
      Subject subject,
      ReconcileRequest request,
      Cancellation cancellation,
      @Nullable Lease lease,
      Consumer<String> progress) {
    this.engine = engine;
    this.task = task;
    this.subject = subject;
    this.request = request;
    this.cancellation = cancellation;
    this.lease = lease;
    this.progress = progress;
  }

  /** What befalls the sub-task is part of the result. */
  Result compare() {
    // A bad cell reads as blank, so a row with problems may only look as if it loaded nothing.
    if (!subject.loadsRows() && subject.problems().isEmpty()) {
      return result(Finding.Outcome.SKIPPED, null, null);
    }
    progress.accept(subject.config().subCode() + ": comparing");
    Loader loader =
        new Loader(
            engine,
            subject.config().key(),
            task.parsed().datasources(),
            task.preflight(),
            cancellation,
            this);
    try (PreviewSession session = new PreviewSession(loader, this)) {
      subject.process(session);
      if (session.loads().size() != 1) {
        throw cannotCompare("makes " + session.loads().size() + " loads");
      }
      return compare(session.loads().get(0), session, loader);
    } catch (IceliftException e) {
      cancellation.check();
      return result(Finding.Outcome.FAILED, null, Secrets.redact(e.getMessage()));
    }
  }

  private Result compare(PlannedLoad load, PreviewSession session, Loader loader) {
    ComparisonPlan plan = ComparisonPlanner.plan(load, request);
    try (Comparison comparison = session.task().compare(plan)) {
      Differences differences = comparison.differences();
      found = differences;
      notes.addAll(comparison.notes());
      explain(plan, differences);
      Finding.Outcome outcome = Finding.Outcome.of(differences);
      if (lease == null || outcome == Finding.Outcome.EQUAL) {
        return result(outcome, null, null);
      }
      StagedLoad.Counts counts = comparison.counts();
      long spared = differences.extra().plus(differences.differing()).all() - counts.deleted();
      if (spared > 0) {
        notes.add(
            "Extra rows that stay, as they may be earlier versions or rows that the source only hides: "
                + spared
                + ". Delete them with --delete-extra, or accept them with --keep-extra.");
      }
      if (counts.written() + counts.deleted() == 0) {
        return result(outcome, null, null);
      }
      LoadResult repair = loader.publish(load, comparison, List.of());
      notes.addAll(loader.results().warnings());
      return result(spared > 0 ? Finding.Outcome.DRIFTED : Finding.Outcome.REPAIRED, repair, null);
    }
  }

  private void explain(ComparisonPlan plan, Differences differences) {
    LoadPlan next = plan.next();
    Coverage coverage = plan.coverage();
    List<String> left =
        Columns.names(next.columns()).stream()
            .filter(name -> !coverage.compared().contains(name))
            .toList();
    if (!left.isEmpty()) {
      notes.add("Not compared, as they vary from run to run: " + String.join(", ", left) + ".");
    }
    if (differences.unjudged() > 0) {
      notes.add(
          "Rows that only the target has, and may have: "
              + differences.unjudged()
              + " ("
              + requireNonNullElse(coverage.whyMore(), "--keep-extra")
              + ").");
    }
    Window window = next.rows().window();
    if (window == null && differences.total().drift() > 0) {
      notes.add("It is not incremental, so changes since its last run count as drift.");
    } else if (window != null && window.isUnbounded() && differences.total().pending() > 0) {
      notes.add("Its next run reads the whole source.");
    }
  }

  private Result result(
      Finding.Outcome outcome, @Nullable LoadResult repair, @Nullable String error) {
    Finding finding =
        new Finding(
            subject.config().subCode(),
            Objects.toString(subject.config().target(), null),
            outcome,
            found,
            notes,
            error);
    return new Result(
        finding,
        repair == null
            ? new Correction.Done(found == null ? 0 : found.sourceRows(), 0, 0, null, notes)
            : new Correction.Done(
                repair.rowsRead(),
                repair.rowsWritten(),
                repair.rowsDeleted(),
                repair.snapshotId(),
                notes));
  }

  @Override
  public void progress(String activity) {}

  @Override
  public void beforeWrite() {
    requireNonNull(lease, "A comparison tried to write").check();
    cancellation.check();
  }

  @Override
  public void record(AppliedTable table) {
    throw new IllegalStateException("A comparison applied " + table.name());
  }

  @Override
  public void statement(String sql) {
    throw cannotCompare("runs statements");
  }

  @Override
  public void creation(String sql) {}

  @Override
  public void declaration(String yaml) {}

  private static IceliftException cannotCompare(String what) {
    return new IceliftException(
        Fault.CONFIG,
        "Its processor "
            + what
            + ", and only a single load can be compared. Leave it out with --sub.");
  }
}
