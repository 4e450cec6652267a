package io.icelift.spark;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.package$;
import scala.util.Properties;

/**
 * Iceberg's runtime fits one minor version of Spark and of Scala, and fails obscurely under any
 * other.
 *
 * @param spark such as 4.1
 * @param scala such as 2.13
 */
public record SparkVersion(String spark, String scala) {
  private static final SparkVersion SPARK_3_5 = new SparkVersion("3.5", "2.12");
  private static final SparkVersion SPARK_4_1 = new SparkVersion("4.1", "2.13");

  /** Outside the app jar, whose manifest names the version, it is the running one. */
  public static SparkVersion builtFor() {
    String named = SparkVersion.class.getPackage().getSpecificationVersion();
    if (named == null) {
      return running();
    }
    return named.equals(SPARK_3_5.spark) ? SPARK_3_5 : new SparkVersion(named, SPARK_4_1.scala);
  }

  public static SparkVersion running() {
    return new SparkVersion(
        minor(package$.MODULE$.SPARK_VERSION()), minor(Properties.versionNumberString()));
  }

  /** By the name of its core jar; empty if the directory has none. */
  public static Optional<SparkVersion> installedIn(Path home) {
    Pattern core = Pattern.compile("spark-core_(\\d+\\.\\d+)-(\\d+\\.\\d+).*\\.jar");
    try (Stream<Path> jars = Files.list(home.resolve("jars"))) {
      return jars.map(jar -> core.matcher(jar.getFileName().toString()))
          .filter(Matcher::matches)
          .map(name -> new SparkVersion(name.group(2), name.group(1)))
          .findFirst();
    } catch (IOException noJars) {
      return Optional.empty();
    }
  }

  public static void requireTheOneBuiltFor() {
    SparkVersion running = running();
    if (!running.fitsThisBuild()) {
      throw new IceliftException(
          Fault.USAGE,
          "This build of Icelift is for %s, but it was started by %s. %s"
              .formatted(builtFor(), running, running.remedy()));
    }
  }

  public boolean fitsThisBuild() {
    // Not equals: a record's takes a while to link, and every run comes by here.
    SparkVersion build = builtFor();
    return spark.equals(build.spark) && scala.equals(build.scala);
  }

  /** What to do where this Spark does not fit the build. */
  public String remedy() {
    if (equals(SPARK_3_5)) {
      return "Use the build for that Spark: mvn -DskipTests -Pspark-3.5 package";
    }
    return equals(SPARK_4_1)
        ? "Use the default build: mvn -DskipTests package"
        : "Use " + SPARK_4_1 + ", or " + SPARK_3_5 + " and the build of -Pspark-3.5.";
  }

  public int newestJava() {
    return spark.startsWith("3.") ? 17 : 21;
  }

  @Override
  public String toString() {
    return "Spark " + spark + " (Scala " + scala + ")";
  }

  private static String minor(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+).*", "$1");
  }
}
