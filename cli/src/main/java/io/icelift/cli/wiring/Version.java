package io.icelift.cli.wiring;

import static java.util.Objects.requireNonNullElse;

import io.icelift.spark.SparkVersion;
import org.apache.iceberg.IcebergBuild;

/**
 * What {@code --version} prints.
 *
 * @param spark the one that the app jar is for, and likewise {@code scala}
 */
record Version(String icelift, String spark, String scala, String iceberg, String java) {
  static Version ofThisProcess() {
    SparkVersion build = SparkVersion.builtFor();
    return new Version(
        requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(not packaged)"),
        build.spark(),
        build.scala(),
        IcebergBuild.version(),
        Runtime.version().toString());
  }

  @Override
  public String toString() {
    return "icelift %s\nBuilt for Spark %s and Scala %s, with Iceberg %s\nJava %s"
        .formatted(icelift, spark, scala, iceberg, java);
  }
}
