package io.icelift.lake.schema;

import static java.util.stream.Collectors.toSet;

import io.icelift.config.TableName;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.evolution.Managed;
import io.icelift.lake.LakeFailures;
import io.icelift.lake.TableEdit;
import io.icelift.lake.write.ParquetFiles;
import io.icelift.lake.write.TargetRows;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Drops a table's deprecated columns once their grace period is over. */
public final class Purge {
  private final Table table;
  private final TableEdit edit;
  private final List<Change> changes = new ArrayList<>();
  private final List<NestedField> dropped = new ArrayList<>();

  private Purge(TableEdit edit, Duration grace) {
    this.edit = edit;
    this.table = edit.table();
    look(table.schema().asStruct(), grace);
  }

  /** Reads the table, and writes nothing. Empty if there is no such table. */
  public static Optional<Purge> of(Catalog catalog, TableName name, Duration grace) {
    return LakeFailures.during(
        "read " + name, () -> TableEdit.of(catalog, name).map(edit -> new Purge(edit, grace)));
  }

  public boolean isManaged() {
    return Managed.isManaged(table.properties());
  }

  /** One for each deprecated column; refused for those that have to stay for now. */
  public List<Change> changes() {
    return List.copyOf(changes);
  }

  /** Drops the columns in one commit, or fails if another commit has come first. */
  public void apply() {
    if (dropped.isEmpty()) {
      return;
    }
    UpdateSchema update = edit.transaction().updateSchema();
    dropped.forEach(field -> update.deleteColumn(table.schema().findColumnName(field.fieldId())));
    update.commit();
    UpdateProperties properties = edit.transaction().updateProperties();
    dropped.stream()
        .flatMap(Fields::within)
        .forEach(
            field ->
                Stream.of(Managed.DEPRECATED_AT, Managed.FORMER_NAMES, Defaults.PROPERTY)
                    .forEach(prefix -> properties.remove(prefix + field.fieldId())));
    properties.commit();
    if (!edit.commit()) {
      throw new IceliftException(
          Fault.PASSING,
          table.name() + " took another commit meanwhile, so nothing was dropped. Try again.");
    }
  }

  private void look(Type type, Duration grace) {
    for (NestedField field : Fields.children(type)) {
      if (!Managed.isDeprecated(field)) {
        look(field.type(), grace);
        continue;
      }
      String path = table.schema().findColumnName(field.fieldId());
      Change change =
          Change.safe(
              Change.Kind.DROP_COLUMN, path, "Drop column " + path, "Its grace period is over.");
      Optional<String> obstacle =
          Fields.children(type).stream().allMatch(Managed::isDeprecated)
              ? Optional.of("Only deprecated columns are beside it, and nothing would be left.")
              : inGrace(field, grace)
                  .or(() -> inUse(ids(Stream.of(field))))
                  .or(() -> lastInAFile(type, field));
      changes.add(obstacle.map(change::refusedFor).orElse(change));
      if (obstacle.isEmpty()) {
        dropped.add(field);
      }
    }
  }

  private Optional<String> inGrace(NestedField field, Duration grace) {
    String since = table.properties().get(Managed.DEPRECATED_AT + field.fieldId());
    if (since == null) {
      return grace.isZero()
          ? Optional.empty()
          : Optional.of(
              "Nothing tells when it was deprecated. Its grace period starts with the next apply.");
    }
    Instant end = Instant.parse(since).plus(grace);
    return end.isAfter(Instant.now())
        ? Optional.of("Its grace period lasts until " + end.truncatedTo(ChronoUnit.SECONDS) + ".")
        : Optional.empty();
  }

  /** Readers take a struct for NULL, or fail, in a file that has none of its remaining fields. */
  private Optional<String> lastInAFile(Type struct, NestedField field) {
    if (table.schema().columns().contains(field)) {
      return Optional.empty();
    }
    Set<Integer> going = ids(Stream.of(field));
    Set<Integer> staying =
        ids(Fields.children(struct).stream().filter(other -> !Managed.isDeprecated(other)));
    return TargetRows.plan(table, Expressions.alwaysTrue()).stream()
        .filter(task -> task.file().format() == FileFormat.PARQUET)
        .map(task -> ParquetFiles.fieldIds(table, task))
        .filter(
            stored -> !Collections.disjoint(stored, going) && Collections.disjoint(stored, staying))
        .findAny()
        .map(
            stored ->
                "An old file has no other field of its struct, which readers would then take for NULL. Rewrite the table's files first.");
  }

  private static Set<Integer> ids(Stream<NestedField> fields) {
    return fields.flatMap(Fields::within).map(NestedField::fieldId).collect(toSet());
  }

  private Optional<String> inUse(Set<Integer> ids) {
    if (table.specs().values().stream()
        .flatMap(spec -> spec.fields().stream())
        .anyMatch(field -> ids.contains(field.sourceId()))) {
      return Optional.of(
          "The table was partitioned by it, and readers need it for the old files. Rewrite those, then expire snapshots with clean_expired_metadata.");
    }
    if (table.sortOrder().fields().stream().anyMatch(field -> ids.contains(field.sourceId()))) {
      return Optional.of("The table is sorted by it. State another sort_order first.");
    }
    Snapshot snapshot = table.currentSnapshot();
    boolean deletesByIt =
        snapshot != null
            && (snapshot.summary() == null
                || !"0".equals(snapshot.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP)))
            && TargetRows.plan(table, Expressions.alwaysTrue()).stream()
                .flatMap(task -> task.deletes().stream())
                .anyMatch(
                    file ->
                        file.equalityFieldIds() != null
                            && !Collections.disjoint(file.equalityFieldIds(), ids));
    return deletesByIt
        ? Optional.of("Delete files find their rows by it. Compact the table first.")
        : Optional.empty();
  }
}
