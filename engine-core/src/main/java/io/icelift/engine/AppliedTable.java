package io.icelift.engine;

import io.icelift.config.TableName;
import java.util.List;

/**
 * What applying its YAML did to a table.
 *
 * @param changes in words
 */
public record AppliedTable(TableName name, List<String> changes, String yaml) {
  public AppliedTable {
    changes = List.copyOf(changes);
  }
}
