package io.icelift.authoring.files;

import io.icelift.config.ConfigTable;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import java.util.List;
import java.util.Map;

/** Rows of the three tables, in the order in which they are exported. */
record ConfigRows(List<DatasourceRow> datasources, List<MainRow> mains, List<SubRow> subs) {
  /** The cells of a table's rows. */
  List<Map<String, String>> cells(ConfigTable<?> table) {
    if (table.equals(ConfigTable.SUB)) {
      return subs.stream().map(ConfigTable.SUB::cells).toList();
    }
    return table.equals(ConfigTable.MAIN)
        ? mains.stream().map(ConfigTable.MAIN::cells).toList()
        : datasources.stream().map(ConfigTable.DATASOURCE::cells).toList();
  }
}
