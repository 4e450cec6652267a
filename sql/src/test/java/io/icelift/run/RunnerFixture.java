package io.icelift.run;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.migration.TestDatabase;
import io.icelift.store.ConfigStore;
import io.icelift.store.RunDetail;
import io.icelift.store.ThisProcess;
import io.icelift.testkit.Server;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** A main task {@code m} in a real config database, run on a fake engine. */
final class RunnerFixture implements RunListener, AutoCloseable {
  final TestDatabase database;
  final ConfigStore store;
  final FakeEngine engine = new FakeEngine();
  final List<String> events = new CopyOnWriteArrayList<>();
  final List<String> problems = new CopyOnWriteArrayList<>();
  ClassLoader plugins = TestDatabase.LOADER;
  ZoneId zone = ZoneOffset.UTC;
  private int sortOrder;

  RunnerFixture(Server server) {
    database = TestDatabase.migrated(server);
    store = database.open();
    database.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, password) VALUES ('crm', 'jdbc:h2:mem:crm', 'marker-password')",
        "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('m', 'crm')");
  }

  /** Adds a copy into a table of its own, after those added before, and sets the given columns. */
  RunnerFixture sub(String code, String... assignments) {
    database.execute(
        "INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, sort_order) VALUES ('m', '%s', 't', 'lake.ods.%s', %d)"
            .formatted(code, code.strip(), ++sortOrder));
    if (assignments.length > 0) {
      database.execute(
          "UPDATE t_etl_v2_sub SET "
              + String.join(", ", assignments)
              + " WHERE sub_code = '"
              + code
              + "'");
    }
    return this;
  }

  void setMain(String assignment) {
    database.execute("UPDATE t_etl_v2_main SET " + assignment);
  }

  void breakSource(String code) {
    engine.onStage.put(
        code,
        it -> {
          throw new IceliftException(Fault.EXTERNAL, "The source refused.");
        });
  }

  EtlV2MainRunner runner() {
    return new EtlV2MainRunner(
        store,
        engine,
        new ProcessorRegistry(new Processors.Plain(), Map.of(), plugins),
        zone,
        this);
  }

  RunResult run() {
    return runner().run("m");
  }

  RunResult run(RunRequest request) {
    return runner().run(request, new Cancellation());
  }

  RunResult resume() {
    return run(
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
            ThisProcess.user()));
  }

  RunDetail recorded(RunResult result) {
    return store.history().find(result.runId()).orElseThrow();
  }

  static String processor(Class<?> type) {
    return "processor = '" + type.getName() + "'";
  }

  static List<String> outcomes(RunResult result) {
    return result.subTasks().stream().map(sub -> sub.subCode() + " " + sub.status()).toList();
  }

  @Override
  public void notice(String message) {
    events.add(message);
  }

  @Override
  public void runStarted(Start start) {
    events.add("run " + start.subCodes());
  }

  @Override
  public void problemsFound(List<SubTaskProblem> found) {
    events.add("problems");
    found.forEach(problem -> problems.add(problem.toString()));
  }

  @Override
  public void subTaskStarted(String subCode) {
    events.add(subCode + " started");
  }

  @Override
  public void subTaskActivity(String subCode, String activity) {
    events.add(subCode + " " + activity);
  }

  @Override
  public void subTaskFinished(SubTaskResult result) {
    events.add(result.subCode() + " " + result.status());
  }

  @Override
  public void close() {
    database.close();
  }
}
