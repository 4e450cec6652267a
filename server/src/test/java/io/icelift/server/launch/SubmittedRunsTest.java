package io.icelift.server.launch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.migration.ConfigSchema;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.store.Submissions;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A script stands in for spark-submit, and the test for the driver. YarnIT has the real ones. */
@Timeout(60)
class SubmittedRunsTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Duration SHORT = Duration.ofMillis(500);

  @TempDir Path directory;
  private final ScratchDatabase database = Server.H2.newDatabase();
  private Settings settings;
  private ConfigStore store;
  private Submissions submissions;

  @BeforeEach
  void deploy() throws IOException {
    Path script = Files.createDirectories(directory.resolve("spark/bin")).resolve("spark-submit");
    Files.writeString(
        script,
        """
        #!/bin/sh
        cd '%s'
        case "$*" in *YarnKill*) touch killed; exit;; esac
        until [ -s status ]; do sleep 0.05; done
        echo 'Last words.' >&2
        exit $(cat status)
        """
            .formatted(directory));
    Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    settings =
        SettingsFile.parse(
            Files.writeString(
                directory.resolve("icelift.yaml"),
                """
                config_db: {url: "%s", user: %s}
                spark: {home: spark, master: yarn, deploy_mode: cluster}"""
                    .formatted(database.url(), database.user())));
    ConfigSchema.migrate(settings.configDb(), getClass().getClassLoader());
    database.execute("INSERT INTO t_etl_v2_main (main_code) VALUES ('m')");
    store = ConfigStore.open(settings.configDb(), getClass().getClassLoader());
    submissions = new Submissions(store);
  }

  @AfterEach
  void close() {
    store.close();
    database.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 130})
  void theDriverHasTheLastWordAndSendsTheOnlyAlert(int statusOfSparkSubmit) throws Exception {
    CompletableFuture<RunOutcome> outcome = launch(LONG, LONG);
    submissions.claim(key(), "driver");
    exit(statusOfSparkSubmit);
    Thread.sleep(200);
    assertThat(outcome).isNotDone();
    submissions.beat(key(), List.of("r"));
    submissions.end(key(), 1, null, "A sub-task failed.");

    assertThat(outcome.join()).isEqualTo(new RunOutcome(false, "r", "A sub-task failed.", true));
    assertThat(directory.resolve("killed")).doesNotExist();
  }

  @Test
  void noDriverIsAFailureWhateverSparkSubmitSaysAndNoneMayComeLate() throws IOException {
    exit(0);
    RunOutcome outcome = launch(LONG, LONG).join();

    assertThat(outcome.succeeded() || outcome.reported()).isFalse();
    assertThat(outcome.message()).contains("did not get as far as a run", "Last words.");
    assertThat(submissions.claim(key(), "late").driver()).isNull();
  }

  @Test
  void aSilentDriverIsGivenUpAndAskedToStop() throws IOException {
    CompletableFuture<RunOutcome> outcome = launch(LONG, SHORT);
    submissions.claim(key(), "driver");
    exit(1);

    assertThat(outcome.join().message()).contains("died or went silent");
    assertThat(submissions.find(key()).stopReason()).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void atTheTimeLimitTheDriverIsAskedToStopAndElseKilled(boolean obeys) throws IOException {
    CompletableFuture<RunOutcome> outcome = launch(Duration.ofSeconds(2), obeys ? LONG : SHORT);
    submissions.claim(key(), "driver");
    await()
        .atMost(Duration.ofSeconds(50))
        .until(() -> submissions.find(key()).stopReason() != null);
    String reason = submissions.find(key()).stopReason();
    if (obeys) {
      submissions.end(key(), 1, Fault.CANCELLED, reason);
      exit(1);
    }

    assertThat(outcome.join())
        .isEqualTo(new RunOutcome(false, null, "It was stopped at its time limit of 2 s.", obeys));
    assertThat(Files.exists(directory.resolve("killed"))).isEqualTo(!obeys);
  }

  @ParameterizedTest
  @ValueSource(strings = {"engine_type = 'trino'", "task_status = 0", "concurrency = 0"})
  void aTaskThatNeedsNoSparkStaysOnThisMachine(String change) throws IOException {
    database.execute("UPDATE t_etl_v2_main SET " + change);
    Path icelift =
        Files.writeString(
            directory.resolve("icelift"),
            """
            #!/bin/sh
            echo '{"run_id":"here","status":"succeeded"}'
            """);
    Files.setPosixFilePermissions(icelift, PosixFilePermissions.fromString("rwx------"));
    exit(1);

    assertThat(launch(LONG, LONG).join()).isEqualTo(new RunOutcome(true, "here", null, true));
    assertThat(database.query("SELECT submission_key FROM t_etl_v2_submission")).isEmpty();
  }

  private CompletableFuture<RunOutcome> launch(Duration timeout, Duration patience) {
    Launcher launcher =
        new SubmittedRuns(
            new ProcessLauncher(
                settings,
                new Installation(directory.resolve("icelift"), Path.of("/app.jar"), List.of())),
            store,
            new FollowedSubmission.Patience(Duration.ofMillis(20), patience, patience));
    return CompletableFuture.supplyAsync(
        () -> launcher.run(Launch.ofTask("m", Map.of(), timeout), new Cancellation()));
  }

  private String key() {
    return await()
        .pollDelay(Duration.ZERO)
        .until(
            () -> database.query("SELECT submission_key FROM t_etl_v2_submission"),
            keys -> !keys.isEmpty())
        .get(0);
  }

  private void exit(int status) throws IOException {
    Files.writeString(directory.resolve("status"), Integer.toString(status));
  }
}
