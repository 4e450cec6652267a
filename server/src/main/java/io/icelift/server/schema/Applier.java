package io.icelift.server.schema;

import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.Cancellation;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.schema.TablePlan;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.Program;
import io.icelift.server.launch.RunOutcome;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaApplyRow.Outcome;
import io.icelift.store.SchemaStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Commits a batch table by table, and stops at the first that fails. Thread-safe. */
final class Applier {
  private static final Program BACKFILL =
      new Program("io.icelift.cli.BackfillCommand", List.of("schema", "backfill"));
  private static final Duration LONGEST_BACKFILL = Duration.ofDays(1);

  private final SchemaStore store;
  private final Catalogs catalogs;
  private final Launcher launcher;
  private final Cancellation cancellation;
  private final Consumer<String> progress;

  // Commits are safe without these. They keep two requests from backfilling one table twice.
  private final Map<String, Object> locks = new ConcurrentHashMap<>();

  Applier(
      SchemaStore store,
      Catalogs catalogs,
      Launcher launcher,
      Cancellation cancellation,
      Consumer<String> progress) {
    this.store = store;
    this.catalogs = catalogs;
    this.launcher = launcher;
    this.cancellation = cancellation;
    this.progress = progress;
  }

  /**
   * One row for each plan. Those of tables that were already as declared are not recorded.
   *
   * @throws IceliftException only before anything is changed
   */
  List<SchemaApplyRow> apply(List<TablePlan> plans, Caller caller) {
    String applyId = UUID.randomUUID().toString();
    boolean refused = plans.stream().anyMatch(TablePlan::isRefused);
    List<SchemaApplyRow> rows = new ArrayList<>();
    for (TablePlan plan : plans) {
      List<String> changes = plan.describe(plan.changes());
      SchemaApplyRow row =
          new SchemaApplyRow(
              applyId,
              rows.size() + 1,
              plan.declared().name().toString(),
              Instant.now(),
              caller.name(),
              caller.note(),
              changes.isEmpty() ? Outcome.UNCHANGED : refused ? Outcome.SKIPPED : Outcome.PENDING,
              changes,
              plan.declared().yaml(),
              null);
      rows.add(plan.isRefused() ? row.ended(Outcome.REFUSED, plan.refusals()) : row);
    }
    store.save(rows.stream().filter(row -> row.outcome() != Outcome.UNCHANGED).toList());
    List<SchemaApplyRow> skipped = new ArrayList<>();
    boolean stopped = refused;
    for (int i = 0; i < plans.size(); i++) {
      SchemaApplyRow row = rows.get(i);
      if (!stopped) {
        rows.set(i, apply(plans.get(i), row));
        stopped = rows.get(i).error() != null;
      } else if (row.outcome() == Outcome.PENDING) {
        rows.set(i, row.ended(Outcome.SKIPPED, null));
        skipped.add(rows.get(i));
      }
    }
    Steps.record(store, skipped);
    return rows;
  }

  private SchemaApplyRow apply(TablePlan plan, SchemaApplyRow row) {
    if (plan.isSettled()) {
      return row;
    }
    synchronized (locks.computeIfAbsent(plan.declared().name().folded(), unused -> new Object())) {
      return Steps.run(
          store,
          row,
          () -> {
            cancellation.check();
            return plan.needsBackfill()
                ? backfill(plan, row)
                : Steps.applied(row, plan, plan.apply());
          });
    }
  }

  private SchemaApplyRow backfill(TablePlan plan, SchemaApplyRow row) {
    // The request that held the lock before may have done it.
    TablePlan fresh = planAgain(plan);
    return fresh.needsBackfill() && !fresh.isRefused()
        ? launch(fresh, row)
        : Steps.applied(row, fresh, fresh.apply());
  }

  private TablePlan planAgain(TablePlan plan) {
    return TablePlan.of(catalogs.get(plan.declared().name().catalog()), plan.declared());
  }

  private SchemaApplyRow launch(TablePlan plan, SchemaApplyRow row) {
    progress.accept("Backfilling " + row.tableName() + " in a launched run.");
    RunOutcome run =
        launcher.run(
            new Launch(
                "backfill " + row.tableName(),
                BACKFILL,
                List.of(row.applyId(), Integer.toString(row.step())),
                Map.of(),
                LONGEST_BACKFILL),
            cancellation);
    try {
      Optional<SchemaApplyRow> reported =
          store.find(row.applyId(), row.step()).filter(now -> now.outcome() != Outcome.PENDING);
      if (reported.isPresent()) {
        return reported.get();
      }
      // It died, before its commit or after.
      return planAgain(plan).changes().isEmpty()
          ? row.ended(Outcome.APPLIED, null)
          : row.ended(
              Outcome.FAILED,
              "The backfill of "
                  + row.tableName()
                  + " did not finish. "
                  + requireNonNullElse(run.message(), ""));
    } catch (IceliftException e) {
      return run.succeeded()
          ? row.ended(Outcome.APPLIED, null)
          : row.ended(
              Outcome.UNKNOWN,
              "Cannot tell whether the backfill of "
                  + row.tableName()
                  + " was committed. "
                  + e.getMessage());
    }
  }
}
