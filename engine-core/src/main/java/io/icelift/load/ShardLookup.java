package io.icelift.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Datasource;
import io.icelift.config.ShardPatterns;
import io.icelift.config.SourceRef;
import io.icelift.config.TaskOptions;
import io.icelift.engine.EngineTask;
import io.icelift.engine.MissingTableException;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceDescription;
import io.icelift.engine.SourceTable;
import io.icelift.error.Problem;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Finds the shards of a source, and checks that none is missing and that all look alike. */
final class ShardLookup {
  private static final String DEFAULT_COLUMN = "_shard";
  private static final int MOST_LISTED = 8;

  private ShardLookup() {}

  /** Looks up any source, sharded or not. */
  static SourceTable open(EngineTask engine, SourceRef source, TaskOptions options) {
    if (!(source instanceof SourceRef.Sharded sharded)) {
      return engine.source(source, options);
    }
    List<ShardedSource.Shard> shards = new ArrayList<>();
    List<SourceRef.Database> absent = new ArrayList<>();
    for (Datasource datasource : sharded.datasources()) {
      for (List<String> name : sharded.tables()) {
        SourceRef.Database ref = new SourceRef.Database(datasource, name);
        try {
          shards.add(new ShardedSource.Shard(ref, engine.source(ref, options)));
        } catch (MissingTableException e) {
          absent.add(ref);
        }
        if (shards.size() > ShardPatterns.MOST_SHARDS) {
          throw new Problem(
                  "source_table",
                  sharded.toString(),
                  "has more than the limit of "
                      + ShardPatterns.MOST_SHARDS
                      + " shards. Split it over several sub-tasks.")
              .failure();
        }
      }
    }
    requireAll(sharded, shards.stream().map(ShardedSource.Shard::ref).toList(), absent);
    String column = requireNonNullElse(options.columnOptions().shardColumn(), DEFAULT_COLUMN);
    return new ShardedSource(describe(sharded.toString(), shards, column), column, shards);
  }

  /** The first few, for a message. */
  static String some(Collection<?> names) {
    return names.stream().limit(MOST_LISTED).map(Object::toString).collect(joining(", "))
        + (names.size() > MOST_LISTED ? " and " + (names.size() - MOST_LISTED) + " more" : "");
  }

  /** Either every datasource has every table, or each has some and each table is in just one. */
  private static void requireAll(
      SourceRef.Sharded source, List<SourceRef.Database> found, List<SourceRef.Database> absent) {
    Set<List<String>> tables = found.stream().map(SourceRef.Database::name).collect(toSet());
    Set<Datasource> holders = found.stream().map(SourceRef.Database::datasource).collect(toSet());
    List<String> missing = new ArrayList<>();
    if (tables.size() < found.size()
        || source.datasources().size() == 1
        || source.tables().size() == 1) {
      absent.forEach(ref -> missing.add(ref.toString()));
    } else {
      source.tables().stream()
          .filter(name -> !tables.contains(name))
          .forEach(name -> missing.add(String.join(".", name) + " (in no datasource)"));
      source.datasources().stream()
          .filter(datasource -> !holders.contains(datasource))
          .forEach(datasource -> missing.add("any in " + datasource));
    }
    if (!missing.isEmpty()) {
      throw new Problem(
              "source_table",
              source.toString(),
              "missing shards: "
                  + some(missing)
                  + ". Restore them, check the user's privileges, or narrow the pattern.")
          .failure();
    }
  }

  /** A column on which the shards differ is unreadable, so that the others can still be loaded. */
  private static SourceDescription describe(
      String name, List<ShardedSource.Shard> shards, String column) {
    ShardedSource.Shard first = shards.get(0);
    SourceDescription model = first.table().description();
    Map<String, String> unreadable = new HashMap<>();
    Set<String> optional = new HashSet<>();
    for (ShardedSource.Shard shard : shards) {
      SourceDescription other = shard.table().description();
      if (!other.primaryKey().equals(model.primaryKey())) {
        throw new Problem(
                "source_table",
                name,
                "shard "
                    + shard.name()
                    + " has the primary key "
                    + other.primaryKey()
                    + ", and "
                    + first.name()
                    + " has "
                    + model.primaryKey()
                    + ". Give all shards the same.")
            .failure();
      }
      unreadable.putAll(other.unreadable());
      noteDifferences(first, shard, unreadable);
      noteDifferences(shard, first, unreadable);
      other.schema().columns().stream()
          .filter(NestedField::isOptional)
          .forEach(field -> optional.add(field.name()));
    }
    if (Stream.concat(Columns.names(model.schema()).stream(), unreadable.keySet().stream())
        .anyMatch(column::equalsIgnoreCase)) {
      throw new Problem(
              "options.shard_column",
              column,
              "the shards have a column of that name. Choose another.")
          .failure();
    }
    List<NestedField> columns = new ArrayList<>();
    model.schema().columns().stream()
        .filter(field -> !unreadable.containsKey(field.name()))
        .forEach(
            field -> columns.add(optional.contains(field.name()) ? field.asOptional() : field));
    columns.add(
        NestedField.required(
            model.schema().highestFieldId() + 1,
            column,
            Types.StringType.get(),
            "The shard that the row comes from"));
    List<String> key =
        model.primaryKey().isEmpty()
            ? List.of()
            : Stream.concat(Stream.of(column), model.primaryKey().stream()).toList();
    return new SourceDescription(name, new Schema(columns), key, model.comment(), unreadable);
  }

  private static void noteDifferences(
      ShardedSource.Shard one, ShardedSource.Shard other, Map<String, String> unreadable) {
    for (NestedField column : one.table().description().schema().columns()) {
      String type = Definitions.typeName(column.type());
      String otherType =
          Columns.find(other.table().description().schema(), column.name())
              .map(field -> Definitions.typeName(field.type()))
              .orElse("missing");
      if (!type.equals(otherType)) {
        unreadable.putIfAbsent(
            column.name(),
            "it is "
                + type
                + " in shard "
                + one.name()
                + ", but "
                + otherType
                + " in "
                + other.name()
                + ". Make the shards alike, or leave it out with exclude_columns.");
      }
    }
  }
}
