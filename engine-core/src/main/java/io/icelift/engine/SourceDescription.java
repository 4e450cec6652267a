package io.icelift.engine;

import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A source table in Iceberg's terms.
 *
 * @param name for messages
 * @param schema columns in the source's order and spelling, with their comments. A column is
 *     required if it is NOT NULL. Types are those that Spark can read: no time, uuid or fixed.
 * @param primaryKey empty if there is none
 * @param unreadable columns left out of the schema, each with the reason and remedy
 */
public record SourceDescription(
    String name,
    Schema schema,
    List<String> primaryKey,
    @Nullable String comment,
    Map<String, String> unreadable) {
  public SourceDescription {
    primaryKey = List.copyOf(primaryKey);
    unreadable = Map.copyOf(unreadable);
  }
}
