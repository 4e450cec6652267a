package io.icelift.lake.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icelift.lake.LakeFailures;
import io.icelift.lake.TableEdit;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowWriter;
import io.icelift.lake.write.TargetRows;
import io.icelift.lake.write.TaskFiles;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.BinPacking;
import org.jspecify.annotations.Nullable;

/**
 * Copies a table's live rows into files that hold the new defaults. It remembers its copies, so
 * that after losing a race only the files that the winner added or deleted from are copied again.
 */
public final class Backfill {
  private static final long BYTES_PER_JOB = 64L << 20;
  private static final int FILES_PER_JOB = 100;

  private final Workers workers;
  private final Map<Original, Delta> copies = new HashMap<>();
  private @Nullable FileIO io;

  /** Runs jobs, in any order and anywhere. A job may be run twice. */
  public interface Workers {
    /** One result for each job. */
    List<List<Delta>> run(List<Job> jobs);
  }

  /**
   * Copies some files, each into files of its own.
   *
   * @param read the new schema, with the initial defaults that stand in for missing columns
   */
  public record Job(Table table, Schema read, List<FileScanTask> files) implements Serializable {
    public List<Delta> run() {
      List<TaskFiles> begun = new ArrayList<>();
      try {
        List<Delta> copies = new ArrayList<>();
        for (FileScanTask file : files) {
          TaskFiles output =
              new TaskFiles(
                  new Destination(
                      table,
                      table.schema(),
                      UUID.randomUUID().toString(),
                      Destination.ownerOf(file.file())),
                  0,
                  0);
          begun.add(output);
          try (RowWriter writer = new RowWriter(output);
              CloseableIterable<StructLike> rows = TargetRows.read(table, file, read)) {
            rows.forEach(writer::write);
            copies.add(writer.finish());
          }
        }
        return copies;
      } catch (IOException | RuntimeException e) {
        begun.forEach(TaskFiles::discard);
        throw LakeFailures.of("backfill " + table.name(), e);
      }
    }
  }

  /** All that decides what the copy of a file holds. */
  private record Original(
      String file, Set<String> deletes, Types.StructType read, PartitionSpec spec) {
    Original(FileScanTask task, Schema read, PartitionSpec spec) {
      this(
          task.file().location(),
          task.deletes().stream().map(DeleteFile::location).collect(toSet()),
          read.asStruct(),
          spec);
    }
  }

  Backfill(Workers workers) {
    this.workers = workers;
  }

  /**
   * Replaces every file within the transaction.
   *
   * @param defaults by the table's field ids
   */
  void stage(TableEdit edit, Map<Integer, Literal<?>> defaults) {
    Table table = edit.table();
    io = table.io();
    Schema read =
        Fields.rewrite(
            table.schema(),
            field ->
                NestedField.from(field).withInitialDefault(defaults.get(field.fieldId())).build());
    Function<FileScanTask, Original> original = task -> new Original(task, read, table.spec());
    List<FileScanTask> files = TargetRows.plan(table, Expressions.alwaysTrue());
    discardAllBut(files.stream().map(original).collect(toSet()));
    List<Job> jobs =
        new BinPacking.ListPacker<FileScanTask>(BYTES_PER_JOB, 1, false)
                .pack(
                    files.stream()
                        .filter(file -> !copies.containsKey(original.apply(file)))
                        .toList(),
                    file -> Math.max(file.length(), BYTES_PER_JOB / FILES_PER_JOB))
                .stream()
                .map(group -> new Job(table, read, List.copyOf(group)))
                .toList();
    List<List<Delta>> results = jobs.isEmpty() ? List.of() : workers.run(jobs);
    for (int job = 0; job < jobs.size(); job++) {
      for (int file = 0; file < jobs.get(job).files().size(); file++) {
        copies.put(original.apply(jobs.get(job).files().get(file)), results.get(job).get(file));
      }
    }
    RewriteFiles rewrite =
        edit.transaction().newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (FileScanTask file : files) {
      rewrite.deleteFile(file.file());
      file.deletes().forEach(rewrite::deleteFile);
    }
    copies.values().forEach(copy -> copy.addedData().forEach(rewrite::addFile));
    rewrite.set(
        "icelift.backfill",
        defaults.keySet().stream()
            .sorted()
            .map(table.schema()::findColumnName)
            .collect(joining(",")));
    rewrite.commit();
  }

  /** Call it only if no commit can have landed. */
  void discard() {
    discardAllBut(Set.of());
  }

  private void discardAllBut(Set<Original> kept) {
    List<String> unwanted =
        copies.entrySet().stream()
            .filter(copy -> !kept.contains(copy.getKey()))
            .flatMap(copy -> copy.getValue().newFiles().stream())
            .toList();
    copies.keySet().retainAll(kept);
    if (!unwanted.isEmpty()) {
      CatalogUtil.deleteFiles(requireNonNull(io), unwanted, "staged");
    }
  }
}
