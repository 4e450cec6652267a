package io.icelift.server.watch;

import static io.icelift.server.watch.Site.AGING;
import static io.icelift.server.watch.Site.CREATE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icelift.engine.Cancellation;
import io.icelift.server.launch.RunOutcome;
import io.icelift.server.launch.ScheduleProcessingException;
import io.icelift.server.watch.RootReport.Run;
import io.icelift.store.Lease;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** From rows to runs. */
class SubmissionsTest {
  private static final String SQL = "aging/sql/sql.yaml";
  private static final String BOTH = "create_table_dir: create, aging_dir: aging, interval: 100ms";
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @TempDir Path directory;

  @Test
  void aFailureIsAlertedAndRetriedAtTheNextScanEvenIfTheFileHasBroken() throws IOException {
    try (Site site = new Site(Server.H2, directory, "aging_dir: aging")) {
      site.write(SQL, "- CALL a()\n");
      site.launcher.outcome =
          launch -> {
            throw new ScheduleProcessingException("No spark-submit with hush-hush.", null);
          };
      assertThat(site.scan().run()).isEqualTo(Run.FAILED);
      assertThat(site.webhook.bodies())
          .singleElement()
          .asString()
          .contains("submission_failed", AGING, "No spark-submit with ***.");

      site.launcher.outcome = launch -> new RunOutcome(false, "r", "A sub-task failed.", true);
      assertThat(site.scan().errors()).singleElement().asString().contains("A sub-task failed.");
      assertThat(site.webhook.bodies()).as("as the run sends its own").hasSize(1);

      site.launcher.outcome = launch -> FakeLauncher.SUCCESS;
      site.write(SQL, "- [");
      assertThat(site.scan().run()).isEqualTo(Run.SUCCEEDED);
      assertThat(site.scan().run()).isEqualTo(Run.NONE);
      assertThat(site.launcher.launches).hasSize(3);
    }
  }

  @ParameterizedTest
  @CsvSource({"H2, true", "MYSQL, true", "MYSQL, false"})
  void twoWatchersSubmitOnce(Server server, boolean succeeds) throws IOException {
    try (Site site = new Site(server, directory, "aging_dir: aging")) {
      site.write(SQL, "- CALL a()\n");
      site.write("aging/config.yaml", "main_code: " + AGING);
      site.write("aging/app-config.yaml", "app_name: a");
      site.launcher.outcome =
          launch -> {
            new Cancellation().sleep(Duration.ofSeconds(2));
            return new RunOutcome(succeeds, "r", null, true);
          };
      try (Watcher one = site.newWatcher();
          Watcher two = site.newWatcher()) {
        CompletableFuture<List<RootReport>> first = CompletableFuture.supplyAsync(one::scanNow);
        assertThat(Stream.of(two.scanNow(), first.join()))
            .allMatch(reports -> reports.get(0).errors().isEmpty() == succeeds);
      }
      assertThat(site.launcher.checks).hasSize(1);
      assertThat(site.launcher.launches).hasSize(1);
      assertThat(site.versions()).containsExactly("1");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "SUCCEEDED, '[]', false, 1",
    "FAILED, '[]', false, 2",
    "RUNNING, '[]', false, 2",
    "SUCCEEDED, '[]', true, 2",
    "SUCCEEDED, '[\"a\"]', false, 2"
  })
  void aRunThatOutlivedItsWatcherIsLookedUp(
      String status, String subCodes, boolean dryRun, int launches) throws IOException {
    try (Site site = new Site(Server.H2, directory, "aging_dir: aging")) {
      site.write(SQL, "- CALL a()\n");
      site.launcher.outcome =
          launch -> {
            recordRun(site, status, subCodes, dryRun);
            throw new IllegalStateException("The watcher records no outcome.");
          };
      assertThat(site.scan().errors()).singleElement().asString().contains("records no outcome");
      site.launcher.outcome = launch -> FakeLauncher.SUCCESS;
      assertThat(site.scan().run()).isEqualTo(Run.SUCCEEDED);
      assertThat(site.launcher.launches).hasSize(launches);
    }
  }

  @Test
  void agingRunsAgainOnceADayHasPassed() throws IOException {
    try (Site site = new Site(Server.H2, directory, "aging_dir: aging")) {
      site.write(SQL, "- CALL a()\n");
      site.scan();
      site.database.execute("UPDATE t_etl_v2_firing SET handled_until = '2020-01-01 00:00:00'");
      assertThat(site.scan().run()).isEqualTo(Run.SUCCEEDED);
      assertThat(site.scan().run()).isEqualTo(Run.NONE);
    }
  }

  @Test
  void aFiringRunsWhatTheFileSaysNow() throws IOException {
    try (Site site = new Site(Server.H2, directory, "aging_dir: aging")) {
      site.write(SQL, "- CALL old_rule()\n");
      site.scan();
      site.write(SQL, "- CALL new_rule()\n");
      site.database.execute("UPDATE t_etl_v2_firing SET handled_until = '2020-01-01 00:00:00'");
      CompletableFuture<List<String>> ran = new CompletableFuture<>();
      site.launcher.outcome =
          launch -> {
            ran.complete(site.subs());
            return FakeLauncher.SUCCESS;
          };
      try (Watcher unused = site.newWatcher().started(POLL)) {
        assertThat(ran)
            .succeedsWithin(PATIENCE)
            .isEqualTo(List.of("statement_1|1|CALL new_rule()"));
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void aFiringThatCannotBeRecordedIsReportedAndNotLost(Server server) throws IOException {
    try (Site site = new Site(server, directory, "aging_dir: aging")) {
      site.write(SQL, "- CALL a()\n");
      site.scan();
      site.database.execute(
          "UPDATE t_etl_v2_firing SET handled_until = '2020-01-01 00:00:00'",
          "ALTER TABLE t_etl_v2_watch ADD CONSTRAINT no_more CHECK (wanted < 2)");
      assertThat(site.scan().errors()).singleElement().asString().contains("config database");
      site.database.execute("ALTER TABLE t_etl_v2_watch DROP CONSTRAINT no_more");
      assertThat(site.scan().run()).isEqualTo(Run.SUCCEEDED);
    }
  }

  @Test
  @Timeout(60)
  void aRunThatHangsInTheClusterIsReportedAndNotDoubled() throws IOException {
    try (Site site = new Site(Server.H2, directory, "aging_dir: aging, run_timeout: 100ms");
        Lease unused =
            site.newStore()
                .leases()
                .acquire(AGING, "r", /* waits= */ false, new Cancellation(), message -> {})) {
      site.write(SQL, "- CALL a()\n");
      site.launcher.outcome =
          launch -> {
            recordRun(site, "RUNNING", "[]", /* dryRun= */ false);
            throw new IllegalStateException("The watcher dies, and the run lives on.");
          };
      site.scan();
      site.scan();
      site.scan();
      assertThat(site.webhook.bodies())
          .hasSize(2)
          .allMatch(alert -> alert.contains("Run r is still going after watch.run_timeout"));
      assertThat(site.launcher.launches).hasSize(1);
    }
  }

  @Test
  void aRunThatHangsHoldsUpNeitherScansNorTheOtherDirectorysSchedule() throws IOException {
    try (Site site = new Site(Server.H2, directory, BOTH)) {
      CompletableFuture<RunOutcome> hanging = new CompletableFuture<>();
      site.launcher.outcome =
          launch -> launch.name().equals(CREATE) ? hanging.join() : FakeLauncher.SUCCESS;
      site.write("create/sql/sql.yaml", "- CALL a()");
      site.write(SQL, "{schedule_cron: '* * * * * ?', tasks: [{name: b, sql: CALL b()}]}");

      try (Watcher unused = site.newWatcher().started(POLL)) {
        await().atMost(PATIENCE).until(() -> launches(site, AGING) >= 3);
        site.write("create/sql/sql.yaml", "- CALL c()");
        await().atMost(PATIENCE).until(() -> site.subs().contains("statement_1|1|CALL c()"));
        assertThat(launches(site, CREATE)).isEqualTo(1);

        hanging.complete(FakeLauncher.SUCCESS);
        await().atMost(PATIENCE).until(() -> launches(site, CREATE) == 2);
      }
    }
  }

  private static int launches(Site site, String mainCode) {
    return Collections.frequency(site.launcher.launched(), mainCode);
  }

  private static void recordRun(Site site, String status, String subCodes, boolean dryRun) {
    site.database.execute(
        """
        INSERT INTO t_etl_v2_run (run_id, main_code, main_key, run_number, config_version, biz_date,
          parameters, sub_codes, full_refresh, dry_run, started_at, status)
        VALUES ('r', '%s', 'icebergagingtask', 1, 1, CURRENT_DATE, '{}', '%s', FALSE, %s, NOW(), '%s')"""
            .formatted(AGING, subCodes, dryRun, status));
  }
}
