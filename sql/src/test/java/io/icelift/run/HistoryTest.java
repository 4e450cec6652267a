package io.icelift.run;

import static io.icelift.run.RunnerFixture.outcomes;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.engine.Threads;
import io.icelift.migration.OnConfigServers;
import io.icelift.store.RunDetail;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import io.icelift.testkit.Server;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class HistoryTest {
  @OnConfigServers
  void recordsALoadThatBeganBeforeTheEngineHadStarted(Server server) {
    try (RunnerFixture task = new RunnerFixture(server)) {
      task.sub("a", "incr_field = 'id'").sub("b");
      task.zone = ZoneId.of("Pacific/Kiritimati");
      CountDownLatch started = new CountDownLatch(1);
      task.engine.starting =
          () -> assertThat(Threads.await(started, Duration.ofSeconds(20))).isTrue();
      task.engine.onStage.put("b", it -> started.countDown());

      RunResult result = task.run();

      assertThat(task.events)
          .startsWith(
              "run [a, b]",
              "a started",
              "a planning",
              "a reading",
              "a publishing",
              "a SUCCEEDED",
              "b started");
      assertThat(task.engine.parses).hasValue(0);
      RunDetail recorded = task.recorded(result);
      assertThat(recorded.run())
          .extracting(RunRow::status, RunRow::configVersion, RunRow::engineId, RunRow::bizDate)
          .containsExactly(
              Status.SUCCEEDED,
              1L,
              "application_1_1",
              LocalDate.ofInstant(recorded.run().startedAt(), task.zone).minusDays(1));
      assertThat(
              task.database.query(
                  "SELECT sub_code, status, write_mode, read_window, rows_read, rows_written, rows_deleted, snapshot_id, watermark, engine_id FROM t_etl_v2_sub_run ORDER BY step"))
          .containsExactly(
              "a|SUCCEEDED|upsert|all rows|3|2|1|77|3|application_1_1",
              "b|SUCCEEDED|replace|NULL|3|2|1|77|NULL|application_1_1");
    }
  }

  @OnConfigServers
  void recordsWhatADeclarationChangedWithTheSchemaApplies(Server server) {
    try (RunnerFixture task = new RunnerFixture(server)) {
      task.sub(
          "a", "custom_sql = 'table_name: ods.a'", "source_table = NULL", "target_table = NULL");

      RunResult result = task.run();

      assertThat(outcomes(result)).containsExactly("a SUCCEEDED");
      assertThat(
              task.database.query(
                  "SELECT table_name, applied_by, note, outcome, changes, declaration FROM t_etl_v2_schema_apply"))
          .containsExactly(
              "lake.ods.a|m/a|run "
                  + result.runId()
                  + "|APPLIED|[\"Add column n\"]|table_name: ods.a");
    }
  }

  @OnConfigServers
  void resumesOnlyWhatIsUnfinishedAsItWasAskedFor(Server server) {
    try (RunnerFixture task = new RunnerFixture(server)) {
      task.sub("a")
          .sub("b")
          .sub("c", "depends_on = 'a, b'", "custom_sql = 'CALL p(${biz_date:yyyyMMdd}, ${region})'")
          .sub("unselected");
      assertThat(task.resume().message()).contains("never run");
      task.breakSource("b");
      task.breakSource("c");
      RunResult first =
          task.run(
              RunRequest.of(
                      "m",
                      List.of("A", "b", "c"),
                      LocalDate.of(2024, 2, 29),
                      Map.of("region", "east"))
                  .withFullRefresh());
      assertThat(outcomes(first)).containsExactly("a SUCCEEDED", "b FAILED", "c SKIPPED");

      task.engine.onStage.remove("b");
      assertThat(outcomes(task.resume())).containsExactly("b SUCCEEDED", "c FAILED");
      task.engine.onStage.remove("c");
      RunResult third = task.resume();

      assertThat(outcomes(third)).containsExactly("c SUCCEEDED");
      assertThat(task.engine.statements).containsExactly("CALL p('20240229', 'east')");
      assertThat(task.recorded(third).run())
          .extracting(RunRow::resumes, RunRow::fullRefresh, RunRow::runNumber)
          .containsExactly(first.runId(), true, 3L);
      RunResult fourth = task.resume();
      assertThat(fourth.message()).startsWith("Nothing to resume");
      assertThat(fourth.exitStatus()).isZero();
    }
  }

  @Test
  void doesNotResumeWithAMaskedParameter() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      task.sub("a").breakSource("a");
      RunResult first =
          task.run(RunRequest.of("m", List.of(), null, Map.of("p", "marker-password")));
      assertThat(task.recorded(first).run().parameters()).containsEntry("p", "***");
      assertThatThrownBy(task::resume).hasMessageContaining("looks like a secret");
    }
  }

  @Test
  void aFailingHistoryFailsNoLoadAndCatchesUpIfItCan() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      task.sub("a", "custom_sql = 'CALL p()'").sub("b");
      task.engine.onStage.put(
          "a", it -> task.database.execute("ALTER TABLE t_etl_v2_sub_run RENAME TO away"));
      task.engine.onStage.put(
          "b", it -> task.database.execute("ALTER TABLE away RENAME TO t_etl_v2_sub_run"));
      assertThat(task.recorded(task.run()).subTasks())
          .extracting(SubRunRow::status)
          .containsExactly(Status.SUCCEEDED, Status.SUCCEEDED);

      task.engine.onStage.remove("b");
      assertThat(task.run().exitStatus()).isZero();
      assertThat(task.events).last().asString().contains("could not be recorded");
    }
  }

  @Test
  void aThousandSubTasksTakeFewStatements() {
    try (RunnerFixture task = new RunnerFixture(Server.MYSQL)) {
      task.database.execute(
          "INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table) VALUES "
              + IntStream.range(0, 1000)
                  .mapToObj(i -> "('m', 's" + i + "', 't', 'lake.ods.t" + i + "')")
                  .collect(joining(",")));
      // A server that has seen many kinds of statement stops counting new ones.
      String counts = "performance_schema.events_statements_summary_by_digest";
      task.database.execute("TRUNCATE " + counts);

      RunResult result = task.run();

      String count = "SELECT SUM(count_star) FROM " + counts + " WHERE schema_name = DATABASE()";
      long statements = Long.parseLong(task.database.query(count).get(0));
      assertThat(task.store.history().latest(1).get(0).totals().succeeded()).isEqualTo(1000);
      assertThat(statements).isLessThan(100 + 30 * (result.duration().toSeconds() + 1));
    }
  }
}
