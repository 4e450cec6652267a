package io.icelift.server.launch;

import static java.util.stream.Collectors.toMap;

import io.icelift.config.Cells;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** Reads {@code spark-defaults.conf} from where spark-submit would. */
public final class SparkDefaults {
  private SparkDefaults() {}

  /** Empty if that Spark has no such file. */
  public static Map<String, String> of(Path home) throws IOException {
    String directory = Cells.text(System.getenv("SPARK_CONF_DIR"));
    Path file =
        (directory == null ? home.resolve("conf") : Path.of(directory))
            .resolve("spark-defaults.conf");
    Properties properties = new Properties();
    if (Files.isRegularFile(file)) {
      try (Reader reader = Files.newBufferedReader(file)) {
        properties.load(reader);
      }
    }
    return properties.stringPropertyNames().stream()
        .collect(toMap(name -> name, name -> properties.getProperty(name).strip()));
  }
}
