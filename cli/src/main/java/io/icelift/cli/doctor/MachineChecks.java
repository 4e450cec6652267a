package io.icelift.cli.doctor;

import io.icelift.config.Cells;
import io.icelift.settings.Settings;
import io.icelift.spark.SparkVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the Java and the Spark on this machine, without starting either. */
public final class MachineChecks {
  private static final String JAVA = "java";
  private static final String SPARK = "spark";

  private MachineChecks() {}

  public static Finding java() {
    Path scratch = Path.of(System.getProperty("java.io.tmpdir"));
    if (!Files.isDirectory(scratch) || !Files.isWritable(scratch)) {
      return Finding.failed(
              JAVA, "Loads cannot keep temporary files in " + scratch + ". Name another directory.")
          .mendedBy(List.of("export ICELIFT_JAVA_OPTS=-Djava.io.tmpdir=DIRECTORY"));
    }
    SparkVersion spark = SparkVersion.builtFor();
    if (Runtime.version().feature() > spark.newestJava()) {
      return Finding.warning(
          JAVA,
          "Java %s is newer than %s supports. Point JAVA_HOME at Java %d."
              .formatted(Runtime.version(), spark, spark.newestJava()));
    }
    return Finding.ok(
        JAVA,
        "Java %s in %s, with a heap of up to %d MB."
            .formatted(
                Runtime.version(),
                System.getProperty("java.home"),
                Runtime.getRuntime().maxMemory() >> 20));
  }

  /** Takes null where the settings cannot be read. */
  public static List<Finding> spark(
      Settings.@Nullable Spark settings, Map<String, String> environment) {
    List<Finding> findings = new ArrayList<>();
    String variable = Cells.text(environment.get("SPARK_HOME"));
    if (settings != null && settings.home() != null) {
      findings.add(installation("spark.home", settings.home(), Finding.Status.FAILED));
      if ("yarn".equals(settings.master())
          && Stream.of("HADOOP_CONF_DIR", "YARN_CONF_DIR").noneMatch(environment::containsKey)) {
        findings.add(
            Finding.warning(
                    SPARK, "Unless spark-env.sh sets HADOOP_CONF_DIR, spark-submit finds no YARN.")
                .mendedBy(List.of("export HADOOP_CONF_DIR=/etc/hadoop/conf")));
      }
      return findings;
    }
    findings.add(
        settings != null && settings.needsSubmit()
            ? Finding.failed(
                    SPARK,
                    "The embedded Spark has no client for the master %s. Name your cluster's Spark in the settings."
                        .formatted(settings.master()))
                .mendedBy(List.of("spark.home: " + (variable == null ? "/opt/spark" : variable)))
            : Finding.ok(SPARK, "The embedded " + SparkVersion.running() + "."));
    if (variable != null) {
      // Icelift never submits to it, but the user may.
      findings.add(installation("SPARK_HOME", Path.of(variable), Finding.Status.WARNING));
    }
    return findings;
  }

  private static Finding installation(String namedBy, Path home, Finding.Status ifUnfit) {
    Optional<SparkVersion> installed = SparkVersion.installedIn(home);
    if (installed.isEmpty() || !Files.isExecutable(home.resolve("bin/spark-submit"))) {
      return new Finding(
          ifUnfit,
          SPARK,
          "%s is %s, which is no Spark installation. Name the directory that has bin/spark-submit and jars/."
              .formatted(namedBy, home),
          List.of());
    }
    SparkVersion version = installed.get();
    String found = "%s, %s, has %s".formatted(namedBy, home, version);
    return version.fitsThisBuild()
        ? Finding.ok(SPARK, found + ", which fits the app jar.")
        : new Finding(
            ifUnfit,
            SPARK,
            "%s, but the app jar is for %s. %s"
                .formatted(found, SparkVersion.builtFor(), version.remedy()),
            List.of());
  }
}
