package io.icelift.server.launch;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.spark.launcher.SparkLauncher;

/**
 * Starts a program under spark-submit or {@code bin/icelift}. Spark's properties may hold secrets,
 * so they travel in a file and never on a command line.
 */
record Hosts(Settings settings, Installation installation) {
  private static final String JAVA_OPTIONS = "ICELIFT_JAVA_OPTS";
  private static final String DEPLOY_MODE = "spark.submit.deployMode";

  /** What keeps a program on this machine, whatever the settings say. */
  static final Map<String, String> LOCAL =
      Map.of("spark.master", "local[1]", DEPLOY_MODE, "client", "spark.eventLog.enabled", "false");

  /**
   * Starts the process.
   *
   * @param conf wins over the settings
   * @param scratch a private directory that outlasts the process
   */
  Process start(Program program, List<String> arguments, Map<String, String> conf, Path scratch)
      throws IOException {
    Path home = settings.spark().home();
    return home == null
        ? embedded(program, arguments, conf, scratch)
        : submitted(home, program, arguments, conf, scratch);
  }

  private Process embedded(
      Program program, List<String> arguments, Map<String, String> conf, Path scratch)
      throws IOException {
    List<String> options = new ArrayList<>();
    conf.forEach((key, value) -> options.add("-D" + key + "=" + value));
    String memory =
        conf.getOrDefault(
            SparkLauncher.DRIVER_MEMORY, settings.spark().conf().get(SparkLauncher.DRIVER_MEMORY));
    if (memory != null) {
      // As Spark reads it: 2gb is 2g, and a bare number counts megabytes.
      options.add("-Xmx" + memory.replaceFirst("(?i)b$", "").replaceFirst("\\d$", "$0m"));
    }
    Path argumentFile =
        Files.write(
            scratch.resolve("java-options"),
            options.stream().map(it -> '"' + it.replaceAll("[\\\\\"]", "\\\\$0") + '"').toList());

    List<String> command = new ArrayList<>(List.of(installation.command().toString()));
    command.addAll(program.command());
    command.addAll(List.of("--json", "--config", settings.origin().toString()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder
        .environment()
        .put(
            JAVA_OPTIONS,
            requireNonNullElse(System.getenv(JAVA_OPTIONS), "") + " @" + argumentFile);
    return builder.start();
  }

  private Process submitted(
      Path home, Program program, List<String> arguments, Map<String, String> conf, Path scratch)
      throws IOException {
    Properties properties = new Properties();
    // The outcome is spark-submit's exit status, and the caller decides about another attempt.
    properties.put("spark.yarn.maxAppAttempts", "1");
    properties.putAll(settings.spark().conf());
    properties.put("spark.yarn.submit.waitAppCompletion", "true");
    properties.put("spark.standalone.submit.waitAppCompletion", "true");
    if (settings.spark().master() != null) {
      properties.put("spark.master", settings.spark().master());
    }
    properties.put(DEPLOY_MODE, settings.spark().inCluster() ? "cluster" : "client");
    properties.putAll(conf);
    append(properties, "spark.jars", installation.drivers());

    SparkLauncher launcher =
        new SparkLauncher()
            .setSparkHome(home.toString())
            .setAppResource(installation.appJar().toString())
            .setMainClass(program.mainClass())
            .addAppArgs("--json");
    // A standalone master gives its drivers no files: they need these paths, as for the app jar.
    if (properties.getProperty(DEPLOY_MODE).equals("cluster")
        && !properties.getProperty("spark.master", "").startsWith("spark://")) {
      Path shipped = Files.copy(settings.origin(), scratch.resolve(SettingsFile.NAME));
      append(properties, "spark.files", List.of(shipped));
    } else {
      launcher.addAppArgs("--config", settings.origin().toString());
    }
    Path file = scratch.resolve("spark.properties");
    try (Writer writer = Files.newBufferedWriter(file)) {
      properties.store(writer, null);
    }
    return launcher
        .setPropertiesFile(file.toString())
        .addSparkArg("--load-spark-defaults")
        .addAppArgs(arguments.toArray(String[]::new))
        .launch();
  }

  private static void append(Properties properties, String key, List<Path> files) {
    if (!files.isEmpty()) {
      properties.put(
          key,
          Stream.concat(
                  Stream.ofNullable(properties.getProperty(key)),
                  files.stream().map(file -> file.toUri().toString()))
              .collect(joining(",")));
    }
  }
}
