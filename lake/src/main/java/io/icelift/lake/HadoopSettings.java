package io.icelift.lake;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/** Hadoop's configuration as Spark would have it, for code that starts no Spark. */
public final class HadoopSettings {
  private static final String PREFIX = "spark.hadoop.";

  private HadoopSettings() {}

  /** The files on the class path, and over them each {@code spark.hadoop.*} property. */
  public static Configuration of(Map<?, ?> sparkConf) {
    Configuration configuration = new Configuration();
    sparkConf.forEach(
        (key, value) -> {
          if (key instanceof String name && name.startsWith(PREFIX)) {
            configuration.set(name.substring(PREFIX.length()), value.toString());
          }
        });
    return configuration;
  }
}
