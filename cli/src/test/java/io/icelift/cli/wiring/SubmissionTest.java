package io.icelift.cli.wiring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SubmissionTest {
  @TempDir Path directory;

  @ParameterizedTest
  @CsvSource({"yarn, cluster, true", "yarn, client, false", "spark://host:7077, cluster, false"})
  void recognizesYarnClusterMode(String master, String mode, boolean expected) {
    assertThat(
            submission(Map.of("spark.master", master, "spark.submit.deployMode", mode))
                .isYarnCluster())
        .isEqualTo(expected);
  }

  @Test
  void findsSettingsAmongOtherFiles() throws IOException {
    Path settings = file("my conf/icelift.yaml");
    String files = "hdfs://ns/a.xml," + file("old-icelift.yaml").toUri() + "," + settings.toUri();

    assertThat(submission(Map.of("spark.files", files)).settingsFile()).contains(settings);
  }

  @Test
  void findsSettingsThatShipUnderAnotherName() throws IOException {
    Path settings = file("prod.yaml");

    assertThat(
            submission(Map.of("spark.yarn.dist.files", settings.toUri() + "#icelift.yaml"))
                .settingsFile())
        .contains(settings);
  }

  @Test
  void ignoresTheSubmittersPathsInClusterMode() throws IOException {
    String files = file("icelift.yaml").toUri().toString();

    assertThat(
            submission(Map.of("spark.files", files, "spark.submit.deployMode", "cluster"))
                .settingsFile())
        .isEmpty();
  }

  private Path file(String name) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.createFile(file);
  }

  private static Submission submission(Map<String, String> conf) {
    Properties properties = new Properties();
    properties.putAll(conf);
    return new Submission(properties);
  }
}
