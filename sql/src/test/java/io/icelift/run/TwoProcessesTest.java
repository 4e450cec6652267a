package io.icelift.run;

import static io.icelift.run.RunnerFixture.outcomes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.engine.Cancellation;
import io.icelift.migration.ConfigSchema;
import io.icelift.migration.TestDatabase;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunDetail;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import io.icelift.store.ThisProcess;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Another process holds the task, and serves the embedded database to this one. */
@Timeout(90)
@EnabledOnOs(OS.LINUX)
class TwoProcessesTest {
  @TempDir Path directory;
  private Process other;

  @BeforeEach
  void startTheOtherProcess() throws IOException, SQLException {
    Settings.ConfigDb database = Settings.embedded(directory).configDb();
    try (Connection connection = DriverManager.getConnection(database.url(), database.user(), "");
        Statement statement = connection.createStatement()) {
      ConfigSchema.migrate(database, TestDatabase.LOADER);
      statement.execute("INSERT INTO t_etl_v2_main (main_code) VALUES ('m')");
      statement.execute(
          "INSERT INTO t_etl_v2_sub (main_code, sub_code, custom_sql) VALUES ('m', 'a', 'CALL a()'), ('m', 'b', 'CALL b()'), ('m', 'c', 'CALL c()')");
    }
    other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                EmbeddedRun.class.getName(),
                directory.toString())
            .redirectError(directory.resolve("stderr").toFile())
            .start();
    assertThat(other.inputReader(StandardCharsets.UTF_8).readLine())
        .as(Files.readString(directory.resolve("stderr")))
        .isEqualTo(EmbeddedRun.HANGING);
  }

  @AfterEach
  void stopTheOtherProcess() throws InterruptedException {
    other.destroyForcibly().waitFor();
  }

  @Test
  void aKilledRunShowsAsSuchAndIsResumedWithoutWaitingForItsLease() throws Exception {
    try (ConfigStore store = EmbeddedRun.open(directory)) {
      assertThat(listeningAddress()).endsWith("0100007F");
      assertThat(store.history().latest(1).get(0).run().status()).isEqualTo(Status.RUNNING);
      assertThatThrownBy(() -> EmbeddedRun.runner(store, new FakeEngine()).run("m"))
          .hasMessageContaining("process " + other.pid())
          .hasMessageNotContaining("application_");

      other.destroyForcibly().waitFor();
      String killed = store.history().latest(1).get(0).run().runId();
      RunDetail detail = store.history().find(killed).orElseThrow();
      assertThat(detail.run().status()).isEqualTo(Status.KILLED);
      assertThat(detail.subTasks())
          .extracting(SubRunRow::status)
          .containsExactly(Status.SUCCEEDED, Status.KILLED, Status.SKIPPED);
      long start = System.nanoTime();
      RunResult resumed =
          EmbeddedRun.runner(store, new FakeEngine())
              .run(
                  new RunRequest(
                      "m",
                      List.of(),
                      null,
                      Map.of(),
                      true,
                      false,
                      null,
                      null,
                      false,
                      false,
                      false,
                      ThisProcess.user()),
                  new Cancellation());
      assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(5));
      assertThat(outcomes(resumed)).containsExactly("b SUCCEEDED", "c SUCCEEDED");
      assertThat(store.history().find(killed)).contains(detail);
    }
  }

  @Test
  void aTerminatedRunRecordsItsCancellationThoughH2IsShuttingDown() throws InterruptedException {
    other.toHandle().destroy();
    other.waitFor();
    try (ConfigStore store = EmbeddedRun.open(directory)) {
      RunRow run = store.history().latest(1).get(0).run();
      assertThat(run.status()).isEqualTo(Status.CANCELLED);
      assertThat(store.history().find(run.runId()).orElseThrow().subTasks())
          .extracting(SubRunRow::status)
          .containsExactly(Status.SUCCEEDED, Status.CANCELLED, Status.SKIPPED);
    }
  }

  @Test
  void aRunOutlivesTheProcessThatServedItsDatabase() throws SQLException {
    Settings.ConfigDb database = Settings.embedded(directory).configDb();
    try (Connection connection = DriverManager.getConnection(database.url(), database.user(), "");
        Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO t_etl_v2_main (main_code) VALUES ('n')");
      statement.execute(
          "INSERT INTO t_etl_v2_sub (main_code, sub_code, custom_sql) VALUES ('n', 'x', 'CALL x()'), ('n', 'y', 'CALL y()')");
    }
    FakeEngine engine = new FakeEngine();
    engine.onStage.put(
        "x",
        it -> {
          other.toHandle().destroy();
          other.onExit().join();
        });
    try (ConfigStore store = EmbeddedRun.open(directory)) {
      assertThat(outcomes(EmbeddedRun.runner(store, engine).run("n")))
          .containsExactly("x SUCCEEDED", "y SUCCEEDED");
      assertThat(store.history().latest(2))
          .extracting(summary -> summary.run().status())
          .containsExactly(Status.SUCCEEDED, Status.CANCELLED);
    }
  }

  /** Where the kernel says that the database's port listens, in its own notation. */
  private String listeningAddress() throws IOException {
    Matcher server =
        Pattern.compile("server=.*:(\\d+)")
            .matcher(Files.readString(directory.resolve("icelift.lock.db")));
    assertThat(server.find()).isTrue();
    Pattern listening =
        Pattern.compile("(\\w+):%04X 0+:0000 0A".formatted(Integer.parseInt(server.group(1))));
    StringBuilder sockets = new StringBuilder();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      sockets.append(Files.exists(table) ? Files.readString(table) : "");
    }
    return listening.matcher(sockets).results().findFirst().orElseThrow().group(1);
  }
}
