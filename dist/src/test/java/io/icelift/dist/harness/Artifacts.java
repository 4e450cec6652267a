package io.icelift.dist.harness;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the build has made. dist/pom.xml says where. */
public final class Artifacts {
  private static Path unpacked;

  private Artifacts() {}

  public static Path appJar() {
    return property("icelift.app.jar");
  }

  /**
   * That of {@code -Pspark-3.5}, which {@code scripts/test} builds first. Skips the test without
   * it.
   */
  public static Path appJarForSpark35() {
    Path jar = appJar().resolveSibling("spark-3.5/icelift-app.jar");
    return Files.exists(jar) ? jar : abort(jar + " has not been built");
  }

  /** The checkout's {@code bin/icelift}. */
  public static Path launcher() {
    return property("icelift.checkout").resolve("bin/icelift");
  }

  /** A file of dist/src/test/fixtures. */
  public static Path fixture(String name) {
    return property("icelift.checkout").resolve("dist/src/test/fixtures").resolve(name);
  }

  /** What the fixture RestCatalog.java needs, ahead of Spark's jars. */
  public static String restCatalogClassPath() {
    return String.join(
        ":",
        appJar().resolveSibling("rest-catalog") + "/*",
        property("icelift.checkout").resolve("cli/target/web") + "/*",
        jarOf("org.h2.Driver").toString());
  }

  /** A directory of examples/. */
  public static Path example(String name) {
    return property("icelift.checkout").resolve("examples").resolve(name);
  }

  /** Unpacks the archive, so that the directory holds bin/ and lib/. */
  public static void unpackArchive(Path directory) throws IOException, InterruptedException {
    Command.of(Files.createDirectories(directory), "tar")
        .with("-xzf", property("icelift.archive"), "--strip-components=1")
        .run()
        .assertStatus(0);
  }

  /** The archive, unpacked once for all tests that only read it. */
  public static synchronized Path installation() throws IOException, InterruptedException {
    if (unpacked == null) {
      Path directory = Files.createTempDirectory(appJar().getParent(), "installation");
      unpackArchive(directory);
      unpacked = directory;
    }
    return unpacked;
  }

  /** The jar, as its makers published it, that has a class. */
  public static Path jarOf(String className) {
    try {
      Class<?> type = Class.forName(className, false, Artifacts.class.getClassLoader());
      return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (ClassNotFoundException | URISyntaxException e) {
      throw new IllegalStateException(className, e);
    }
  }

  public static Path mysqlDriver() {
    return jarOf("com.mysql.cj.jdbc.Driver");
  }

  private static Path property(String name) {
    return Path.of(requireNonNull(System.getProperty(name), name)).normalize();
  }
}
