package io.icelift.cli.wiring;

import io.icelift.settings.SettingsFile;
import io.icelift.store.Submissions;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** What spark-submit was told, as it passes that on in system properties. */
public record Submission(Properties properties) {
  public boolean isYarnCluster() {
    return isCluster() && properties.getProperty("spark.master", "").startsWith("yarn");
  }

  /** What all attempts of this application share with whoever submitted it, if that matters. */
  public Optional<String> key() {
    return Optional.ofNullable(properties.getProperty(Submissions.KEY_PROPERTY))
        .or(this::yarnApplication);
  }

  /** Known from the outset only to a driver in the cluster. */
  public Optional<String> yarnApplication() {
    return Optional.ofNullable(properties.getProperty("spark.yarn.app.id"))
        .filter(id -> isCluster());
  }

  /**
   * The settings among {@code --files}. Only in cluster mode does Spark copy them to the driver's
   * directory; there the paths here are those of another machine.
   */
  public Optional<Path> settingsFile() {
    if (isCluster()) {
      return Optional.empty();
    }
    return Stream.of("spark.files", "spark.yarn.dist.files")
        .flatMap(key -> Stream.of(properties.getProperty(key, "").split(",")))
        .filter(entry -> entry.startsWith("file:"))
        .map(URI::create)
        .filter(uri -> name(uri).equals(SettingsFile.NAME))
        .map(uri -> Path.of(uri.getPath()))
        .filter(Files::isRegularFile)
        .findFirst();
  }

  public boolean isCluster() {
    return properties.getProperty("spark.submit.deployMode", "").equals("cluster");
  }

  /** {@code prod.yaml#icelift.yaml} ships a file under another name. */
  private static String name(URI file) {
    String path = file.getSchemeSpecificPart();
    return Objects.requireNonNullElse(
        file.getFragment(), path.substring(path.lastIndexOf('/') + 1));
  }
}
