package io.icelift.lake.maintain;

import io.icelift.engine.WritePermit;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.MaintainedTable;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowDeleter;
import io.icelift.lake.write.RowWriter;
import io.icelift.lake.write.TargetRows;
import io.icelift.lake.write.TaskFiles;
import io.icelift.maintain.MaintenanceResult;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.util.PropertyUtil;

/** Rewrites small files and those with many deleted rows. No row changes. */
public final class Compaction {
  private static final MaintenanceResult.Action ACTION = MaintenanceResult.Action.COMPACT;

  /** An engine's own compaction, for what the plain row writer would not preserve. */
  public interface ByEngine {
    MaintenanceResult compact(MaintainedTable table, CompactionPolicy policy, int mostFiles);
  }

  private final MaintainedTable target;
  private final Workers workers;
  private final ByEngine engine;

  public Compaction(MaintainedTable target, Workers workers, ByEngine engine) {
    this.target = target;
    this.workers = workers;
    this.engine = engine;
  }

  /** The policy for the upkeep after a load, if that load's snapshot calls for any. */
  public static Optional<CompactionPolicy> dueAfterLoad(TableMetadata loaded) {
    Snapshot snapshot = loaded.currentSnapshot();
    return Optional.of(
            CompactionPolicy.forLoad(
                loaded,
                PropertyUtil.propertyAsLong(
                    snapshot.summary(), SnapshotSummary.ADDED_FILE_SIZE_PROP, 0)))
        .filter(policy -> policy.mayApplyTo(snapshot));
  }

  public MaintenanceResult forAging(WritePermit permit) {
    return run(CompactionPolicy.forAging(target.metadata()), permit);
  }

  public MaintenanceResult run(CompactionPolicy policy, WritePermit permit) {
    Table table = target.table();
    List<List<FileScanTask>> groups = policy.groups(TargetRows.plan(table.newScan()));
    List<FileScanTask> files = groups.stream().flatMap(List::stream).toList();
    boolean byEngine = !files.isEmpty() && needsEngine(table, files);
    if (byEngine && needsOwnersApart(table)) {
      return MaintenanceResult.nothing(target.name(), ACTION, permit.dryRun())
          .withNote(
              "Not compacted: several sub-tasks load this table, it has no key, and Iceberg's action would mix their rows.");
    }
    if (files.isEmpty() || permit.dryRun()) {
      return Staging.result(
          target,
          ACTION,
          permit.dryRun(),
          files.stream().mapToLong(RowDeleter::liveRows).sum(),
          removing(files));
    }
    if (byEngine) {
      permit.check().run();
      return engine.compact(target, policy, files.size());
    }
    Delta written = Delta.sum(workers.inBatches(groups, CompactionPolicy::bytes, rewriting(table)));
    Delta delta = Delta.sum(List.of(written, removing(files)));
    Snapshot read = table.currentSnapshot();
    target.commit(
        permit,
        delta.newFiles(),
        transaction -> {
          // The old sequence number lets equality deletes that were committed meanwhile still
          // apply.
          RewriteFiles rewrite =
              transaction
                  .newRewrite()
                  .validateFromSnapshot(read.snapshotId())
                  .dataSequenceNumber(read.sequenceNumber());
          delta.removedData().forEach(rewrite::deleteFile);
          delta.removedDeletes().forEach(rewrite::deleteFile);
          delta.addedData().forEach(rewrite::addFile);
          MaintainedTable.commitMarked(rewrite, ACTION);
        });
    return Staging.result(target, ACTION, false, delta.rowsWritten(), delta);
  }

  /** Row lineage, a sort order, imported files and other formats. */
  private static boolean needsEngine(Table table, List<FileScanTask> files) {
    return TableUtil.formatVersion(table) >= 3
        || table.sortOrder().isSorted()
        || table.properties().containsKey(TableProperties.DEFAULT_NAME_MAPPING)
        || files.stream().anyMatch(file -> file.file().format() != FileFormat.PARQUET);
  }

  /** An engine's compaction would hide whose rows are whose from appends that share a table. */
  private static boolean needsOwnersApart(Table table) {
    return table.schema().identifierFieldIds().isEmpty()
        && TargetRows.plan(table.newScan()).stream()
                .map(file -> Destination.ownerOf(file.file()))
                .filter(owner -> !owner.equals(Destination.NOBODY))
                .distinct()
                .count()
            > 1;
  }

  private static Delta removing(List<FileScanTask> files) {
    return new Delta(
        List.of(),
        List.of(),
        files.stream().map(FileScanTask::file).toList(),
        files.stream().flatMap(file -> RowDeleter.ownDeletes(file).stream()).toList(),
        List.of(),
        0);
  }

  private static Workers.Work<List<List<FileScanTask>>, Delta> rewriting(Table table) {
    return groups ->
        Delta.sum(
            groups.stream()
                .map(
                    group ->
                        Staging.write(
                            table,
                            Destination.ownerOf(group.get(0).file()),
                            files -> rewrite(group, files)))
                .toList());
  }

  private static Delta rewrite(List<FileScanTask> group, TaskFiles files) {
    Table table = files.destination().table();
    try (RowWriter writer = new RowWriter(files)) {
      for (FileScanTask file : group) {
        try (CloseableIterable<StructLike> rows = TargetRows.read(table, file, table.schema())) {
          rows.forEach(writer::write);
        }
      }
      Delta written = writer.finish();
      long expected = group.stream().mapToLong(RowDeleter::liveRows).sum();
      if (written.rowsWritten() != expected && group.stream().allMatch(RowDeleter::knowsLiveRows)) {
        throw new IceliftException(
            Fault.EXTERNAL,
            "Cannot compact "
                + table.name()
                + ": files that its metadata gives "
                + expected
                + " rows hold "
                + written.rowsWritten()
                + ". Check "
                + group.get(0).file().location()
                + " and its neighbours.");
      }
      return written;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
