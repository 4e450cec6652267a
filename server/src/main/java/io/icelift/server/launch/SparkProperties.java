package io.icelift.server.launch;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.icelift.settings.Settings;
import io.icelift.settings.SparkRedaction;
import io.icelift.store.Submissions;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;

/** What spark-submit is told. It may hold secrets, so it travels in a file. */
final class SparkProperties {
  static final String MASTER = "spark.master";
  static final String DEPLOY_MODE = "spark.submit.deployMode";

  private final Properties properties = new Properties();

  /** Takes Spark's defaults, then the settings, then {@code conf}. */
  SparkProperties(Path home, Settings settings, Map<String, String> conf) throws IOException {
    // Spark passes over them when it is given a file, and only Spark 4 can be told not to.
    properties.putAll(SparkDefaults.of(home));
    // The caller decides about another attempt.
    properties.put("spark.yarn.maxAppAttempts", "1");
    properties.putAll(settings.sparkConf());
    properties.put("spark.yarn.submit.waitAppCompletion", "true");
    properties.put("spark.standalone.submit.waitAppCompletion", "true");
    properties.put(DEPLOY_MODE, settings.spark().inCluster() ? "cluster" : "client");
    properties.putAll(conf);
    String key = conf.get(Submissions.KEY_PROPERTY);
    if (key != null) {
      append("spark.yarn.tags", Stream.of(YarnKill.tagOf(key)));
    }
    properties.put(
        SparkRedaction.PROPERTY,
        SparkRedaction.covering(
            properties.stringPropertyNames().stream()
                .collect(toMap(name -> name, properties::getProperty))));
  }

  boolean isYarnCluster() {
    return isCluster() && properties.getProperty(MASTER, "").equals("yarn");
  }

  /** Whether the driver is elsewhere, and is given files. A standalone master gives it none. */
  boolean shipsFiles() {
    return isCluster() && !properties.getProperty(MASTER, "").startsWith("spark://");
  }

  void addFiles(String key, List<Path> files) {
    if (!files.isEmpty()) {
      append(key, files.stream().map(file -> file.toUri().toString()));
    }
  }

  Path writeInto(Path directory) throws IOException {
    Path file = directory.resolve("spark.properties");
    try (Writer writer = Files.newBufferedWriter(file)) {
      properties.store(writer, null);
    }
    return file;
  }

  private boolean isCluster() {
    return properties.getProperty(DEPLOY_MODE).equals("cluster");
  }

  private void append(String key, Stream<String> items) {
    properties.put(
        key,
        Stream.concat(Stream.ofNullable(properties.getProperty(key)), items).collect(joining(",")));
  }
}
