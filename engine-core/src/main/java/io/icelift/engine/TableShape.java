package io.icelift.engine;

import io.icelift.config.PartitionTerm;
import io.icelift.config.TaskOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a load needs its target to be.
 *
 * @param columns the incoming columns, after {@code column_types}
 * @param loadedBefore the lower-case names of the columns that this sub-task's last load filled
 * @param key becomes a new table's identifier fields, if none of its columns can be NULL
 * @param rebuilds whether every old row goes, so that a column may change to any type
 */
public record TableShape(
    Schema columns,
    Set<String> loadedBefore,
    List<String> key,
    @Nullable String comment,
    List<PartitionTerm> partitionBy,
    Map<String, String> properties,
    TaskOptions.SchemaDrift drift,
    boolean rebuilds) {
  public TableShape {
    loadedBefore = Set.copyOf(loadedBefore);
    key = List.copyOf(key);
    partitionBy = List.copyOf(partitionBy);
    properties = Map.copyOf(properties);
  }
}
