package io.icelift.lake.schema;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icelift.error.Secrets;
import io.icelift.evolution.Managed;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.schema.Change.Kind;
import io.icelift.lake.schema.Partitioning.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.util.PropertyUtil;

/**
 * How a table's key, partitioning, sort order and properties differ from the declared ones. A key,
 * sort order or property that the file leaves out is removed only if a file once stated it.
 */
final class LayoutDiff {
  private static final int NEW_COLUMN = -1;

  private final DeclaredTable declared;
  private final Table table;
  private final ColumnDiff columns;
  private final List<Change> changes = new ArrayList<>();

  LayoutDiff(DeclaredTable declared, Table table, ColumnDiff columns) {
    this.declared = declared;
    this.table = table;
    this.columns = columns;
    key();
    partitioning();
    sortOrder();
    formatVersion();
    properties();
  }

  List<Change> changes() {
    return changes;
  }

  boolean changes(Kind kind) {
    return changes.stream().anyMatch(change -> change.kind() == kind);
  }

  /** The properties that an earlier file stated, and this one does not. */
  List<String> droppedProperties() {
    return Managed.declaredProperties(table.properties()).stream()
        .filter(
            key -> !declared.properties().containsKey(key) && table.properties().containsKey(key))
        .sorted()
        .toList();
  }

  private void key() {
    Set<Integer> present = table.schema().identifierFieldIds();
    Set<Integer> wanted = declared.schema().identifierFieldIds();
    if (declared.statesKey() || Managed.hasDeclared(table.properties(), Managed.KEY)) {
      if (!wanted.stream().map(this::tableId).collect(toSet()).equals(present)) {
        changes.add(
            wanted.isEmpty()
                ? Change.safe(Kind.SET_KEY, null, "Remove the key", "No data changes.")
                : Change.safe(
                    Kind.SET_KEY,
                    null,
                    "Set the key to "
                        + String.join(
                            ", ", new TreeSet<>(declared.schema().identifierFieldNames())),
                    "No data changes. Iceberg does not check that a key is unique."));
      }
      return;
    }
    Set<String> key = table.schema().identifierFieldNames();
    columns
        .changes()
        .replaceAll(
            change ->
                (change.kind() == Kind.MAKE_NULLABLE || change.kind() == Kind.DEPRECATE_COLUMN)
                        && key.contains(change.column())
                    ? change.refusedFor(
                        "It is part of the table's key. Keep it with nullable: false, or state another key; key: [] removes the key.")
                    : change);
  }

  private void partitioning() {
    List<Term> wanted = declared.spec().fields().stream().map(Term::of).toList();
    List<Term> present = Partitioning.inUse(table.spec()).stream().map(Term::of).toList();
    if (!wanted.stream().map(this::inTable).collect(toSet()).equals(Set.copyOf(present))) {
      changes.add(
          Change.safe(
              Kind.SET_PARTITION_SPEC,
              null,
              "Partition by "
                  + describe(wanted, declared.schema())
                  + " instead of "
                  + describe(present, table.schema()),
              "It holds for new files. Old ones stay as they are, and readable."));
    }
  }

  private void sortOrder() {
    if (declared.sortOrder() == null
        && !Managed.hasDeclared(table.properties(), Managed.SORT_ORDER)) {
      return;
    }
    List<SortField> wanted =
        Objects.requireNonNullElse(declared.sortOrder(), SortOrder.unsorted()).fields();
    if (!wanted.stream()
        .map(field -> List.of(inTable(Term.of(field)), field.direction(), field.nullOrder()))
        .toList()
        .equals(
            table.sortOrder().fields().stream()
                .map(field -> List.of(Term.of(field), field.direction(), field.nullOrder()))
                .toList())) {
      changes.add(
          Change.safe(
              Kind.SET_SORT_ORDER,
              null,
              wanted.isEmpty()
                  ? "Remove the sort order"
                  : "Sort by "
                      + describe(wanted.stream().map(Term::of).toList(), declared.schema()),
              "No data changes. It guides the engines that write or compact later."));
    }
  }

  private void formatVersion() {
    int present = TableUtil.formatVersion(table);
    int wanted =
        PropertyUtil.propertyAsInt(declared.properties(), TableProperties.FORMAT_VERSION, present);
    if (wanted != present) {
      Change change =
          Change.safe(
              Kind.SET_PROPERTY,
              null,
              "Change format-version from " + present + " to " + wanted,
              "No data changes. It cannot be undone, and every reader must know that version.");
      changes.add(
          wanted > present
              ? change
              : change.refusedFor(
                  "A table cannot go back to an older format. Write " + present + "."));
    }
  }

  private void properties() {
    new TreeMap<>(declared.properties())
        .forEach(
            (key, value) -> {
              if (!key.equals(TableProperties.FORMAT_VERSION)
                  && !value.equals(table.properties().get(key))) {
                changes.add(
                    Change.safe(
                        Kind.SET_PROPERTY,
                        null,
                        "Set " + key + " to " + (Secrets.isSecretKey(key) ? Secrets.MASK : value),
                        "No data changes."));
              }
            });
    droppedProperties()
        .forEach(
            key ->
                changes.add(
                    Change.safe(
                        Kind.REMOVE_PROPERTY,
                        null,
                        "Remove " + key,
                        "The file does not state it any more.")));
  }

  private int tableId(int declaredId) {
    return Objects.requireNonNullElse(columns.tableId(declaredId), NEW_COLUMN);
  }

  private Term inTable(Term term) {
    return term.from(tableId(term.sourceId()));
  }

  private static String describe(List<Term> terms, Schema schema) {
    return terms.isEmpty()
        ? "nothing"
        : terms.stream().map(term -> term.describe(schema)).collect(joining(", "));
  }
}
