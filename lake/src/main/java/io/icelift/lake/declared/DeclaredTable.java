package io.icelift.lake.declared;

import io.icelift.config.TableName;
import io.icelift.evolution.Managed;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SortOrder;
import org.jspecify.annotations.Nullable;

/**
 * What a table should be. Its field ids are its own, and say nothing about those of any table.
 *
 * @param schema with each default as a write default, and the key as identifier fields
 * @param sortOrder null if none is stated
 * @param statesKey whether a key is stated, be it the empty one
 * @param renamedFrom former names, by field id
 * @param deprecated the ids of the fields to soft-delete
 * @param sparkReadable whether Spark must stay able to read the table
 * @param yaml the document that declares it; empty if it came from elsewhere
 */
public record DeclaredTable(
    TableName name,
    Schema schema,
    PartitionSpec spec,
    @Nullable SortOrder sortOrder,
    boolean statesKey,
    Map<String, String> properties,
    Map<Integer, String> renamedFrom,
    Set<Integer> deprecated,
    boolean sparkReadable,
    String yaml) {
  /** Starts the name that a soft-deleted column has in the table. */
  public static final String DEPRECATED_PREFIX = Managed.DEPRECATED_PREFIX;

  public DeclaredTable {
    properties = Map.copyOf(properties);
    renamedFrom = Map.copyOf(renamedFrom);
    deprecated = Set.copyOf(deprecated);
  }

  public static DeclaredTable of(
      TableName name, Schema schema, PartitionSpec spec, Map<String, String> properties) {
    boolean statesKey = !schema.identifierFieldIds().isEmpty();
    return new DeclaredTable(
        name, schema, spec, null, statesKey, properties, Map.of(), Set.of(), true, "");
  }
}
