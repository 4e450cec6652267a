package io.icelift.run;

import static io.icelift.run.RunnerFixture.outcomes;
import static io.icelift.run.RunnerFixture.processor;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.testkit.Server;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SchedulingTest {

  private final RunnerFixture task = new RunnerFixture(Server.H2);

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void aFailureSkipsItsDependentsButNotOtherWritersOfItsTarget() {
    task.sub("join", "custom_sql = 'SELECT * FROM lake.ods.t'")
        .sub("report", "depends_on = 'join'")
        .sub("create", "target_table = NULL", "custom_sql = 'CREATE TABLE lake.ods.t (id INT)'")
        .sub("t")
        .sub("free");
    task.breakSource("create");

    RunResult result = task.run();

    assertThat(outcomes(result))
        .containsExactly(
            "create FAILED", "t SUCCEEDED", "join SKIPPED", "report SKIPPED", "free SUCCEEDED");
    assertThat(result.subTasks().get(3).error()).isEqualTo("It depends on create, which failed.");
    assertThat(result.message()).isEqualTo("1 of 5 sub-tasks failed: create.");
  }

  @Test
  void failFastStopsTheRunWhenItsTurnComes() {
    task.sub("a").sub("b", "fail_fast = 1", "write_mode = 'junk'").sub("c");
    assertThat(outcomes(task.run())).containsExactly("a SUCCEEDED", "b FAILED", "c SKIPPED");
  }

  @Test
  void onlyDifferentTargetsOverlap() {
    String[] shared = {"target_table = 'lake.ods.t'", "incr_field = 'id'"};
    task.sub("t1", shared)
        .sub("t2", "target_table = 'lake.ods.t'", "write_mode = 'junk'")
        .sub("t3", shared)
        .sub("other")
        .setMain("concurrency = 4");
    CountDownLatch together = new CountDownLatch(2);
    Consumer<Cancellation> meet =
        cancellation -> {
          together.countDown();
          assertThat(Threads.await(together, Duration.ofSeconds(10))).isTrue();
          cancellation.sleep(Duration.ofMillis(200));
        };
    task.engine.onStage.putAll(Map.of("t1", meet, "other", meet));

    assertThat(outcomes(task.run()))
        .containsExactly("t1 SUCCEEDED", "t2 FAILED", "t3 SUCCEEDED", "other SUCCEEDED");
    assertThat(task.events).containsSubsequence("t1 SUCCEEDED", "t3 started");
  }

  @Test
  void aTimeoutStopsAnyProcessorButNotACommit() {
    task.sub("reads")
        .sub("sleeps", processor(Processors.Sleeping.class))
        .sub("stubborn", processor(Processors.Stubborn.class))
        .sub("commits");
    task.setMain("concurrency = 4, options = 'timeout: 2s'");
    task.engine.onStage.put("reads", SchedulingTest::hang);
    // Outlasts the grace, and would throw if it were interrupted.
    task.engine.onPublish.put("commits", it -> new Cancellation().sleep(Duration.ofSeconds(6)));

    RunResult result = task.run();

    assertThat(outcomes(result))
        .containsExactly("reads FAILED", "sleeps FAILED", "stubborn FAILED", "commits SUCCEEDED");
    assertThat(result.subTasks().get(0).error()).startsWith("Stopped at its time-out of 2s.");
    assertThat(result.subTasks().get(0).duration()).isLessThan(Duration.ofSeconds(4));
    assertThat(result.subTasks().get(2).error()).contains("left behind");
    assertThat(task.engine.writes).containsExactly("commits");
  }

  @Test
  void cancellingTheRunStopsItsWorkAndIsRecorded() {
    task.sub("a").sub("b").sub("c");
    Cancellation signal = new Cancellation();
    task.engine.onStage.put(
        "b",
        own -> {
          signal.cancel("Stopped by a signal.");
          hang(own);
        });

    RunResult result = task.runner().run(RunRequest.of("m"), signal);

    assertThat(outcomes(result)).containsExactly("a SUCCEEDED", "b CANCELLED", "c SKIPPED");
    assertThat(result.exitStatus()).isEqualTo(1);
    assertThat(task.recorded(result).run())
        .extracting(RunRow::status, RunRow::error)
        .containsExactly(Status.CANCELLED, "Stopped by a signal.");
  }

  @Test
  void aRunThatLosesItsLeaseCancelsItself() {
    task.sub("a").sub("b");
    task.engine.onStage.put(
        "a",
        own -> {
          task.database.execute("UPDATE t_etl_v2_lease SET run_id = 'usurper'");
          hang(own);
        });

    RunResult result = task.run();

    assertThat(outcomes(result)).containsExactly("a CANCELLED", "b SKIPPED");
    assertThat(result.message()).contains("lost its lease");
    assertThat(task.database.query("SELECT run_id FROM t_etl_v2_lease")).containsExactly("usurper");
  }

  @Test
  void anErrorFailsOneSubTaskAndShowsNoSecret() {
    RunResult result = task.sub("a", processor(Processors.MissingAJar.class)).sub("b").run();

    assertThat(outcomes(result)).containsExactly("a FAILED", "b SUCCEEDED");
    assertThat(result.subTasks().get(0).stackTrace()).contains("MissingAJar.execute");
    assertThat(result + " " + task.recorded(result))
        .contains("NoClassDefFoundError: com/acme/Gone with ***")
        .doesNotContain("marker-password");
  }

  private static void hang(Cancellation cancellation) {
    cancellation.sleep(Duration.ofMinutes(5));
  }
}
