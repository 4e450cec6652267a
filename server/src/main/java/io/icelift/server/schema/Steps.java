package io.icelift.server.schema;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.TableEdit;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.lake.schema.Backfill;
import io.icelift.lake.schema.Change;
import io.icelift.lake.schema.TablePlan;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaApplyRow.Outcome;
import io.icelift.store.SchemaStore;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Catalog;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out one table's part of an apply, and records how it ended. */
public final class Steps {
  private static final Logger LOG = LoggerFactory.getLogger(Steps.class);

  private Steps() {}

  /**
   * What a launched backfill does: applies the recorded declaration, with these workers.
   *
   * @throws IceliftException unless the table is as declared afterwards
   */
  public static SchemaApplyRow backfill(
      SchemaStore store,
      String applyId,
      int step,
      TableYaml yaml,
      Function<String, Catalog> catalogs,
      Backfill.Workers workers) {
    SchemaApplyRow pending =
        store
            .find(applyId, step)
            .filter(row -> row.outcome() == Outcome.PENDING && !row.declaration().isEmpty())
            .orElseThrow(
                () ->
                    new IceliftException(
                        Fault.USAGE,
                        "No apply "
                            + applyId
                            + " waits at step "
                            + step
                            + ". Run icelift schema apply, which starts its own backfills."));
    SchemaApplyRow ended =
        run(
            store,
            pending,
            () -> {
              DeclaredTable declared =
                  yaml.read(List.of(new TableFile(pending.tableName(), pending.declaration())))
                      .get(0);
              TablePlan plan = TablePlan.of(catalogs.apply(declared.name().catalog()), declared);
              return applied(pending, plan, plan.apply(workers));
            });
    if (ended.error() != null) {
      throw new IceliftException(Fault.EXTERNAL, ended.error());
    }
    return ended;
  }

  static SchemaApplyRow applied(SchemaApplyRow row, TablePlan plan, List<Change> made) {
    return row.withChanges(plan.describe(made))
        .ended(made.isEmpty() && !plan.adopts() ? Outcome.UNCHANGED : Outcome.APPLIED, null);
  }

  /** Never throws: the caller must learn what became of the table, even if the record cannot. */
  static SchemaApplyRow run(
      SchemaStore store, SchemaApplyRow pending, Supplier<SchemaApplyRow> work) {
    SchemaApplyRow ended;
    try {
      ended = work.get();
    } catch (TableEdit.UnknownOutcome e) {
      ended = pending.ended(Outcome.UNKNOWN, e.getMessage());
    } catch (RuntimeException e) {
      LOG.debug("Could not change {}", pending.tableName(), e);
      IceliftException failure = LakeFailures.of("change " + pending.tableName(), e);
      ended =
          pending.ended(
              failure.fault() == Fault.CONFIG ? Outcome.REFUSED : Outcome.FAILED,
              failure.getMessage());
    }
    record(store, List.of(ended));
    return ended;
  }

  static void record(SchemaStore store, List<SchemaApplyRow> rows) {
    try {
      store.save(rows);
    } catch (IceliftException e) {
      LOG.warn(
          "The record stays PENDING for {}: {}",
          rows.stream().map(row -> row.tableName() + " " + row.outcome()).toList(),
          e.getMessage());
    }
  }
}
