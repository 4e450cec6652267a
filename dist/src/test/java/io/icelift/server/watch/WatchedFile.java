package io.icelift.server.watch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.SubRow;
import java.util.List;

/** Opens the watcher's reader of {@code sql.yaml} to tests in other packages. */
public final class WatchedFile {
  private WatchedFile() {}

  public static List<SubRow> rows(String text, Kind kind, String mainCode) {
    return new SqlFile(new YamlFile(SqlFile.FILE, text.getBytes(UTF_8)), kind, mainCode).rows();
  }
}
