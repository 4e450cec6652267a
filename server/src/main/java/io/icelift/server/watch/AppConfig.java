package io.icelift.server.watch;

import io.icelift.settings.Setting;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A root's {@code app-config.yaml}. It takes names and sizes only, so it has no place for a secret,
 * nor for a property that would run code on the watcher's machine.
 */
final class AppConfig {
  static final String FILE = "app-config.yaml";

  private enum Form {
    NAME("\\P{Cntrl}{1,200}", "a name of up to 200 characters, on one line"),
    SIZE("(?i)[1-9]\\d{0,8}[kmgt]b?", "a size such as 512m or 4g"),
    COUNT("[1-9]\\d{0,5}", "a whole number from 1");

    private final String pattern;
    private final String description;

    Form(String pattern, String description) {
      this.pattern = pattern;
      this.description = description;
    }
  }

  private record Key(String name, String property, Form form, String initial) {}

  private static final List<Key> KEYS =
      List.of(
          new Key("app_name", "spark.app.name", Form.NAME, ""),
          new Key("driver_memory", "spark.driver.memory", Form.SIZE, "2g"),
          new Key("driver_cores", "spark.driver.cores", Form.COUNT, "1"),
          new Key("executor_memory", "spark.executor.memory", Form.SIZE, "2g"),
          new Key("executor_cores", "spark.executor.cores", Form.COUNT, "1"),
          new Key("executor_instances", "spark.executor.instances", Form.COUNT, "2"),
          new Key("queue", "spark.yarn.queue", Form.NAME, ""));

  private AppConfig() {}

  /** A size that the settings give is left blank, so that they go on deciding it. */
  static byte[] render(Kind kind, Map<String, String> sparkConf) {
    Map<String, String> values = new HashMap<>();
    KEYS.forEach(
        key -> values.put(key.name(), sparkConf.containsKey(key.property()) ? "" : key.initial()));
    values.put("app_name", kind.mainCode);
    return Templates.render(FILE, values);
  }

  /** The Spark properties that it sets. */
  static Map<String, String> parse(YamlFile file) {
    Setting root = file.root().allowing(KEYS.stream().map(Key::name).toArray(String[]::new));
    Map<String, String> conf = new HashMap<>();
    for (Key key : KEYS) {
      Setting place = root.get(key.name());
      String value = YamlFile.text(place);
      if (value != null) {
        if (!value.matches(key.form().pattern)) {
          throw place.refusal("write " + key.form().description + ".");
        }
        conf.put(key.property(), value);
      }
    }
    if (root.node() == null) {
      throw root.refusal("the file is empty. Delete it to have it made anew.");
    }
    return conf;
  }
}
