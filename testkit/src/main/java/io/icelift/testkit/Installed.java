package io.icelift.testkit;

import static org.junit.jupiter.api.Assumptions.abort;

import java.nio.file.Path;

/** What {@code scripts/servers} has set up. A test that asks for a missing part is skipped. */
public final class Installed {
  private Installed() {}

  public static Path sparkHome() {
    return Path.of(variable("ICELIFT_TEST_SPARK_HOME"));
  }

  public static Path spark35Home() {
    return Path.of(variable("ICELIFT_TEST_SPARK_35_HOME"));
  }

  /** A Python that has PySpark and PyIceberg. */
  public static Path python() {
    return Path.of(variable("ICELIFT_TEST_PYTHON"));
  }

  static String variable(String name) {
    String value = System.getenv(name);
    return value != null ? value : abort(name + " is not set; scripts/test sets it");
  }
}
