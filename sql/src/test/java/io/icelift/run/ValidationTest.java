package io.icelift.run;

import static io.icelift.run.RunnerFixture.outcomes;
import static io.icelift.run.RunnerFixture.processor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.SubTaskProcessor;
import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.ThisProcess;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class ValidationTest {
  private final RunnerFixture task = new RunnerFixture(Server.H2);

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void reportsEveryProblemFirstAndRunsTheHealthyRows() {
    task.sub("good")
        .sub("mode", "write_mode = 'upsrt'", "target_table = 'orders'")
        .sub("after", "depends_on = 'MODE'")
        .sub("proc", "processor = 'Generel'")
        .sub("alien", processor(String.class))
        .sub("ctor", processor(Processors.Unbuildable.class))
        .sub("option", "options = 'retrys: 1'")
        .sub("dep", "depends_on = 'god'")
        .sub("twin")
        .sub("TWIN ", "target_table = 'lake.ods.other'")
        .sub("sql", "custom_sql = 'SELECT garbage'")
        .sub("variable", "custom_sql = 'SELECT ${nope}'")
        .sub("aimless", "target_table = NULL")
        .sub("off", "task_status = 0", "write_mode = 'junk'")
        .sub("last", "depends_on = 'off'", "processor = ' generalPROCESSOR '");

    RunResult result = task.run();

    assertThat(task.events.subList(1, 3)).containsExactly("problems", "good started");
    List<String> expected =
        List.of(
            "mode: target_table 'orders'",
            "mode: write_mode 'upsrt'",
            "proc: processor 'Generel': .*Did you mean 'General'",
            "alien: .*does not implement",
            "ctor: .*no licence",
            "option: options 'retrys': .*Did you mean 'retries'",
            "dep: depends_on 'god': .*Did you mean 'good'",
            "twin: sub_code",
            "TWIN: sub_code",
            "sql: custom_sql .*syntax error",
            "variable: .*not a variable",
            "aimless: target_table is blank");
    assertThat(task.problems)
        .zipSatisfy(
            expected, (problem, pattern) -> assertThat(problem).containsPattern("^" + pattern));
    assertThat(task.engine.writes).containsExactly("good", "last");
    assertThat(outcomes(result)).contains("mode FAILED", "after SKIPPED");
    assertThat(result.exitStatus()).isEqualTo(1);
  }

  @Test
  void aBadCellHidesOnlyWhatFollowsFromIt() {
    task.sub("a", "partition_by = 'bucket(id)'", "target_table = NULL")
        .sub("b", "source_db = 'gone'")
        .sub("c", "source_db = 'gone'", "custom_sql = 'SELECT ${nope} FROM ${source}'")
        .sub("d", "source_table = NULL", "custom_sql = 'SELECT ''open'")
        .sub("e", "options = 'replace_where: a = garbage'")
        .sub("f", "options = '{retrys: null, timeout: null}'")
        .run();

    assertThat(task.problems)
        .zipSatisfy(
            List.of(
                "a: partition_by",
                "a: target_table is blank",
                "b: source_db",
                "c: source_db",
                "c: custom_sql",
                "d: custom_sql",
                "e: options.replace_where 'a = garbage'",
                "f: options 'retrys'"),
            (problem, start) -> assertThat(problem).startsWith(start));
  }

  @Test
  void aBrokenSiblingStillOwnsItsRowsInASharedTarget() {
    String custom = processor(Processors.Colouring.class);
    task.sub("a")
        .sub("broken", "source_db = 'gone'", "target_table = 'lake.ods.a'", custom)
        .sub("b")
        .sub("upkeep", "source_table = NULL", "target_table = 'lake.ods.b'", custom);

    assertThat(outcomes(task.run())).contains("a FAILED", "b SUCCEEDED");
    assertThat(task.problems.get(0)).contains("also loaded by broken");
  }

  @ParameterizedTest
  @ValueSource(strings = {"${nope}", "garbage", "''open", "${biz_date:YYYYmmDD}"})
  void theReadersOfAnInvalidScriptAreSkipped(String flaw) {
    task.sub("reader", "source_table = 'lake.dw.t'")
        .sub(
            "script",
            "source_table = NULL",
            "target_table = NULL",
            "custom_sql = 'INSERT INTO lake.dw.t SELECT " + flaw + "'");

    assertThat(outcomes(task.run())).containsExactly("script FAILED", "reader SKIPPED");
  }

  @Test
  void guessedWritesCloseNoCycle() {
    task.sub("reader", "source_table = 'lake.dw.x'")
        .sub(
            "script",
            "depends_on = 'reader'",
            "custom_sql = 'INSERT INTO lake.dw.t SELECT garbage FROM lake.dw.x'")
        .sub("free");

    assertThat(outcomes(task.run())).contains("script FAILED", "free SUCCEEDED");
  }

  @Test
  void anEngineThatCannotStartIsNoRowsFault() {
    Runnable refuse =
        () -> {
          throw new IceliftException(Fault.USAGE, "Cannot start Spark");
        };
    task.engine.onStage.put("a", it -> refuse.run());
    assertThat(task.sub("a").run().exitStatus()).isEqualTo(2);
    assertThat(task.sub("published").run().exitStatus()).isEqualTo(1);

    task.engine.onParse = refuse;
    assertUsage(task.sub("query", "custom_sql = 'SELECT 1'")::run, "Cannot start Spark");
    assertThat(task.problems).isEmpty();
  }

  @Test
  void aDatasourceNameThatTwoRowsHaveFailsOnlyItsUsers() {
    task.database.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url) VALUES ('erp', 'jdbc:a:'), (' ERP', 'jdbc:b:')");
    assertThat(outcomes(task.sub("a", "source_db = 'erp'").sub("b").run()))
        .containsExactly("a FAILED", "b SUCCEEDED");
  }

  @Test
  void whatIsWrongWithTheWholeTaskRunsNothing() {
    task.sub("free")
        .sub("a", "depends_on = 'b'")
        .sub("b", "source_table = 'lake.ODS.A'")
        .sub("off", "task_status = 0");
    assertUsage(task::run, "a depends on b; b reads lake.ods.a, which a writes");
    assertUsage(() -> task.run(selecting("fre")), "Did you mean 'free'?");
    assertUsage(() -> task.run(selecting("off")), "switched off");
    task.setMain("options = 'timout: 1s'");
    assertUsage(task::run, "Did you mean 'timeout'?");
    task.database.execute(
        "INSERT INTO t_etl_v2_sub (main_code, sub_code) SELECT 'm', 's' || \"X\" FROM SYSTEM_RANGE(1, 10000)");
    assertUsage(task::run, "more than the limit of 10000");
    task.setMain("engine_type = ' trino'");
    assertUsage(task::run, "this run was started for SPARK");

    assertThat(task.engine.writes).isEmpty();
    assertThat(task.store.history().latest(9)).isEmpty();
    assertThat(task.database.query("SELECT * FROM t_etl_v2_lease")).isEmpty();
  }

  @Test
  void refusesContradictoryRequests() {
    assertUsage(
        () ->
            new RunRequest(
                "m",
                List.of("a"),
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
        "--resume repeats");
    assertUsage(
        () ->
            new RunRequest(
                "m",
                List.of(),
                null,
                Map.of(),
                false,
                true,
                "1",
                null,
                false,
                false,
                false,
                ThisProcess.user()),
        "one or the other");
    assertUsage(
        () -> RunRequest.of("m", List.of(), null, Map.of("BIZ_DATE", "x")), "built-in variable");
    assertUsage(
        () -> RunRequest.of("m", List.of(), null, Map.of("a", "1", "A", "2")), "given twice");
  }

  @Test
  void aSwitchedOffTaskSaysSoAndCanStillBeLookedInto() {
    task.sub("a").setMain("task_status = 0");
    RunResult result = task.run();
    assertThat(result.exitStatus()).isZero();
    assertThat(result.message()).contains("switched off");

    assertThat(task.runner().subTask("M", " A").config().key()).hasToString("m/a");
    assertUsage(() -> task.runner().subTask("m", "b"), "no such sub-task");
    List<String> holders =
        task.runner()
            .underLease(
                "m",
                false,
                new Cancellation(),
                run ->
                    task.database.query(
                        "SELECT main_key FROM t_etl_v2_lease WHERE run_id = '"
                            + run.runId()
                            + "'"));
    assertThat(holders).containsExactly("m");
  }

  @Test
  void aListedProcessorMatchesBlankRowsAndKnowsTheMainTasksOption(@TempDir Path jar)
      throws IOException {
    Path listing =
        Files.createDirectories(jar.resolve("META-INF/services"))
            .resolve(SubTaskProcessor.class.getName());
    Files.writeString(listing, Processors.Colouring.class.getName());
    task.sub("paint")
        .sub("paint_not", "processor = 'General'")
        .sub("plain")
        .setMain("options = 'colour: red'");
    try (URLClassLoader plugins =
        new URLClassLoader("plugins", new URL[] {jar.toUri().toURL()}, task.plugins)) {
      task.plugins = plugins;
      assertThat(task.run().exitStatus()).isZero();
      assertThat(task.engine.statements).containsExactly("SET red=plugins");

      task.database.execute("UPDATE t_etl_v2_sub SET task_status = 0 WHERE sub_code = 'paint'");
      assertThat(task.run().exitStatus()).isZero();

      Files.writeString(listing, "com.acme.Gone");
      assertUsage(task::run, "com.acme.Gone");
    }
  }

  private static RunRequest selecting(String subCode) {
    return RunRequest.of("m", List.of(subCode), null, Map.of());
  }

  private static void assertUsage(ThrowingCallable call, String message) {
    assertThatThrownBy(call)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(
            IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.USAGE));
  }
}
