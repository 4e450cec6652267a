package io.icelift.lake.schema;

import static java.util.stream.Collectors.joining;

import io.icelift.check.Words;
import io.icelift.lake.write.TargetRows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Decides the changes that are safe or not according to the rows that a table has. */
final class RowChecks {
  private final Table table;
  private final boolean hasNativeDefaults;
  private final List<Change> changes;
  private final List<ColumnDiff.Addition> backfilled = new ArrayList<>();
  private boolean dependsOnRows;

  /** Refuses in {@code changes} those that the rows do not allow, and adds any backfill. */
  RowChecks(Table table, int formatVersion, ColumnDiff columns, List<Change> changes) {
    this.table = table;
    this.hasNativeDefaults = formatVersion >= Defaults.FIRST_NATIVE_VERSION;
    this.changes = changes;
    columns.tightened().forEach((id, change) -> refuseIf(change, branches().or(() -> nulls(id))));
    columns.additions().forEach(this::check);
    if (!backfilled.isEmpty()) {
      planBackfill();
    }
  }

  /** The new columns whose defaults must be written into the old rows. */
  List<ColumnDiff.Addition> backfilled() {
    return backfilled;
  }

  /** Whether a row that arrives now could overturn the verdict. */
  boolean dependsOnRows() {
    return dependsOnRows;
  }

  private void check(ColumnDiff.Addition addition) {
    boolean hasDefault = addition.field().writeDefault() != null;
    if (hasDefault ? hasNativeDefaults : addition.field().isOptional()) {
      return;
    }
    Optional<String> obstacle = branches();
    if (obstacle.isEmpty() && hasFiles()) {
      if (hasDefault) {
        backfilled.add(addition);
      } else {
        obstacle =
            Optional.of(
                "The old rows have no value for it. Give it a default, or make it nullable.");
      }
    }
    refuseIf(addition.change(), obstacle);
  }

  private void planBackfill() {
    List<DataFile> files =
        TargetRows.plan(table, Expressions.alwaysTrue()).stream().map(FileScanTask::file).toList();
    long rows = files.stream().mapToLong(DataFile::recordCount).sum();
    Change change =
        Change.safe(
            Change.Kind.BACKFILL,
            null,
            "Rewrite %s in %s (%s) to fill in %s"
                .formatted(
                    Words.rows(rows),
                    Words.count(files.size(), "file"),
                    Words.size(files.stream().mapToLong(DataFile::fileSizeInBytes).sum()),
                    backfilled.stream().map(ColumnDiff.Addition::path).collect(joining(", "))),
            "This format version has no defaults of its own. The rows and all other changes appear in one commit, and loads may go on meanwhile.");
    changes.add(
        files.stream().allMatch(file -> file.format() == FileFormat.PARQUET)
            ? change
            : change.refusedFor(
                "Only Parquet files can be backfilled. Rewrite the table as Parquet first."));
  }

  private void refuseIf(Change change, Optional<String> obstacle) {
    dependsOnRows = true;
    obstacle.ifPresent(
        reason ->
            changes.replaceAll(other -> other.equals(change) ? change.refusedFor(reason) : other));
  }

  /** All branches are read with the table's one schema. */
  private Optional<String> branches() {
    return table.refs().entrySet().stream()
        .filter(ref -> ref.getValue().isBranch() && !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
        .map(Map.Entry::getKey)
        .sorted()
        .findFirst()
        .map(
            name ->
                "The rows of branch "
                    + name
                    + " may have no value for it. Merge or drop that branch first.");
  }

  private boolean hasFiles() {
    Snapshot snapshot = table.currentSnapshot();
    return snapshot != null
        && (snapshot.summary() == null
            || !"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_DATA_FILES_PROP)));
  }

  /** Reads only the files whose statistics leave room for a NULL, and stops at the first. */
  private Optional<String> nulls(int id) {
    Schema schema = table.schema();
    NestedField column =
        schema.columns().stream()
            .filter(top -> Fields.within(top).anyMatch(field -> field.fieldId() == id))
            .findFirst()
            .orElseThrow();
    Schema required =
        Fields.rewrite(
            new Schema(column), field -> field.fieldId() == id ? field.asRequired() : field);
    boolean hasStatistics = column.fieldId() == id && column.type().isPrimitiveType();
    for (FileScanTask task :
        TargetRows.plan(
            table, hasStatistics ? Expressions.isNull(column.name()) : Expressions.alwaysTrue())) {
      if (task.file().format() != FileFormat.PARQUET) {
        return Optional.of(
            "It may hold NULLs, and only Parquet files can be searched for them. Rewrite the table as Parquet first.");
      }
      try (CloseableIterable<StructLike> rows = TargetRows.read(table, task, new Schema(column))) {
        for (StructLike row : rows) {
          if (lacks(row.get(0, Object.class), column, id)) {
            return Optional.of(
                "Some rows hold NULL in it. Fill them first, with an UPDATE or a load.");
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      if (!opens(task, required)) {
        return Optional.of(
            "A file was written without it, and readers would fail on that file. Rewrite the table's files first.");
      }
    }
    return Optional.empty();
  }

  /** Readers want a required field even in a file where no live row has a place for it. */
  private boolean opens(FileScanTask task, Schema columns) {
    try (CloseableIterable<StructLike> rows = TargetRows.read(table, task, columns)) {
      rows.iterator().close();
      return true;
    } catch (IllegalArgumentException missingRequiredField) {
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Whether the field of this id is NULL within a value, where what holds it is not. */
  private static boolean lacks(@Nullable Object value, NestedField field, int id) {
    if (value == null || field.fieldId() == id) {
      return value == null && field.fieldId() == id;
    }
    List<NestedField> inner = Fields.children(field.type());
    return switch (field.type().typeId()) {
      case STRUCT ->
          IntStream.range(0, inner.size())
              .anyMatch(i -> lacks(((StructLike) value).get(i, Object.class), inner.get(i), id));
      case LIST -> ((List<?>) value).stream().anyMatch(element -> lacks(element, inner.get(0), id));
      case MAP ->
          ((Map<?, ?>) value)
              .values().stream().anyMatch(element -> lacks(element, inner.get(1), id));
      default -> false;
    };
  }
}
