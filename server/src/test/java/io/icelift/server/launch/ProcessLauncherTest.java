package io.icelift.server.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.engine.Cancellation;
import io.icelift.settings.Handover;
import io.icelift.settings.SettingsFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Shell scripts stand in for both hosts here, to show what they are given. */
@Timeout(60)
class ProcessLauncherTest {
  @TempDir Path directory;

  @Test
  void clusterModeShipsTheSettingsAndKeepsSecretsOffTheCommandLine() throws IOException {
    script(
        "spark/bin/spark-submit",
        """
        echo "$@" > arguments
        while [ "$1" != --properties-file ]; do shift; done
        cp "$2" properties
        cp -r "$(dirname "$2")" shipped""");
    Files.createDirectory(directory.resolve("spark/conf"));
    Files.writeString(
        directory.resolve("spark/conf/spark-defaults.conf"), "spark.yarn.queue  etl \nspark.x 1");
    Path secret = Files.writeString(directory.resolve("secret"), "h\u00fcsh: ${env:X}\n");

    RunOutcome outcome =
        run(
            """
            {home: spark, master: yarn, deploy_mode: cluster, conf: {spark.x: hush-hush, spark.jars: a.jar, spark.api-key: k}}
            kerberos: {principal: etl@CORP, keytab: /etl.keytab}
            server: {tokens: [{name: ci, role: editor, token: only-for-the-server}]}
            catalogs:
              a: &shared {type: rest, token: '${file:%s}', n: 0123, quoted: 'null', blank: }
              b: {<<: *shared, uri: x}"""
                .formatted(secret),
            60);

    Path shipped = directory.resolve("shipped/icelift.yaml");
    var catalogs = SettingsFile.parse(directory.resolve("prod.yaml")).catalogs();
    Files.delete(secret);
    assertThat(Handover.receive(shipped.getParent())).containsExactly("--wait", "--", "nightly");
    assertThat(SettingsFile.parse(shipped).catalogs()).isEqualTo(catalogs);
    assertThat(shipped).content().doesNotContain("only-for-the-server", "kerberos");
    assertThat(outcome).isEqualTo(new RunOutcome(true, null, null, false));
    String arguments = Files.readString(directory.resolve("arguments"));
    assertThat(arguments)
        .endsWith("app.jar --json\n")
        .contains("--class io.icelift.cli.SparkSubmitMain")
        .doesNotContain("hush");
    assertThat(directory.resolve("properties"))
        .content()
        .contains("spark.x=hush-hush", "spark.master=yarn", "spark.submit.deployMode=cluster")
        .contains("spark.app.name=my \"app\"", "spark.jars=a.jar,file\\:///driver.jar")
        .contains("spark.yarn.queue=etl\n", "spark.kerberos.keytab=/etl.keytab", "Qspark.api-key")
        .containsPattern("spark.files=file.*/icelift.yaml");
    Path scratch =
        Path.of(
            Pattern.compile("\\S+(?=/spark.properties)")
                .matcher(arguments)
                .results()
                .findFirst()
                .orElseThrow()
                .group());
    assertThat(scratch).doesNotExist();
  }

  @Test
  void theEmbeddedSparkGetsItsNameAndMemory() throws IOException {
    script(
        "icelift",
        """
        cp "${ICELIFT_JAVA_OPTS##*@}" options
        echo '{"run_id":"r","status":"failed","message":"1 failed.","sub_tasks":[{"sub_code":"a","status":"failed","error":"No."}]}'
        exit 1""");

    assertThat(run("{conf: {spark.driver.memory: 3gb}}", 60))
        .isEqualTo(new RunOutcome(false, "r", "1 failed.\na: No.", true));
    assertThat(Files.readAllLines(directory.resolve("options")))
        .containsExactly("\"-Dspark.app.name=my \\\"app\\\"\"", "\"-Xmx3g\"");
  }

  @Test
  void aProcessThatDiesIsQuoted() throws IOException {
    script(
        "icelift",
        "echo 'No queue at jdbc:x?password=hush' >&2; echo '26/05/01 02:00:00 INFO Hook: Bye' >&2; exit 101");
    assertThat(run("{}", 60).message())
        .isEqualTo("Its process ended with status 101 after:\nNo queue at jdbc:x?password=***");
  }

  @Test
  void aProcessThatHangsIsStopped() throws IOException {
    script("icelift", "exec sleep 600");
    assertThat(run("{}", 1))
        .isEqualTo(new RunOutcome(false, null, "It was stopped at its time limit of 1 s.", false));
  }

  @Test
  void aMissingSparkIsAScheduleProcessingException() {
    assertThatThrownBy(() -> run("{home: nowhere}", 60))
        .isInstanceOf(ScheduleProcessingException.class)
        .hasMessageContainingAll("nowhere/bin/spark-submit", "Check spark.home");
  }

  private RunOutcome run(String spark, int seconds) throws IOException {
    Path settings =
        Files.writeString(
            directory.resolve("prod.yaml"), "config_db: {url: 'jdbc:h2:mem:x'}\nspark: " + spark);
    Installation installation =
        new Installation(
            directory.resolve("icelift"), Path.of("/app.jar"), List.of(Path.of("/driver.jar")));
    return new ProcessLauncher(SettingsFile.parse(settings), installation)
        .run(
            Launch.ofTask(
                "nightly", Map.of("spark.app.name", "my \"app\""), Duration.ofSeconds(seconds)),
            new Cancellation());
  }

  private void script(String name, String body) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/sh\ncd '" + directory + "'\n" + body + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
