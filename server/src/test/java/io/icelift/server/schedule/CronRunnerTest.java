package io.icelift.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.engine.Cancellation;
import io.icelift.migration.ConfigSchema;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.launch.RunOutcome;
import io.icelift.server.launch.ScheduleProcessingException;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class CronRunnerTest {
  private final List<String> launched = new CopyOnWriteArrayList<>();
  private volatile Instant now;
  private volatile CompletableFuture<Boolean> gate = CompletableFuture.completedFuture(true);

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void twoServersRunEachFiringOnceWithItsBusinessDate(Server server, @TempDir Path directory)
      throws IOException {
    try (ScratchDatabase database = server.newDatabase();
        Webhook webhook = new Webhook()) {
      Settings settings =
          SettingsFile.parse(
              Files.writeString(
                  directory.resolve("icelift.yaml"),
                  "{config_db: {url: '%s', user: %s}, alerts: {webhook: '%s'}}"
                      .formatted(database.url(), database.user(), webhook.uri())));
      ConfigSchema.migrate(settings.configDb(), getClass().getClassLoader());
      database.execute(
          """
          INSERT INTO t_etl_v2_main (main_code, schedule_cron) VALUES
            ('late', '0 59 23 * * ?'), ('early', '0 2 * * *'), ('broken', '0 3 * * *'), ('watched', '0 2 * * *')""",
          """
          INSERT INTO t_etl_v2_watch (main_key, main_code, kind, directory, stamp, digest, spark_conf, owns_main, revision, changed_at)
          VALUES ('watched', 'watched', 'aging', '/aging', '', '', '{}', TRUE, 1, NOW())""");
      try (ConfigStore store = ConfigStore.open(settings.configDb(), getClass().getClassLoader());
          CronRunner one = new CronRunner(settings, store, new Recording(), new Hands(), 1);
          CronRunner two = new CronRunner(settings, store, new Recording(), new Hands(), 1)) {
        at("2024-05-01T00:30:00+08:00", one, two);
        assertThat(launched).isEmpty();
        at("2024-05-01T02:00:00+08:00", one, two);
        assertThat(launched).containsExactly("--wait --biz-date=2024-04-30 -- early");

        // Three are due, and there is room for two. The third keeps its date past midnight.
        launched.clear();
        gate = new CompletableFuture<>();
        now = Instant.parse("2024-05-02T02:30:00+08:00");
        Stream.of(one, two, one, two).forEach(CronRunner::fireDue);
        await().atMost(Duration.ofSeconds(50)).until(() -> launched.size() == 2);
        assertThat(launched)
            .containsExactlyInAnyOrder(
                "--wait --biz-date=2024-04-30 -- broken", "--wait --biz-date=2024-04-30 -- late");
        gate.complete(true);
        one.awaitRuns();
        two.awaitRuns();
        launched.clear();
        at("2024-05-02T02:31:00+08:00", one, two);
        assertThat(launched).containsExactly("--wait --biz-date=2024-05-01 -- early");
        assertThat(webhook.bodies())
            .singleElement()
            .asString()
            .contains("submission_failed", "broken failed for business date 2024-04-30. No Spark.");

        launched.clear();
        database.execute("UPDATE t_etl_v2_main SET task_status = 0 WHERE main_code <> 'early'");
        at("2024-05-09T12:00:00+08:00", one, two);
        assertThat(launched)
            .as("after a week")
            .containsExactly("--wait --biz-date=2024-05-08 -- early");
      }
    }
  }

  private void at(String time, CronRunner... servers) {
    now = Instant.parse(time);
    Stream.of(servers)
        .map(
            server -> CompletableFuture.runAsync(server::fireDue, work -> new Thread(work).start()))
        .toList()
        .forEach(CompletableFuture::join);
    Stream.of(servers).forEach(CronRunner::awaitRuns);
  }

  private final class Recording implements Launcher {
    @Override
    public RunOutcome run(Launch launch, Cancellation cancellation) {
      launched.add(String.join(" ", launch.arguments()));
      gate.join();
      if (launch.name().equals("broken")) {
        throw new ScheduleProcessingException("No Spark.", null);
      }
      // One that fails like this has sent its own alert.
      return new RunOutcome(!launch.name().equals("late"), "r", null, true);
    }

    @Override
    public RowProblems check(TaskRows rows, Cancellation cancellation) {
      throw new AssertionError();
    }
  }

  /** A clock that the test sets. */
  private final class Hands extends Clock {
    @Override
    public ZoneId getZone() {
      return ZoneId.of("Asia/Shanghai");
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new AssertionError();
    }

    @Override
    public Instant instant() {
      return now;
    }
  }
}
