package io.icelift.dist;

import static io.icelift.dist.harness.Deployment.PASSWORD;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.dist.harness.Artifacts;
import io.icelift.dist.harness.Command;
import io.icelift.dist.harness.Deployment;
import io.icelift.dist.harness.JavaOptions;
import io.icelift.dist.harness.Lake;
import io.icelift.dist.harness.Outcome;
import io.icelift.dist.harness.Running;
import io.icelift.dist.harness.Yarn;
import io.icelift.testkit.Hdfs;
import io.icelift.testkit.Installed;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Cluster mode, on a real YARN with the staging directory and the warehouse on a real HDFS. */
@Timeout(600)
class YarnIT {
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  @TempDir static Path cluster;
  private static Hdfs hdfs;
  private static Yarn yarn;

  @TempDir Path directory;
  private Deployment deployment;
  private Webhook webhook;

  @BeforeAll
  static void startCluster() throws Exception {
    Path spark = Installed.sparkHome();
    hdfs = new Hdfs(cluster.resolve("hdfs"));
    yarn = new Yarn(cluster.resolve("conf"));
    Files.writeString(
        yarn.configuration().resolve("spark-defaults.conf"),
        """
        spark.yarn.jars local:%s/jars/*
        spark.yarn.stagingDir %s
        spark.yarn.appMasterEnv.JAVA_HOME %3$s
        spark.executorEnv.JAVA_HOME %3$s
        spark.yarn.appMasterEnv.SPARK_LOCAL_IP 127.0.0.1
        spark.executorEnv.SPARK_LOCAL_IP 127.0.0.1
        spark.driver.extraJavaOptions %4$s
        spark.executor.extraJavaOptions %4$s
        spark.driver.memory 600m
        spark.executor.memory 600m
        spark.executor.instances 1
        spark.ui.enabled false
        spark.scheduler.minRegisteredResourcesRatio 0
        spark.yarn.report.interval 200ms
        spark.hadoop.dfs.replication 1
        spark.hadoop.dfs.client.block.write.locateFollowingBlock.initial.delay.ms 20
        spark.hadoop.dfs.client.block.write.locateFollowingBlock.retries 12
        """
            .formatted(
                spark, hdfs.uri("/staging"), System.getProperty("java.home"), JavaOptions.QUICK));
  }

  @AfterAll
  static void stopCluster() {
    if (yarn != null) {
      yarn.close();
    }
    if (hdfs != null) {
      hdfs.close();
    }
  }

  @BeforeEach
  void deploy() throws Exception {
    webhook = new Webhook();
    deployment = Deployment.create(directory, hdfs.uri("/" + directory.getFileName()));
    deployment.addSetting("alerts: {webhook: '%s'}".formatted(webhook.uri()));
    deployment.addMainTask("night", "shop");
    deployment
        .database()
        .execute(
            "CREATE TABLE shops (id INT PRIMARY KEY, city VARCHAR(20))",
            "INSERT INTO shops VALUES (1, '上海 {{USER}} $HOME'), (2, 'Berlin')");
  }

  @AfterEach
  void nothingIsLeftInTheStagingDirectory() throws IOException {
    try (Deployment unused = deployment;
        Webhook unusedToo = webhook) {
      var files =
          hdfs.fileSystem()
              .listFiles(new org.apache.hadoop.fs.Path("/staging"), /* recursive= */ true);
      assertThat(files.hasNext()).isFalse();
    }
  }

  @Test
  void runSubmitsAndRelaysWhileSecretsAndArgumentsArriveUnseenAndUnchanged() throws Exception {
    Path events = Files.createDirectory(directory.resolve("events"));
    // Only the submitting process can resolve these, and only it has the jar.
    Path settings = deployment.settingsFile();
    Files.writeString(
        settings,
        Files.readString(settings).replaceAll("\"?" + PASSWORD + "\"?", "'\\${env:DB_WORD}'"));
    Files.copy(Artifacts.jarOf("org.awaitility.Awaitility"), settings.resolveSibling("more.jar"));
    deployment.addSetting("jars: more.jar");
    onYarn(
        "spark.x.url: 'https://me:${env:DB_WORD}@host', spark.eventLog: {enabled: true, dir: '%s', compress: false}"
            .formatted(events.toUri()));
    addShops("${env:SHOP_WORD}", "city = ${city}");

    // The shell makes the bytes: this JVM may be in an ASCII locale.
    Command run = inCluster(deployment.icelift());
    Outcome outcome =
        new Command(directory, List.of("bash", "-c"), run.environment())
            .with(
                "exec \"$0\" run night --json --set-values --param city=$'\\xe4\\xb8\\x8a\\xe6\\xb5\\xb7 {{USER}} $HOME'",
                Artifacts.launcher())
            .withVariable("DB_WORD", PASSWORD)
            .withVariable("SHOP_WORD", PASSWORD)
            .run()
            .assertStatus(0);

    RMApp application = applicationIn(outcome);
    assertThat(application.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(application.getName()).isEqualTo("icelift night");
    assertThat(outcome.json().required("engine_id").asText())
        .isEqualTo(application.getApplicationId().toString());
    assertThat(outcome.stderr())
        .containsSubsequence(
            "Submitted as application_", "shops: started", "shops: succeeded", "(1 of 1 done)")
        .contains("${setValue(rows_written.shops=1)}")
        .doesNotContain(PASSWORD);
    try (Lake lake = deployment.lake()) {
      assertThat(lake.rows("ods.shops")).containsExactly("1|'上海 {{USER}} $HOME'");
    }
    assertThat(contents(events, "events_.*"))
        .contains("spark.x.url", "more.jar")
        .doesNotContain(PASSWORD);
    assertThat(contents(yarn.nodeDirectory(), "launch_container.sh|stdout|stderr"))
        .contains("io.icelift.cli.SparkSubmitMain", "YarnCoarseGrainedExecutorBackend")
        .doesNotContain(PASSWORD);
    assertThat(webhook.bodies()).isEmpty();
  }

  @Test
  void aFailureFailsTheApplicationAndItsSecondAttemptRunsNothing() throws Exception {
    deployment.addDatasource("shop", deployment.database());
    deployment
        .database()
        .execute(
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table)
            VALUES ('night', 'lost', 'no_such_table', 'iceberg.ods.lost')""");

    Outcome outcome =
        inCluster(deployment.sparkSubmit("yarn"))
            .with("--deploy-mode", "cluster", Artifacts.appJar(), "night")
            .run()
            .assertStatus(1);

    RMApp application = applicationIn(outcome);
    assertThat(application.getFinalApplicationStatus()).isEqualTo(FinalApplicationStatus.FAILED);
    assertThat(application.getAppAttempts()).hasSize(2);
    assertThat(outcome.stderr())
        .contains("Icelift ended with exit status 1", "Only the first attempt", "no_such_table");
    assertThat(runs()).containsExactly("FAILED");
    assertThat(webhook.bodies()).hasSize(1);
  }

  @Test
  void aSignalStopsTheRunInTheCluster() throws Exception {
    onYarn("");
    addShops(PASSWORD, "SLEEP(600) = 0");
    String reading =
        "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND user = '%s'"
            .formatted(deployment.user());

    try (Running run = inCluster(deployment.icelift("run", "night")).start()) {
      await()
          .atMost(PATIENCE)
          .until(() -> !run.isAlive() || !deployment.database().query(reading).isEmpty());
      Outcome stopped = run.terminate().assertStatus(1);

      assertThat(stopped.stdout()).containsPattern("cancelled after .* Stopped by SIGTERM");
      assertThat(applicationIn(stopped).getFinalApplicationStatus())
          .isEqualTo(FinalApplicationStatus.FAILED);
    }
    assertThat(runs()).containsExactly("CANCELLED");
    assertThat(webhook.bodies()).singleElement().asString().contains("run_failed");
  }

  @Test
  void aSignalKillsAnApplicationWhoseDriverNeverCame() throws Exception {
    Path java = Files.createDirectories(directory.resolve("stuck/bin")).resolve("java");
    Files.writeString(java, "#!/bin/sh\nexec sleep 300\n");
    Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
    onYarn("spark.yarn.appMasterEnv.JAVA_HOME: " + directory.resolve("stuck"));

    try (Running run = inCluster(deployment.icelift("run", "night")).start()) {
      run.awaitError("Submitted as application_");
      Outcome stopped = run.terminate().assertStatus(1);

      assertThat(stopped.stderr()).endsWith("error: Stopped by SIGTERM.\n");
      assertThat(applicationIn(stopped).getFinalApplicationStatus())
          .isEqualTo(FinalApplicationStatus.KILLED);
    }
    assertThat(runs()).isEmpty();
  }

  private void onYarn(String conf) throws IOException {
    deployment.addSetting(
        "spark: {home: '%s', master: yarn, deploy_mode: cluster, conf: {%s}}"
            .formatted(Installed.sparkHome(), conf));
  }

  private void addShops(String password, String condition) {
    deployment.addDatasource("shop", deployment.database().url(), deployment.user(), password);
    deployment
        .database()
        .execute(
            """
            INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, custom_sql)
            VALUES ('night', 'shops', 'shops', 'iceberg.ods.shops', '%s')"""
                .formatted(condition));
  }

  private List<String> runs() {
    return deployment.database().query("SELECT status FROM t_etl_v2_run");
  }

  private static Command inCluster(Command command) {
    return command
        .withVariable("HADOOP_CONF_DIR", yarn.configuration())
        .withVariable("SPARK_CONF_DIR", yarn.configuration())
        .withVariable("SPARK_LOCAL_IP", "127.0.0.1")
        .withVariable("SPARK_SCALA_VERSION", "2.13");
  }

  /** A scheduler would kill every one that is named, so there must be just one. */
  private static RMApp applicationIn(Outcome outcome) {
    List<String> ids =
        Pattern.compile("application_\\d+_\\d+")
            .matcher(outcome.stdout() + outcome.stderr())
            .results()
            .map(MatchResult::group)
            .distinct()
            .toList();
    assertThat(ids).hasSize(1);
    return yarn.application(ids.get(0));
  }

  private static String contents(Path directory, String names) throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(it -> it.getFileName().toString().matches(names)).toList()) {
        text.append(Files.readString(file, ISO_8859_1));
      }
    }
    return text.toString();
  }
}
