package io.icelift.jdbc;

import io.icelift.config.ColumnOptions;
import io.icelift.config.Datasource;
import io.icelift.config.TaskOptions;
import io.icelift.engine.SourceDescription;
import io.icelift.jdbc.dialect.ColumnInfo;
import io.icelift.jdbc.dialect.ColumnMapping;
import io.icelift.jdbc.dialect.TableInfo;
import io.icelift.lineage.Dataset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** A table under a sub-task's {@code column_types} and {@code invalid_values}. */
final class MappedTable {
  private final TableInfo info;
  private final Map<String, MappedColumn> columns = new LinkedHashMap<>();
  private final SourceDescription description;
  private final ColumnOptions columnOptions;
  private final Dataset dataset;

  MappedTable(Datasource datasource, TableInfo info, TaskOptions options) {
    this.info = info;
    this.columnOptions = options.columnOptions();
    this.dataset = Dataset.of(datasource, info.name());
    Map<String, Type> retyped = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    retyped.putAll(options.columnTypes());
    Map<String, String> unreadable = new HashMap<>();
    for (ColumnInfo column : info.columns()) {
      Type wanted = retyped.get(column.name());
      ColumnMapping mapping =
          Types.StringType.get().equals(wanted) ? column.asText() : column.mapping();
      if (mapping == null) {
        unreadable.put(
            column.name(),
            "its type "
                + column.typeName()
                + " has no Iceberg equivalent. Read its text with column_types: {"
                + column.name()
                + ": string}, or leave it out with exclude_columns.");
        continue;
      }
      // NULLs in the key would make different rows look like one.
      boolean nullsInvalid =
          options.invalidValues() == TaskOptions.InvalidValues.SET_NULL
              && mapping.invalid() != null
              && !info.primaryKey().contains(column.name());
      columns.put(column.name(), new MappedColumn(column, mapping, nullsInvalid, wanted != null));
    }
    this.description =
        new SourceDescription(
            TableLookup.label(datasource, info.name()),
            schema(columns.values()),
            columns.keySet().containsAll(info.primaryKey()) ? info.primaryKey() : List.of(),
            info.comment(),
            unreadable);
  }

  Dataset dataset() {
    return dataset;
  }

  TableInfo info() {
    return info;
  }

  SourceDescription description() {
    return description;
  }

  ColumnOptions columnOptions() {
    return columnOptions;
  }

  String label() {
    return description.name();
  }

  List<MappedColumn> key() {
    return description.primaryKey().stream().map(this::column).toList();
  }

  /** The column spelt exactly so, or else ignoring case. */
  Optional<MappedColumn> find(String name) {
    return Optional.ofNullable(columns.get(name))
        .or(
            () ->
                columns.values().stream()
                    .filter(column -> column.name().equalsIgnoreCase(name))
                    .findFirst());
  }

  MappedColumn column(String name) {
    return find(name)
        .orElseThrow(() -> new IllegalArgumentException(label() + " has no column " + name));
  }

  Set<String> columnNames() {
    return columns.keySet();
  }

  private static Schema schema(Collection<MappedColumn> columns) {
    List<NestedField> fields = new ArrayList<>();
    int lastElementId = columns.size();
    for (MappedColumn column : columns) {
      Type type = column.mapping().type();
      fields.add(
          NestedField.builder()
              .withId(fields.size() + 1)
              .withName(column.name())
              .isOptional(!column.required())
              .ofType(
                  type.isListType()
                      ? Types.ListType.ofOptional(++lastElementId, type.asListType().elementType())
                      : type)
              .withDoc(column.info().comment())
              .build());
    }
    return new Schema(fields);
  }
}
