package io.icelift.dist;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Outcome;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** bin/icelift and the app jar, short of running a task. */
class LauncherIT {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(strings = {"--help", "runs"})
  void quickCommandLoadsNoSpark(String command) throws Exception {
    icelift(command)
        .withVariable("ICELIFT_JAVA_OPTS", "-Xmx256m -Xlog:class+load:file=classes.log")
        .run()
        .assertStatus(0);

    assertThat(Files.readAllLines(directory.resolve("classes.log")))
        .anyMatch(line -> line.contains("io.icelift.cli.Icelift "))
        .noneMatch(line -> line.contains(" org.apache.spark."));
  }

  @Test
  void textIsUtf8InAnAsciiLocale() throws Exception {
    // The shell makes the bytes: this JVM may be in an ASCII locale itself.
    Outcome outcome =
        Command.of(directory, "bash")
            .with("-c", "exec \"$0\" run $'\\xe8\\xae\\xa2\\xe5\\x8d\\x95'", Artifacts.launcher())
            .withVariable("LC_ALL", "C")
            .run()
            .assertStatus(2);

    assertThat(outcome.stdout()).isEmpty();
    assertThat(outcome.stderr()).startsWith("error: ").contains("订单").hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_392, 8", "11.0.22, 11"})
  void oldJavaIsRefused(String version, int release) throws Exception {
    Path java = Files.createDirectory(directory.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"" + version + "\"' >&2\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));

    Outcome outcome = icelift("runs").withVariable("JAVA_HOME", directory).run().assertStatus(2);

    assertThat(outcome.stderr()).contains("is Java " + release + ". Install Java 17 or later");
  }

  @Test
  void missingJavaIsNamed() throws Exception {
    Outcome outcome = icelift("runs").withVariable("JAVA_HOME", directory).run().assertStatus(2);

    assertThat(outcome.stderr()).contains("JAVA_HOME is " + directory + ", which has no bin/java");
  }

  @Test
  void appJarHoldsNothingThatClashesWithSparkOrMayNotBeBundled() throws Exception {
    List<String> banned =
        List.of(
            "org/apache/spark/SparkContext",
            "org/flywaydb/",
            "com/mysql/",
            "com/fasterxml/",
            "com/zaxxer/",
            "org/yaml/",
            "org/slf4j/",
            "io/icelift/testkit/",
            "META-INF/services/com.fasterxml");
    try (ZipFile jar = new ZipFile(Artifacts.appJar().toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName))
          .contains("org/apache/iceberg/Table.class", "org/apache/ibatis/session/SqlSession.class")
          .noneMatch(name -> banned.stream().anyMatch(name::startsWith));
    }
  }

  private Command icelift(String argument) {
    return Command.of(directory, Artifacts.launcher()).with(argument);
  }
}
