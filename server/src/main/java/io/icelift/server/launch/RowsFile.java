package io.icelift.server.launch;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.config.DatasourceRow;
import io.icelift.store.TaskRows;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** How rows reach the process that checks them. Datasources hold passwords, and stay out. */
public final class RowsFile {
  private static final ObjectMapper JSON = new ObjectMapper();

  private RowsFile() {}

  static void write(TaskRows rows, Path file) throws IOException {
    JSON.writeValue(file.toFile(), new TaskRows(rows.main(), rows.subs(), List.of()));
  }

  public static TaskRows read(Path file, List<DatasourceRow> datasources) throws IOException {
    TaskRows rows = JSON.readValue(file.toFile(), TaskRows.class);
    return new TaskRows(rows.main(), rows.subs(), datasources);
  }
}
