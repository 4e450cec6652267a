package io.icelift.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One of the three tables that people edit, with its rows as cells by column name. */
public final class ConfigTable<R extends Record> {
  public static final ConfigTable<DatasourceRow> DATASOURCE =
      new ConfigTable<>("datasource", DatasourceRow.class, Map.of("max_connections", "8"));
  public static final ConfigTable<MainRow> MAIN =
      new ConfigTable<>(
          "main",
          MainRow.class,
          Map.of("engine_type", "SPARK", "task_status", "1", "concurrency", "1"));
  public static final ConfigTable<SubRow> SUB =
      new ConfigTable<>(
          "sub", SubRow.class, Map.of("task_status", "1", "sort_order", "0", "fail_fast", "0"));

  private final String name;
  private final Map<String, String> defaults;
  private final Map<String, Method> accessors = new LinkedHashMap<>();
  private final Constructor<R> constructor;
  private final List<String> columns;

  private ConfigTable(String name, Class<R> type, Map<String, String> defaults) {
    this.name = name;
    this.defaults = defaults;
    for (RecordComponent component : type.getRecordComponents()) {
      accessors.put(
          component.getName().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT),
          component.getAccessor());
    }
    this.columns = List.copyOf(accessors.keySet());
    try {
      this.constructor =
          type.getConstructor(
              Collections.nCopies(columns.size(), String.class).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new LinkageError("A column of " + type + " is not text", e);
    }
  }

  /** What follows {@code t_etl_v2_} in its name. */
  public String name() {
    return name;
  }

  public List<String> columns() {
    return columns;
  }

  /** The column that names a row. */
  public String codeColumn() {
    return columns.get(0);
  }

  /** What an INSERT gives the columns that it leaves out, where that is not NULL. */
  public Map<String, String> defaults() {
    return defaults;
  }

  /** The row's name, as stored; empty for NULL. */
  public String code(R row) {
    return requireNonNullElse(cell(row, codeColumn()), "");
  }

  public @Nullable String cell(R row, String column) {
    try {
      return (String) requireNonNull(accessors.get(column), column).invoke(row);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read " + column, e);
    }
  }

  /** The cells that are not NULL, in the columns' order, in a map of the caller's own. */
  public Map<String, String> cells(R row) {
    Map<String, String> cells = new LinkedHashMap<>();
    for (String column : columns) {
      String cell = cell(row, column);
      if (cell != null) {
        cells.put(column, cell);
      }
    }
    return cells;
  }

  /** A row with these cells, and NULL in the others. */
  public R row(Map<String, String> cells) {
    try {
      return constructor.newInstance(columns.stream().map(cells::get).toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot make a row of " + this, e);
    }
  }

  /** The row that an INSERT of only these cells makes. */
  public R inserted(Map<String, String> cells) {
    Map<String, String> all = new HashMap<>(defaults);
    all.putAll(cells);
    return row(all);
  }

  public R with(R row, String column, @Nullable String cell) {
    Map<String, String> cells = cells(row);
    cells.compute(column, (same, old) -> cell);
    return row(cells);
  }

  @Override
  public String toString() {
    return "t_etl_v2_" + name;
  }
}
