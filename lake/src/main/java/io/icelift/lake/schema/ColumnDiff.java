package io.icelift.lake.schema;

import io.icelift.error.Suggestions;
import io.icelift.evolution.Managed;
import io.icelift.evolution.SchemaEvolution;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.DefaultText;
import io.icelift.lake.declared.TypeText;
import io.icelift.lake.schema.Change.Kind;
import io.icelift.load.Columns;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.iceberg.Schema;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Matches declared columns to a table's, and says what differs. It looks at no row. */
final class ColumnDiff {
  /** For the missing columns of one struct. Each hint is a search through the declared ones. */
  private static final int MOST_HINTS = 50;

  private final DeclaredTable declared;
  private final Schema present;
  private final List<Change> changes = new ArrayList<>();
  private final Map<Integer, Integer> tableIds = new HashMap<>();
  private final Map<Integer, String> renames = new LinkedHashMap<>();
  private final List<Edit> edits = new ArrayList<>();
  private final List<Addition> additions = new ArrayList<>();
  private final Map<Integer, Change> tightened = new LinkedHashMap<>();

  /** Something to do to the table's field of this id, under the name that it has by then. */
  record Edit(int id, BiConsumer<UpdateSchema, String> action) {}

  /**
   * A declared field that is new in the table's struct of this id, or at the top if that is null.
   */
  record Addition(@Nullable Integer parentId, String path, NestedField field, Change change) {}

  /** Takes the table's schema with its defaults. */
  ColumnDiff(DeclaredTable declared, Schema present) {
    this.declared = declared;
    this.present = present;
    struct(null, present.asStruct(), declared.schema().asStruct());
  }

  List<Change> changes() {
    return changes;
  }

  /** The table's id for a declared one; null for a new field. */
  @Nullable Integer tableId(int declaredId) {
    return tableIds.get(declaredId);
  }

  /** New names, by the table's field ids. */
  Map<Integer, String> renames() {
    return renames;
  }

  List<Edit> edits() {
    return edits;
  }

  List<Addition> additions() {
    return additions;
  }

  /** The changes that make a field required, by the table's field ids. */
  Map<Integer, Change> tightened() {
    return tightened;
  }

  private void struct(@Nullable Integer parentId, Types.StructType table, Types.StructType file) {
    String parent = parentId == null ? null : present.findColumnName(parentId);
    Map<Integer, NestedField> matches = match(table, file);
    Set<NestedField> kept = new HashSet<>(matches.values());
    List<String> unmatched =
        file.fields().stream()
            .filter(field -> !matches.containsKey(field.fieldId()))
            .map(NestedField::name)
            .toList();
    for (NestedField field : file.fields()) {
      NestedField old = matches.get(field.fieldId());
      if (declared.deprecated().contains(field.fieldId())) {
        if (old != null && !Managed.isDeprecated(old)) {
          deprecate(table, old, field);
        }
      } else if (old == null) {
        add(parentId, Fields.path(parent, field.name()), table, field);
      } else {
        name(old, field);
        compare(old, field);
        describe(old, field);
      }
    }
    List<NestedField> missing =
        table.fields().stream()
            .filter(old -> !kept.contains(old) && !Managed.isDeprecated(old))
            .toList();
    for (int i = 0; i < missing.size(); i++) {
      vanished(
          missing.get(i),
          i < MOST_HINTS ? file : Types.StructType.of(),
          i < MOST_HINTS ? unmatched : List.of());
    }
    List<NestedField> order =
        file.fields().stream()
            .map(field -> matches.get(field.fieldId()))
            .filter(Objects::nonNull)
            .toList();
    if (!order.equals(table.fields().stream().filter(kept::contains).toList())) {
      changes.add(
          Change.safe(
              Kind.REORDER_COLUMNS,
              parent,
              parent == null ? "Reorder the columns" : "Reorder the fields of " + parent,
              "No data changes. SQL that goes by position sees the new order."));
    }
  }

  /** The table's field for each declared one that has one, by the declared id. */
  private Map<Integer, NestedField> match(Types.StructType table, Types.StructType file) {
    Map<String, NestedField> free = new HashMap<>();
    table.fields().forEach(old -> free.putIfAbsent(Columns.fold(old.name()), old));
    Map<Integer, NestedField> matches = new HashMap<>();
    // Renames choose first, so that a new column can take a name that is being given up.
    for (NestedField field : file.fields()) {
      String former = declared.renamedFrom().get(field.fieldId());
      if (former != null
          && !free.containsKey(Columns.fold(field.name()))
          && !free.containsKey(Columns.fold(hidden(field)))
          && free.containsKey(Columns.fold(former))) {
        matches.put(field.fieldId(), free.remove(Columns.fold(former)));
      }
    }
    for (NestedField field : file.fields()) {
      for (String name : List.of(field.name(), hidden(field))) {
        matches.computeIfAbsent(field.fieldId(), unused -> free.remove(Columns.fold(name)));
      }
    }
    return matches;
  }

  private void add(
      @Nullable Integer parentId, String path, Types.StructType table, NestedField field) {
    String value = DefaultText.of(field);
    Change change =
        Change.safe(
            Kind.ADD_COLUMN,
            path,
            "Add column "
                + path
                + " ("
                + TypeText.of(field.type())
                + (field.isRequired() ? ", required" : "")
                + (value == null ? "" : ", default " + quoted(value))
                + ")",
            value != null
                ? "Old rows show the default."
                : field.isRequired() ? "The table has no rows." : "Old rows show NULL.");
    String former = declared.renamedFrom().get(field.fieldId());
    if (former != null) {
      changes.add(
          Change.refused(
              Kind.RENAME_COLUMN,
              path,
              "Rename column " + former + " to " + field.name(),
              "The table has neither. "
                  + Suggestions.forName(
                      former, table.fields().stream().map(NestedField::name).toList())
                  + " For a new column, remove renamed_from."));
    } else {
      changes.add(change);
      additions.add(new Addition(parentId, path, field, change));
    }
  }

  private void name(NestedField old, NestedField field) {
    String path = pathOf(old);
    if (Managed.isDeprecated(old)) {
      changes.add(
          Change.safe(
              Kind.RESTORE_COLUMN,
              path,
              "Restore the deprecated column " + field.name(),
              "Its old values show again. Rows loaded since it was deprecated hold NULL."));
      renames.put(old.fieldId(), field.name());
    } else if (!old.name().equals(field.name())
        && old.name().equalsIgnoreCase(declared.renamedFrom().get(field.fieldId()))) {
      changes.add(
          Change.safe(
              Kind.RENAME_COLUMN,
              path,
              "Rename column " + path + " to " + field.name(),
              "Its values stay. SQL that reads it must use the new name."));
      renames.put(old.fieldId(), field.name());
    }
  }

  private void deprecate(Types.StructType table, NestedField old, NestedField field) {
    String path = pathOf(old);
    Change change =
        Change.safe(
            Kind.DEPRECATE_COLUMN,
            path,
            "Deprecate column " + path,
            "It becomes "
                + hidden(field)
                + ", and loads leave it out. Schema purge drops it after the grace period.");
    if (Columns.find(table, hidden(field)).isPresent()) {
      change =
          change.refusedFor("The table already has a " + hidden(field) + ". Purge that first.");
    }
    changes.add(change);
    renames.put(old.fieldId(), hidden(field));
    edits.add(new Edit(old.fieldId(), UpdateSchema::makeColumnOptional));
  }

  private void vanished(NestedField old, Types.StructType file, List<String> unmatched) {
    String remedy = "To retire it, keep it in the file with deprecated: true.";
    Optional<NestedField> successor =
        file.fields().stream()
            .filter(
                field -> old.name().equalsIgnoreCase(declared.renamedFrom().get(field.fieldId())))
            .findFirst();
    Optional<String> alike = likeliest(old, file, unmatched);
    if (successor.isPresent()) {
      remedy =
          "It cannot be renamed to "
              + successor.get().name()
              + ", which the table also has. "
              + remedy;
    } else if (alike.isPresent()) {
      remedy =
          "Is "
              + alike.get()
              + " a typo for it? If it is its new name, give that renamed_from: "
              + old.name()
              + ". "
              + remedy;
    }
    changes.add(
        Change.refused(
            Kind.DROP_COLUMN,
            pathOf(old),
            "Drop column " + pathOf(old),
            "The table has it, and the declaration does not. " + remedy));
  }

  /** The new column of nearly the same name, or else the only new one of the same type. */
  private static Optional<String> likeliest(
      NestedField old, Types.StructType file, List<String> unmatched) {
    LevenshteinDistance distance =
        new LevenshteinDistance(1 + Math.min(4, old.name().length() / 3));
    Function<String, Integer> edits =
        name -> distance.apply(Columns.fold(name), Columns.fold(old.name()));
    List<String> sameType =
        unmatched.stream()
            .filter(name -> TypeText.of(file.fieldType(name)).equals(TypeText.of(old.type())))
            .toList();
    return unmatched.stream()
        .filter(name -> edits.apply(name) >= 0)
        .min(Comparator.comparing(edits))
        .or(() -> sameType.size() == 1 ? Optional.of(sameType.get(0)) : Optional.empty());
  }

  /** Type and nullability, which the members of lists and maps have too. */
  private void compare(NestedField old, NestedField field) {
    String path = pathOf(old);
    tableIds.put(field.fieldId(), old.fieldId());
    Type from = old.type();
    Type to = field.type();
    if (from.isStructType() && to.isStructType()) {
      struct(old.fieldId(), from.asStructType(), to.asStructType());
    } else if (from.isListType() && to.isListType()) {
      compare(Fields.children(from).get(0), Fields.children(to).get(0));
    } else if (from.isMapType() && to.isMapType()) {
      int before = changes.size();
      compare(Fields.children(from).get(0), Fields.children(to).get(0));
      changes
          .subList(before, changes.size())
          .replaceAll(
              change ->
                  change.refusedFor(
                      "The key of a map cannot change. Add a new column, and deprecate this one."));
      compare(Fields.children(from).get(1), Fields.children(to).get(1));
    } else if (!from.equals(to)) {
      Change change =
          Change.safe(
              Kind.CHANGE_TYPE,
              path,
              "Change column " + path + " from " + TypeText.of(from) + " to " + TypeText.of(to),
              "Every old value fits, and no file is rewritten.");
      if (SchemaEvolution.widens(from, to)) {
        edits.add(
            new Edit(
                old.fieldId(), (update, name) -> update.updateColumn(name, to.asPrimitiveType())));
      } else {
        change =
            change.refusedFor(
                (SchemaEvolution.widens(to, from)
                        ? "That narrows it, and values might not fit."
                        : "Iceberg only widens int to long, float to double, and a decimal's precision.")
                    + " Add a new column, and deprecate this one.");
      }
      changes.add(change);
    }
    if (old.isRequired() && field.isOptional()) {
      changes.add(
          Change.safe(
              Kind.MAKE_NULLABLE,
              path,
              "Make column " + path + " nullable",
              "Every old row stays valid."));
      edits.add(new Edit(old.fieldId(), UpdateSchema::makeColumnOptional));
    } else if (old.isOptional() && field.isRequired()) {
      Change change =
          Change.safe(
              Kind.MAKE_REQUIRED,
              path,
              "Make column " + path + " required",
              "No row holds NULL in it.");
      changes.add(change);
      tightened.put(old.fieldId(), change);
      edits.add(new Edit(old.fieldId(), UpdateSchema::requireColumn));
    }
  }

  private void describe(NestedField old, NestedField field) {
    String path = pathOf(old);
    if (!Objects.toString(old.doc(), "").equals(Objects.toString(field.doc(), ""))) {
      changes.add(
          Change.safe(
              Kind.SET_DOC,
              path,
              (field.doc() == null ? "Remove" : "Set") + " the doc of column " + path,
              "No data changes."));
      edits.add(
          new Edit(old.fieldId(), (update, name) -> update.updateColumnDoc(name, field.doc())));
    }
    String value = DefaultText.of(field);
    if (!Objects.equals(DefaultText.of(old), value)) {
      changes.add(
          Change.safe(
              Kind.SET_DEFAULT,
              path,
              value == null
                  ? "Remove the default of column " + path
                  : "Set the default of column " + path + " to " + quoted(value),
              "It holds for later loads. Old rows keep what they show now."));
    }
  }

  private String pathOf(NestedField old) {
    return present.findColumnName(old.fieldId());
  }

  private static String hidden(NestedField field) {
    return DeclaredTable.DEPRECATED_PREFIX + field.name();
  }

  private static String quoted(String value) {
    return value.matches("[\\w.-]+") ? value : "'" + value + "'";
  }
}
