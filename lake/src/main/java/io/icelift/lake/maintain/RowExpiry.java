package io.icelift.lake.maintain;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.TableName;
import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.lake.MaintainedTable;
import io.icelift.lake.StoredCutoff;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowDeleter;
import io.icelift.lake.write.TargetRows;
import io.icelift.load.Columns;
import io.icelift.maintain.MaintenanceResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.StreamSupport;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** Deletes aged rows: whole files by their metadata, and the rest by position. */
public final class RowExpiry {
  private static final MaintenanceResult.Action ACTION = MaintenanceResult.Action.DELETE_ROWS;

  private final MaintainedTable target;
  private final Table table;
  private final Workers workers;

  /**
   * Which rows go.
   *
   * @param staying rows of which one must be left, or null if none need be
   * @param cutoff to be stored with the table; all rows that are older must be among those going
   */
  public record Rule(RowScope going, @Nullable RowScope staying, @Nullable Cutoff cutoff) {}

  public RowExpiry(MaintainedTable target, Workers workers) {
    this.target = target;
    this.table = target.table();
    this.workers = workers;
  }

  /** Whether this class can delete from the table. An engine must see to the others. */
  public static boolean handles(Table table) {
    return TableUtil.formatVersion(table) >= 2
        && !table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
        && holdsOnlyParquet(table);
  }

  private static boolean holdsOnlyParquet(Table table) {
    return TargetRows.plan(table.newScan()).stream()
        .allMatch(task -> task.file().format() == FileFormat.PARQUET);
  }

  public static IceliftException wouldEmpty(TableName table, String condition) {
    return new IceliftException(
        Fault.DATA,
        "Deleting where "
            + condition
            + " would leave "
            + table
            + " without a current row, so nothing was deleted."
            + " Check that it is still being loaded; if this is meant, set the option allow_empty: true.");
  }

  public static IceliftException unreadable(TableName table, Cutoff cutoff) {
    return new Problem(
            "options.time_format",
            cutoff.format(),
            "no value of "
                + cutoff.column().name()
                + " in "
                + table
                + " is written so. State the format that they have.")
        .failure();
  }

  public MaintenanceResult olderThan(Cutoff cutoff, boolean allowEmpty, WritePermit permit) {
    RowScope older = cutoff.rows(Cutoff.Side.OLDER);
    RowScope newer = cutoff.rows(Cutoff.Side.NEWER);
    if (cutoff.format() != null
        && !anyRow(newer)
        && !anyRow(older)
        && anyRow(cutoff.rows(Cutoff.Side.UNREADABLE))) {
      throw unreadable(target.name(), cutoff);
    }
    return delete(new Rule(older, allowEmpty ? null : cutoff.currentRows(), cutoff), permit);
  }

  public MaintenanceResult delete(Rule rule, WritePermit permit) {
    RowScope going = rule.going();
    Cutoff cutoff = rule.cutoff();
    List<FileScanTask> candidates = plan(going);
    if (!candidates.isEmpty()
        && rule.staying() != null
        && !anyRow(rule.staying())
        && anyRow(going)) {
      throw wouldEmpty(target.name(), going.text());
    }
    List<Delta> parts = new ArrayList<>();
    List<FileScanTask> toRead = new ArrayList<>();
    for (FileScanTask file : candidates) {
      if (cutoff != null && RowDeleter.knowsLiveRows(file) && cutoff.covers(file, table.schema())) {
        parts.add(dropping(file));
      } else {
        toRead.add(file);
      }
    }
    parts.addAll(
        workers.inBatches(toRead, FileScanTask::length, deleting(table, going, permit.dryRun())));
    Delta delta = Delta.sum(parts);
    if (!permit.dryRun()) {
      target.commit(
          permit,
          delta.newFiles(),
          transaction -> {
            if (!delta.isEmpty()) {
              commit(transaction.newRowDelta(), delta, going);
            }
            if (cutoff != null) {
              StoredCutoff.set(transaction, cutoff);
            }
          });
    }
    return Staging.result(target, ACTION, permit.dryRun(), delta.rowsDeleted(), delta);
  }

  /** Rows that arrived meanwhile are left to the next aging. */
  private void commit(RowDelta update, Delta delta, RowScope going) {
    delta.addedDeletes().forEach(update::addDeletes);
    delta.removedData().forEach(update::removeRows);
    delta.removedDeletes().forEach(update::removeDeletes);
    update
        .validateFromSnapshot(table.currentSnapshot().snapshotId())
        .conflictDetectionFilter(going.pruning())
        .validateDataFilesExist(delta.referencedData())
        .validateDeletedFiles()
        .validateNoConflictingDeleteFiles();
    MaintainedTable.commitMarked(update, ACTION);
  }

  private List<FileScanTask> plan(RowScope rows) {
    return TargetRows.plan(
        table.newScan().filter(rows.pruning()).includeColumnStats(rows.columns()));
  }

  /** The newest file nearly always answers. */
  private boolean anyRow(RowScope rows) {
    List<FileScanTask> files = new ArrayList<>(TargetRows.plan(table, rows.pruning()));
    if (files.isEmpty()) {
      return false;
    }
    files.sort(
        Comparator.comparing(file -> requireNonNullElse(file.file().dataSequenceNumber(), 0L)));
    FileScanTask newest = files.remove(files.size() - 1);
    Workers.Work<List<FileScanTask>, Boolean> search = searching(table, rows);
    return search.apply(List.of(newest))
        || workers.inBatches(files, FileScanTask::length, search).contains(true);
  }

  private static Workers.Work<List<FileScanTask>, Boolean> searching(Table table, RowScope wanted) {
    return files -> {
      Schema columns = Columns.project(table.schema(), wanted.columns());
      Predicate<StructLike> tester = wanted.tester(columns);
      for (FileScanTask file : files) {
        try (CloseableIterable<StructLike> rows = TargetRows.read(table, file, columns)) {
          if (StreamSupport.stream(rows.spliterator(), false).anyMatch(tester)) {
            return true;
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return false;
    };
  }

  private static Workers.Work<List<FileScanTask>, Delta> deleting(
      Table table, RowScope going, boolean dryRun) {
    return batch ->
        Staging.write(
            table,
            Destination.NOBODY,
            files -> {
              List<Delta> deltas = new ArrayList<>();
              for (FileScanTask file : batch) {
                long[] positions = TargetRows.inScope(files.destination(), file, going);
                if (dryRun && positions.length == RowDeleter.liveRows(file)) {
                  deltas.add(dropping(file));
                } else if (dryRun) {
                  deltas.add(
                      new Delta(
                          List.of(), List.of(), List.of(), List.of(), List.of(), positions.length));
                } else {
                  deltas.add(RowDeleter.delete(files, file, positions));
                }
              }
              return Delta.sum(deltas);
            });
  }

  private static Delta dropping(FileScanTask file) {
    return new Delta(
        List.of(),
        List.of(),
        List.of(file.file()),
        RowDeleter.ownDeletes(file),
        List.of(),
        RowDeleter.liveRows(file));
  }
}
