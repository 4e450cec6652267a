package io.icelift.server.watch;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.MainRow;
import io.icelift.config.MainTask;
import io.icelift.error.IceliftException;
import io.icelift.settings.Setting;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A root's {@code config.yaml}: the cells of its main task. */
record TaskConfig(String mainCode, String concurrency, @Nullable String options) {
  static final String FILE = "config.yaml";

  // A file reads as a script: a namespace before its tables, a DELETE before the expiry.
  private static final String IN_ORDER = "1";

  static byte[] render(Kind kind) {
    return Templates.render(FILE, Map.of("main_code", kind.mainCode, "concurrency", IN_ORDER));
  }

  static TaskConfig parse(YamlFile file) {
    Setting root = file.root().allowing("main_code", "concurrency", "options");
    String code = YamlFile.code(root.get("main_code"));
    String concurrency = requireNonNullElse(YamlFile.text(root.get("concurrency")), IN_ORDER);
    new TaskConfig(code, concurrency, null).check(root.get("concurrency"));
    TaskConfig config = new TaskConfig(code, concurrency, YamlFile.options(root.get("options")));
    config.check(root.get("options"));
    return config;
  }

  MainRow toRow(@Nullable String cron) {
    return new MainRow(
        mainCode,
        MainTask.EngineType.SPARK.name(),
        null,
        cron,
        "1",
        concurrency,
        "Written by the watcher, from sql.yaml and config.yaml.",
        options);
  }

  private void check(Setting place) {
    try {
      MainTask.parse(toRow(null));
    } catch (IceliftException e) {
      throw place.refusal(e.getMessage());
    }
  }
}
