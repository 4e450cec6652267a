package io.icelift.load;

import static java.util.stream.Collectors.toSet;

import io.icelift.column.Mask;
import io.icelift.config.TaskOptions;
import io.icelift.engine.SourceDescription;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Suggestions;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds the columns that a config names. Names match whatever their case. */
public final class Columns {
  private Columns() {}

  /** A top-level column. Iceberg's own look-up would take a dot in the name for nesting. */
  public static Optional<NestedField> find(Schema schema, String name) {
    return find(schema.asStruct(), name);
  }

  public static Optional<NestedField> find(Types.StructType struct, String name) {
    NestedField exact = struct.field(name);
    return exact != null
        ? Optional.of(exact)
        : struct.fields().stream()
            .filter(column -> column.name().equalsIgnoreCase(name))
            .findFirst();
  }

  /** The named columns, in that order. All must exist. */
  public static Schema project(Schema schema, Collection<String> names) {
    return new Schema(
        names.stream().map(name -> find(schema, name).orElseThrow()).distinct().toList());
  }

  /** Where a column that must exist stands in a row. */
  public static int position(Schema schema, String name) {
    return schema.columns().indexOf(find(schema, name).orElseThrow());
  }

  public static List<String> names(Schema schema) {
    return schema.columns().stream().map(NestedField::name).toList();
  }

  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /**
   * The column that a config column names.
   *
   * @param owner what has the schema, for the message
   */
  public static NestedField require(Schema schema, String name, String configColumn, String owner) {
    return find(schema, name).orElseThrow(() -> missing(names(schema), name, configColumn, owner));
  }

  static List<String> known(Schema all, Map<String, String> unreadable) {
    return Stream.concat(names(all).stream(), unreadable.keySet().stream()).toList();
  }

  /**
   * What {@code columns}, {@code exclude_columns} and dropping masks leave of a source or query.
   */
  static Schema select(
      Schema all,
      Map<String, String> unreadable,
      TaskOptions options,
      @Nullable String shardColumn,
      String owner) {
    List<String> known = known(all, unreadable);
    Set<String> wanted = folded(options.columns(), known, "options.columns", owner);
    Set<String> excluded =
        folded(options.excludeColumns(), known, "options.exclude_columns", owner);
    Predicate<String> selected =
        name ->
            (wanted.isEmpty() || wanted.contains(fold(name)) || name.equals(shardColumn))
                && !excluded.contains(fold(name))
                && options.columnOptions().masks().get(fold(name)) != Mask.DROP;
    Set<String> seen = new HashSet<>();
    for (String name : known.stream().filter(selected).toList()) {
      requireReadable(name, unreadable, owner);
      if (!seen.add(fold(name))) {
        throw new IceliftException(
            Fault.CONFIG,
            "Two columns of "
                + owner
                + " are named "
                + name
                + ", ignoring case. Rename one in a view or query, or exclude them.");
      }
    }
    if (seen.isEmpty()) {
      throw new Problem(
              "options.exclude_columns",
              String.join(", ", options.excludeColumns()),
              "leaves no column to load. Exclude fewer.")
          .failure();
    }
    return new Schema(
        all.columns().stream().filter(column -> selected.test(column.name())).toList());
  }

  /** Takes {@link SourceDescription#unreadable}. */
  public static void requireReadable(String name, Map<String, String> unreadable, String owner) {
    if (unreadable.containsKey(name)) {
      throw new IceliftException(
          Fault.DATA, "Cannot read column " + name + " of " + owner + ": " + unreadable.get(name));
    }
  }

  /** The columns with the types that {@code column_types} gives them. */
  static Schema retyped(Schema schema, Map<String, Type> types) {
    Map<String, Type> byName = new HashMap<>();
    types.forEach((name, type) -> byName.put(fold(name), type));
    return new Schema(
        schema.columns().stream()
            .map(
                column ->
                    NestedField.from(column)
                        .ofType(byName.getOrDefault(fold(column.name()), column.type()))
                        .build())
            .toList());
  }

  static Set<String> folded(
      Collection<String> names, List<String> known, String configColumn, String owner) {
    Set<String> foldedKnown = known.stream().map(Columns::fold).collect(toSet());
    for (String name : names) {
      if (!foldedKnown.contains(fold(name))) {
        throw missing(known, name, configColumn, owner);
      }
    }
    return names.stream().map(Columns::fold).collect(toSet());
  }

  private static IceliftException missing(
      List<String> known, String name, String configColumn, String owner) {
    return new Problem(
            configColumn,
            name,
            "not a column of " + owner + ". " + Suggestions.forName(name, known))
        .failure();
  }
}
