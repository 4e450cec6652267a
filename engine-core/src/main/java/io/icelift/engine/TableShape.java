package io.icelift.engine;

import io.icelift.config.PartitionTerm;
import io.icelift.config.TaskOptions;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a load needs its target to be.
 *
 * @param columns the incoming columns, after {@code column_types}
 * @param key becomes a new table's identifier fields, if none of its columns can be NULL
 * @param rebuilds whether every old row goes, so that a column may change to any type
 */
public record TableShape(
    Schema columns,
    List<String> key,
    @Nullable String comment,
    List<PartitionTerm> partitionBy,
    Map<String, String> properties,
    TaskOptions.SchemaDrift drift,
    boolean rebuilds) {
  public TableShape {
    key = List.copyOf(key);
    partitionBy = List.copyOf(partitionBy);
    properties = Map.copyOf(properties);
  }
}
