package io.icelift.engine;

import io.icelift.config.TableName;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a step would make of a table's definition.
 *
 * @param columns afterwards; null if they stay as they are
 * @param changes in words
 */
public record TableOutlook(TableName name, @Nullable Schema columns, List<String> changes) {
  public TableOutlook {
    changes = List.copyOf(changes);
  }
}
