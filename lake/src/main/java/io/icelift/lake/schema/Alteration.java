package io.icelift.lake.schema;

import static java.util.Objects.requireNonNull;

import io.icelift.evolution.Managed;
import io.icelift.lake.declared.DeclaredTable;
import io.icelift.lake.declared.DefaultText;
import io.icelift.lake.schema.Change.Kind;
import io.icelift.lake.schema.Partitioning.Term;
import io.icelift.load.Columns;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrder;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Makes a table what is declared, within a transaction. Iceberg's schema updates name columns as
 * they were when the update began, so the work goes in steps.
 */
final class Alteration {
  private final Transaction transaction;
  private final DeclaredTable declared;

  /** The table's id for each declared field that it has. */
  private final Map<Integer, Integer> tableIds = new HashMap<>();

  private final Map<String, String> properties = new HashMap<>();
  private final Set<String> removedProperties = new HashSet<>();

  private Alteration(Transaction transaction, DeclaredTable declared) {
    this.transaction = transaction;
    this.declared = declared;
  }

  /** What a new table is created with, before {@link #finishNew}. */
  static Schema bareSchema(DeclaredTable declared) {
    return Fields.rewrite(declared.schema(), field -> bare(declared, field));
  }

  static void finishNew(Transaction transaction, DeclaredTable declared) {
    Alteration alteration = new Alteration(transaction, declared);
    alteration.arrange();
    alteration.finish();
  }

  /** Gives the table's id for each declared one. */
  static Map<Integer, Integer> apply(
      Transaction transaction, DeclaredTable declared, ColumnDiff columns, LayoutDiff layout) {
    Alteration alteration = new Alteration(transaction, declared);
    alteration.upgradeFormat();
    alteration.rename(columns.renames(), layout.changes(Kind.SET_KEY));
    alteration.edit(columns);
    alteration.arrange();
    alteration.layOut(layout);
    alteration.removedProperties.addAll(layout.droppedProperties());
    alteration.finish();
    return alteration.tableIds;
  }

  private void upgradeFormat() {
    String version = declared.properties().get(TableProperties.FORMAT_VERSION);
    if (version != null && Integer.parseInt(version) != formatVersion()) {
      transaction.updateProperties().set(TableProperties.FORMAT_VERSION, version).commit();
    }
  }

  private void rename(Map<Integer, String> renames, boolean clearsKey) {
    Schema schema = transaction.table().schema();
    List<Consumer<UpdateSchema>> steps = new ArrayList<>();
    if (clearsKey) {
      steps.add(update -> update.setIdentifierFields(List.of()));
    }
    renames.forEach(
        (id, name) -> {
          steps.add(update -> update.renameColumn(schema.findColumnName(id), name));
          String key = Managed.FORMER_NAMES + id;
          if (!Managed.isDeprecated(schema.findField(id))
              && !name.startsWith(DeclaredTable.DEPRECATED_PREFIX)) {
            properties.put(
                key,
                Managed.join(
                    Stream.concat(
                            Managed.list(transaction.table().properties(), key),
                            Stream.of(schema.findField(id).name()))
                        .distinct()));
          }
        });
    update(steps);
  }

  private void edit(ColumnDiff columns) {
    Schema schema = transaction.table().schema();
    List<Consumer<UpdateSchema>> steps = new ArrayList<>();
    columns
        .edits()
        .forEach(
            edit ->
                steps.add(
                    update -> edit.action().accept(update, schema.findColumnName(edit.id()))));
    for (ColumnDiff.Addition addition : columns.additions()) {
      String parent =
          addition.parentId() == null ? null : schema.findColumnName(addition.parentId());
      NestedField field = addition.field();
      Type type = Fields.rewrite(field.type(), inner -> bare(declared, inner));
      Literal<?> value = hasNativeDefaults() ? field.writeDefaultLiteral() : null;
      steps.add(
          field.isOptional()
              ? update -> update.addColumn(parent, field.name(), type, field.doc(), value)
              : update -> update.addRequiredColumn(parent, field.name(), type, field.doc(), value));
    }
    update(steps);
  }

  /** Order and defaults, now that the table has every declared field under its declared name. */
  private void arrange() {
    List<Consumer<UpdateSchema>> steps = new ArrayList<>();
    arrange(transaction.table().schema().asStruct(), declared.schema().asStruct(), steps);
    update(steps);
  }

  private void arrange(Type table, Type file, List<Consumer<UpdateSchema>> steps) {
    Schema schema = transaction.table().schema();
    List<NestedField> present = Fields.children(table);
    Types.StructType siblings = Types.StructType.of(present);
    List<NestedField> order = new ArrayList<>();
    for (NestedField field : Fields.children(file)) {
      boolean deprecated = declared.deprecated().contains(field.fieldId());
      NestedField match =
          Columns.find(siblings, (deprecated ? DeclaredTable.DEPRECATED_PREFIX : "") + field.name())
              .orElse(null);
      if (match != null) {
        order.add(match);
        setDefault(
            match,
            deprecated
                ? NestedField.from(field).withWriteDefault((Literal<?>) null).build()
                : field,
            steps);
        if (!deprecated) {
          tableIds.put(field.fieldId(), match.fieldId());
          arrange(match.type(), field.type(), steps);
        }
      }
    }
    if (!order.equals(present.stream().filter(Set.copyOf(order)::contains).toList())) {
      List<String> names =
          order.stream().map(field -> schema.findColumnName(field.fieldId())).toList();
      steps.add(
          update -> {
            update.moveFirst(names.get(0));
            for (int i = 1; i < names.size(); i++) {
              update.moveAfter(names.get(i), names.get(i - 1));
            }
          });
    }
  }

  private void setDefault(
      NestedField present, NestedField wanted, List<Consumer<UpdateSchema>> steps) {
    String text = DefaultText.of(wanted);
    String key = Defaults.PROPERTY + present.fieldId();
    if (text == null || hasNativeDefaults()) {
      removedProperties.add(key);
    } else {
      properties.put(key, text);
    }
    // Other tools put write defaults into older formats too.
    if ((hasNativeDefaults() || present.writeDefault() != null)
        && !Objects.equals(DefaultText.of(present), text)) {
      String name = transaction.table().schema().findColumnName(present.fieldId());
      steps.add(update -> update.updateColumnDefault(name, wanted.writeDefaultLiteral()));
    }
  }

  private void layOut(LayoutDiff layout) {
    Schema schema = transaction.table().schema();
    if (layout.changes(Kind.SET_KEY)) {
      List<String> key =
          declared.schema().identifierFieldIds().stream()
              .map(id -> schema.findColumnName(tableId(id)))
              .toList();
      transaction.updateSchema().setIdentifierFields(key).commit();
    }
    Partitioning.evolve(
        transaction,
        declared.spec().fields().stream()
            .map(field -> Term.of(field).from(tableId(field.sourceId())))
            .toList());
    if (layout.changes(Kind.SET_SORT_ORDER)) {
      ReplaceSortOrder order = transaction.replaceSortOrder();
      for (SortField field :
          Objects.requireNonNullElse(declared.sortOrder(), SortOrder.unsorted()).fields()) {
        UnboundTerm<?> term = Term.of(field).from(tableId(field.sourceId())).over(schema);
        if (field.direction() == SortDirection.ASC) {
          order.asc(term, field.nullOrder());
        } else {
          order.desc(term, field.nullOrder());
        }
      }
      order.commit();
    }
  }

  private void finish() {
    Map<String, String> present = transaction.table().properties();
    properties.putAll(declared.properties());
    properties.remove(TableProperties.FORMAT_VERSION);
    properties.put(
        Managed.DECLARED,
        Managed.partsOf(
            declared.statesKey(), declared.sortOrder() != null, declared.properties().keySet()));
    Fields.all(transaction.table().schema())
        .forEach(
            field -> {
              String key = Managed.DEPRECATED_AT + field.fieldId();
              if (Managed.isDeprecated(field)) {
                properties.put(key, present.getOrDefault(key, Instant.now().toString()));
              } else {
                removedProperties.add(key);
              }
            });
    properties.entrySet().removeAll(present.entrySet());
    removedProperties.retainAll(present.keySet());
    if (!properties.isEmpty() || !removedProperties.isEmpty()) {
      UpdateProperties update = transaction.updateProperties();
      properties.forEach(update::set);
      removedProperties.forEach(update::remove);
      update.commit();
    }
  }

  private void update(List<Consumer<UpdateSchema>> steps) {
    if (!steps.isEmpty()) {
      // The plan has looked at the rows, which Iceberg does not.
      UpdateSchema update = transaction.updateSchema().allowIncompatibleChanges();
      steps.forEach(step -> step.accept(update));
      update.commit();
    }
  }

  private int tableId(int declaredId) {
    return requireNonNull(tableIds.get(declaredId));
  }

  private int formatVersion() {
    return TableUtil.formatVersion(transaction.table());
  }

  private boolean hasNativeDefaults() {
    return formatVersion() >= Defaults.FIRST_NATIVE_VERSION;
  }

  private static @Nullable NestedField bare(DeclaredTable declared, NestedField field) {
    return declared.deprecated().contains(field.fieldId())
        ? null
        : NestedField.from(field).withWriteDefault((Literal<?>) null).build();
  }
}
