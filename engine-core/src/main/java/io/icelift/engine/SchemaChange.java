package io.icelift.engine;

import java.util.List;
import org.apache.iceberg.Schema;

/**
 * What a load does to its target's definition.
 *
 * @param result the columns afterwards
 * @param steps each change, and each difference that is let stand, in words
 */
public record SchemaChange(TableShape shape, Schema result, List<String> steps) {
  public SchemaChange {
    steps = List.copyOf(steps);
  }
}
