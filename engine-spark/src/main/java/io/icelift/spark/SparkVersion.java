package io.icelift.spark;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import org.apache.spark.package$;

/** Iceberg's runtime fits one minor version of Spark, and fails obscurely under any other. */
public final class SparkVersion {
  private SparkVersion() {}

  /** Outside the app jar, whose manifest names the version, any will do. */
  public static void requireTheOneBuiltFor() {
    String builtFor = SparkVersion.class.getPackage().getSpecificationVersion();
    String running = package$.MODULE$.SPARK_VERSION();
    if (builtFor != null && !running.startsWith(builtFor + ".")) {
      throw new IceliftException(
          Fault.USAGE,
          "This build of Icelift is for Spark %s, but it was started by Spark %s. The default build is for Spark 4.1, and mvn -Pspark-3.5 package makes the one for 3.5."
              .formatted(builtFor, running));
    }
  }
}
