package io.icelift.dist;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.jar.JarFile;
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
    Files.createDirectory(directory.resolve(".icelift"));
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
            .with("-c", "exec \"$0\" $'\\xe8\\xae\\xa2\\xe5\\x8d\\x95'", Artifacts.launcher())
            .withVariable("LC_ALL", "C")
            .run()
            .assertStatus(2);

    assertThat(outcome.stdout()).isEmpty();
    assertThat(outcome.stderr()).startsWith("error: ").contains("订单").hasLineCount(1);
  }

  @ParameterizedTest
  @CsvSource({"1.8.0_392, 8", "11.0.22, 11"})
  void oldJavaIsRefused(String version, int release) throws Exception {
    installJava("echo 'openjdk version \"" + version + "\"' >&2");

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

  @Test
  void appJarsManifestIsItsOwn() throws Exception {
    try (JarFile jar = new JarFile(Artifacts.appJar().toFile())) {
      assertThat(jar.getManifest().getMainAttributes().keySet())
          .map(Object::toString)
          .containsExactlyInAnyOrder(
              "Manifest-Version",
              "Main-Class",
              "Implementation-Title",
              "Implementation-Version",
              "Specification-Version");
    }
  }

  @Test
  void appJarKeepsTheLicencesAndNoticesOfWhatItBundles() throws Exception {
    try (ZipFile app = new ZipFile(Artifacts.appJar().toFile())) {
      assertThat(text(app, "META-INF/icelift/NOTICE")).startsWith("Icelift");
      assertThat(text(app, "META-INF/icelift/THIRD-PARTY.txt")).contains("org.mybatis:mybatis:");
      for (String bundled :
          List.of(
              "org.apache.iceberg.Table",
              "org.apache.ibatis.session.SqlSession",
              "com.fasterxml.jackson.core.JsonFactory",
              "org.apache.commons.text.StringSubstitutor",
              "org.apache.hc.core5.http.HttpHost",
              "org.postgresql.Driver")) {
        try (ZipFile jar = new ZipFile(Artifacts.jarOf(bundled).toFile())) {
          assertThat(jar.stream().map(ZipEntry::getName))
              .filteredOn(name -> name.matches(".*(LICENSE|NOTICE).*"))
              .isNotEmpty()
              .allSatisfy(name -> assertThat(text(app, name)).contains(text(jar, name)));
        }
      }
    }
  }

  /** With a stand-in for Java: the real one takes half a minute over an archive. */
  @Test
  void classCacheIsMadeOnceForEachJavaAndUsed() throws Exception {
    assumeFalse(Artifacts.launcher().toString().contains(" "), "no cache for a path with a space");
    installJava("case $* in *ArchiveClassesAtExit*) echo $$ >new.jsa ;; *) echo \"$*\" ;; esac");
    Files.writeString(directory.resolve("release"), "JAVA_VERSION=\"17.0.1\"\n");
    Path modules = Files.createDirectory(directory.resolve("lib")).resolve("modules");
    Files.setLastModifiedTime(Files.writeString(modules, "one"), FileTime.fromMillis(0));
    Path cache = directory.resolve("cache");
    Command icelift =
        Command.of(directory, Artifacts.launcher())
            .withVariable("JAVA_HOME", directory)
            .withVariable("ICELIFT_JAVA_OPTS", "")
            .withVariable("ICELIFT_CLASS_CACHE", cache);
    Command make = icelift.with("--cache-classes");

    Path first = Path.of(make.run().assertStatus(0).stdout().strip());
    String content = Files.readString(first);
    make.run().assertStatus(0);
    assertThat(first).hasContent(content);
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(cache)))
        .isEqualTo("rwx------");
    assertThat(icelift.with("runs").run().stdout()).contains("-XX:SharedArchiveFile=" + first);

    Files.setLastModifiedTime(Files.writeString(modules, "another"), FileTime.fromMillis(0));
    Path second = Path.of(make.run().assertStatus(0).stdout().strip());
    assertThat(second).isNotEqualTo(first);
    assertThat(cache.toFile().listFiles()).containsExactly(second.toFile());

    Files.delete(second);
    for (int other = 0; other < 6; other++) {
      Files.createFile(cache.resolve("icelift-" + other + "-0.jsa"));
    }
    make.run().assertStatus(0);
    assertThat(cache.toFile().listFiles()).hasSize(4).contains(second.toFile());

    Files.setPosixFilePermissions(cache, PosixFilePermissions.fromString("rwxrwx---"));
    assertThat(icelift.with("runs").run().stdout()).doesNotContain("SharedArchiveFile");
    assertThat(make.run().assertStatus(2).stderr()).contains("that only you can write");
  }

  @Test
  void aCommandInTheWrongDirectoryCreatesNothing() throws Exception {
    assertThat(icelift("runs").run().assertStatus(2).stderr()).contains("No settings were found");
    assertThat(directory.resolve(".icelift")).doesNotExist();

    icelift("init").run().assertStatus(0);
    assertThat(directory.resolve(".icelift")).isDirectory();
  }

  @Test
  void embeddedDefaultWithNoPlaceSaysWhereToWork() throws Exception {
    Files.createFile(directory.resolve(".icelift"));

    assertThat(icelift("demo").run().assertStatus(2).stderr())
        .contains(".icelift is not a directory that you may write. Work in a directory of your own")
        .hasLineCount(1);
  }

  private static String text(ZipFile jar, String name) throws IOException {
    ZipEntry entry = jar.getEntry(name);
    assertThat(entry).as(name).isNotNull();
    return new String(jar.getInputStream(entry).readAllBytes(), ISO_8859_1);
  }

  private void installJava(String script) throws IOException {
    Path java = Files.createDirectory(directory.resolve("bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
  }

  private Command icelift(String argument) {
    return Command.of(directory, Artifacts.launcher()).with(argument);
  }
}
