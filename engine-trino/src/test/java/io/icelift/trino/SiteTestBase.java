package io.icelift.trino;

import io.icelift.config.MainTask.EngineType;
import io.icelift.run.SubTaskResult;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a site of its own. */
abstract class SiteTestBase {
  static final String ORDER_COLUMNS = "id, status";

  Site site;

  @AfterEach
  void closeSite() {
    if (site != null) {
      site.close();
    }
  }

  /** With a table {@code orders} whose key is id, and {@code events}, which has none. */
  Site open(EngineType engine) {
    site = new Site(engine);
    site.source.execute(
        "CREATE TABLE orders (id INT PRIMARY KEY, status VARCHAR(20), ts DATETIME(6))",
        "CREATE TABLE events (id INT, status VARCHAR(20), ts DATETIME(6))");
    return site;
  }

  /** Writes rows of the form "id status hour", at that hour of a day long past. */
  void write(String table, String... rows) {
    for (String row : rows) {
      String[] cells = row.split(" ");
      String time = cells[2].equals("NULL") ? "NULL" : "'2024-05-01 " + cells[2] + ":00:00'";
      site.source.execute(
          "REPLACE INTO %s (id, status, ts) VALUES (%s, '%s', %s)"
              .formatted(table, cells[0], cells[1], time));
    }
  }

  /** Rows read, written and deleted. */
  static List<Long> counts(SubTaskResult result) {
    return List.of(result.rowsRead(), result.rowsWritten(), result.rowsDeleted());
  }
}
