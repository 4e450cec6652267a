package io.icelift.processors;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Datasources;
import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import java.util.List;
import java.util.Set;

/** Parses rows of a main task that has a default option. */
final class Configs {
  private Configs() {}

  static EtlSubTaskConfig of(SubRow row) {
    MainTask main =
        MainTask.parse(new MainRow("m", null, null, null, null, null, null, "sync_deletes: true"))
            .orElseThrow();
    return new SubTaskParser(main, new Datasources(List.of()), Set.of("lake")).parse(row).config();
  }

  static EtlSubTaskConfig of(String target, String sql, String options) {
    return of(
        new SubRow(
            "s", "m", null, target, null, sql, null, null, null, null, null, null, null, null, null,
            options));
  }
}
