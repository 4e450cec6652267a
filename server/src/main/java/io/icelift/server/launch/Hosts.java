package io.icelift.server.launch;

import static java.util.Objects.requireNonNullElse;

import io.icelift.settings.Handover;
import io.icelift.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.launcher.SparkLauncher;
import org.jspecify.annotations.Nullable;

/**
 * Starts a program under spark-submit or {@code bin/icelift}. Spark's properties may hold secrets,
 * so they travel in a file and never on a command line.
 *
 * @param home the Spark to submit to; null for {@code bin/icelift}
 */
record Hosts(Settings settings, Installation installation, @Nullable Path home) {
  private static final String JAVA_OPTIONS = "ICELIFT_JAVA_OPTS";

  /** What keeps a program on this machine, whatever the settings say. */
  static final Map<String, String> LOCAL =
      Map.of(
          SparkProperties.MASTER,
          "local[1]",
          SparkProperties.DEPLOY_MODE,
          "client",
          "spark.eventLog.enabled",
          "false");

  /**
   * Starts the process.
   *
   * @param conf wins over the settings
   * @param references the secrets that a driver in the cluster needs, beside the settings' own
   * @param scratch a private directory that outlasts the process
   */
  Process start(
      Program program,
      List<String> arguments,
      Map<String, String> conf,
      Set<String> references,
      Path scratch)
      throws IOException {
    if (home == null) {
      return embedded(program, arguments, conf, scratch);
    }
    SparkProperties properties = new SparkProperties(home, settings, conf);
    properties.addFiles("spark.jars", installation.drivers());
    SparkLauncher launcher =
        new SparkLauncher()
            .setSparkHome(home.toString())
            .setAppResource(installation.appJar().toString())
            .setMainClass(program.mainClass())
            .addAppArgs("--json");
    if (properties.shipsFiles()) {
      properties.addFiles("spark.jars", settings.jars());
      properties.addFiles("spark.files", Handover.write(settings, arguments, references, scratch));
    } else {
      launcher
          .addAppArgs("--config", settings.origin().toString())
          .addAppArgs(arguments.toArray(String[]::new));
    }
    return launcher.setPropertiesFile(properties.writeInto(scratch).toString()).launch();
  }

  /** Whether a program runs in the cluster, rather than in the process that is started. */
  boolean isCluster() {
    return home != null && settings.spark().inCluster();
  }

  /** Whether stopping spark-submit leaves a YARN application behind. */
  boolean isYarnCluster() throws IOException {
    return home != null && new SparkProperties(home, settings, Map.of()).isYarnCluster();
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
}
