package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.LoadResult;
import io.icelift.SubTaskProcessor;
import io.icelift.Transform;
import io.icelift.check.CheckResult;
import io.icelift.check.CheckResult.Verdict;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Forecast;
import io.icelift.error.Fault;
import io.icelift.preview.LoadOutline;
import io.icelift.preview.SubTaskPlan;
import io.icelift.preview.SubTaskPlan.Outlook;
import io.icelift.preview.TaskPlan;
import io.icelift.preview.Trial;
import io.icelift.processors.AgingProcessor;
import io.icelift.processors.CreateTableProcessor;
import io.icelift.processors.GeneralProcessor;
import io.icelift.run.Previews;
import io.icelift.run.ProcessorRegistry;
import io.icelift.run.RunRequest;
import io.icelift.store.TaskRows;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreviewTest extends LoadTestBase {
  private static final Previews PREVIEWS =
      new Previews(
          TestLake.ENGINE,
          new ProcessorRegistry(
              new GeneralProcessor(),
              Map.of("CreateTable", new CreateTableProcessor(), "Aging", new AgingProcessor()),
              PreviewTest.class.getClassLoader()),
          TestLake.ZONE);

  /** Would fail the plan if it were called. */
  public static class Unknown implements SubTaskProcessor {
    @Override
    public boolean match(EtlSubTaskConfig config) {
      return false;
    }

    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) {
      session.load(config, Transform.where(supportsPreview() ? "id <= 3" : "nonsense"));
    }
  }

  public static class Willing extends Unknown {
    @Override
    public boolean supportsPreview() {
      return true;
    }
  }

  @ParameterizedTest
  @CsvSource({"MYSQL,''", "POSTGRESQL,'SELECT * FROM ${source} WHERE '"})
  void showsAMistypedConditionAndCountsWhatTheRunThenDoes(Server server, String start)
      throws IOException {
    Job job = tenOrders(server).incr("ts").set("write_mode", "upsert").sql(start + "status <> 'X'");
    job.option("sync_deletes", "true").run();
    SubTaskPlan routine = plan(job).subTasks().get(0);
    assertThat(routine.warnings()).isEmpty();
    assertThat(routine.loads().get(0).counts()).isEqualTo(new Forecast(1, 1L, 1, 0, false, 8, 0));
    assertThat(routine.loads().get(0).window()).isEqualTo(job.run().window().toString());

    source.execute("DELETE FROM orders WHERE id = 3");
    List<Path> files = files();
    SubTaskPlan mistyped = plan(job.sql(start + "status = 'X'")).subTasks().get(0);

    assertThat(files()).isEqualTo(files);
    assertThat(mistyped.loads().get(0).counts()).isEqualTo(new Forecast(1, 9L, 2, 0, false, 8, 8));
    assertThat(mistyped.warnings())
        .containsExactly(
            "This incremental load would read the whole source.",
            "It would delete 8 of the target's 8 rows (100%).");
    LoadResult run = job.run();
    assertThat(List.of(run.rowsWritten(), run.rowsDeleted())).containsExactly(2L, 8L);
    assertThat(mistyped.caveats()).containsAll(run.notes());

    assertThat(plan(job.sql(start + "statsu = 'X'")).subTasks().get(0))
        .satisfies(sub -> assertThat(sub.outlook()).isEqualTo(Outlook.FAILS))
        .satisfies(sub -> assertThat(sub.error()).contains("statsu"));
  }

  @Test
  void countsOnlyWithinTheScopeOfAReplace() {
    Job job = tenOrders(Server.MYSQL);
    job.run();
    job.sql("id <= 4 AND status = 'Z'").option("replace_where", "id <= 4");

    SubTaskPlan sub = plan(job).subTasks().get(0);

    assertThat(sub.loads().get(0).counts()).isEqualTo(new Forecast(1, 10L, 0, 0, false, 10, 4));
    assertThat(sub.warnings())
        .hasSize(3)
        .startsWith("The condition keeps none of 10 rows.", "It would replace 4 rows with 0.");
  }

  @ParameterizedTest
  @CsvSource({"''", "'SELECT * FROM ${source} WHERE '"})
  void rowsThatAgingLeavesOutReplaceNothing(String start) {
    Job job = tenOrders(Server.MYSQL);
    source.execute("UPDATE orders SET ts = NOW() WHERE id > 8");
    job.run();
    job.aging().option("time_field", "ts").option("retain", "30d").process();

    SubTaskPlan sub = plan(job.sql(start + "id < 10")).subTasks().get(0);

    assertThat(sub.loads().get(0).counts()).isEqualTo(new Forecast(1, 10L, 9, 8, false, 2, 2));
    assertThat(sub.warnings()).containsExactly("It would replace 2 rows with 1.");
    assertThat(job.run().rowsWritten()).isEqualTo(1);
  }

  @Test
  void admitsThatItDoesNotTellTheVersionsOfAKeyApart() {
    Job job = tenOrders(Server.MYSQL).incr("ts").set("key_fields", "status");
    job.run();
    assertThat(plan(job.sql("id < 10")).subTasks().get(0).caveats())
        .anyMatch(caveat -> caveat.contains("may delete more"));
    assertThat(job.run().rowsDeleted()).isEqualTo(1);
  }

  @Test
  void aCheckWaitsForTheTablesThatItReadsUnlessTheyWaitForIt() {
    tenOrders(Server.MYSQL);
    String lake = "iceberg." + source.name() + ".";
    String check =
        "[{sql: 'SELECT id FROM ${target} ANTI JOIN " + lake + "%s USING (id)', severity: %s}]";
    TaskPlan plan =
        plan(
            sub("a").set("source_table", "orders").option("checks", check.formatted("b", "fail")),
            sub("b").set("source_table", "orders").option("checks", check.formatted("c", "warn")),
            sub("c").set("source_table", lake + "b"));

    assertThat(plan.subTasks())
        .as(plan.toString())
        .map(sub -> sub.subCode() + " " + sub.outlook() + " " + sub.after())
        .containsExactly("b READY []", "a READY [b]", "c READY [b]");
  }

  @Test
  void plansAWholeTaskOfWhichNoTableExistsYet() throws IOException {
    Job orders = tenOrders(Server.MYSQL);
    String lake = "iceberg." + source.name() + ".";
    TaskPlan plan =
        plan(
            orders,
            sub("b_copy").set("source_table", orders.target()).incr("ts"),
            sub("c_sum").sql("SELECT status, count(*) AS n FROM " + lake + "b_copy GROUP BY 1"),
            sub("d_typo").sql("SELECT m FROM " + lake + "c_sum"),
            sub("e_after_typo").sql("SELECT * FROM " + lake + "d_typo"),
            sub("f_create")
                .set("processor", "CreateTable")
                .set("target_table", null)
                .sql("CREATE TABLE " + lake + "made (id INT)"),
            sub("g_reads_made").sql("SELECT id FROM " + lake + "made"),
            sub("h_statement").set("target_table", null).sql("DELETE FROM " + lake + "nowhere"),
            sub("i_aging")
                .set("target_table", orders.target())
                .set("depends_on", "orders")
                .option("time_field", "ts")
                .option("retain", "1d"),
            sub("j_own").set("source_table", "orders").set("processor", Unknown.class.getName()),
            sub("k_own").set("source_table", "orders").set("processor", Willing.class.getName()),
            sub("l_check")
                .set("source_table", "orders")
                .option("checks", "[{sql: 'SELECT nope FROM ${target}'}]"));

    assertThat(
            plan.subTasks().stream()
                .map(sub -> sub.subCode() + " " + sub.outlook() + " " + sub.after()))
        .as(plan.toString())
        .containsExactly(
            "f_create READY []",
            "g_reads_made READY [f_create]",
            "h_statement FAILS []",
            "j_own UNCHECKED []",
            "k_own READY []",
            "l_check FAILS []",
            "orders READY []",
            "i_aging UNCHECKED [orders]",
            "b_copy READY [i_aging, orders]",
            "c_sum READY [b_copy]",
            "d_typo FAILS [c_sum]",
            "e_after_typo UNCHECKED [d_typo]");
    assertThat(plan.subTasks().get(4).loads().get(0).counts().kept()).isEqualTo(3);
    LoadOutline copy = plan.subTasks().get(8).loads().get(0);
    assertThat(copy.key()).containsExactly("id");
    assertThat(copy.counts()).isNull();
    assertThat(plan.exitStatus()).isEqualTo(1);
    assertNothingInTheLake();
  }

  @Test
  void runsNoStatementAndAgesNothing() throws IOException {
    Job job = tenOrders(Server.MYSQL);
    job.run();
    String table = job.target();
    List<Path> files = files();

    TaskPlan plan =
        plan(
            sub("a")
                .set("target_table", null)
                .sql(
                    "DELETE FROM "
                        + table
                        + " WHERE id < 5; CALL iceberg.system.rewrite_manifests('"
                        + source.name()
                        + ".orders'); DROP TABLE "
                        + table),
            sub("b")
                .set("target_table", table)
                .option("time_field", "ts")
                .option("retain", "1d")
                .option("allow_empty", "true"),
            sub("c")
                .set("target_table", null)
                .sql(
                    "table_name: "
                        + table
                        + "2\nschema:\n  columns:\n    - {name: id, type: int}"));

    assertThat(plan.subTasks())
        .extracting(SubTaskPlan::outlook)
        .as(plan.toString())
        .containsExactly(Outlook.UNCHECKED, Outlook.READY, Outlook.READY);
    assertThat(plan.subTasks().get(0).statements()).hasSize(3);
    assertThat(plan.subTasks().get(1).maintenance().get(0).rows()).isEqualTo(10);
    assertThat(plan.subTasks().get(2).tableChanges())
        .containsExactly(table + "2: Create the table with 1 column");
    assertThat(files()).isEqualTo(files);
    assertThat(job.rows("id")).hasSize(10);
  }

  @Test
  void givesUpCountingOnASlowSource() {
    Job job = tenOrders(Server.MYSQL).sql("SLEEP(5) = 0");
    SubTaskPlan sub =
        PREVIEWS
            .plan(rows(job), request(), Duration.ofMillis(300), new Cancellation(), code -> {})
            .subTasks()
            .get(0);
    assertThat(sub.outlook()).isEqualTo(Outlook.UNCHECKED);
    assertThat(sub.loads().get(0).counts()).isNull();
    assertThat(sub.caveats()).singleElement().asString().contains("--count-for");
  }

  @Test
  void aTrialSaysOnlyWhatItsSampleProves() throws IOException {
    Job job = tenOrders(Server.MYSQL).set("task_status", "0");
    job.option(
        "checks",
        "[{not_null: status}, {accepted_values: {status: [A]}}, {row_count: {min: 10}}, {sql: 'SELECT id FROM ${target} WHERE id > 5'}]");

    Trial some = trial(job, 4);
    Trial all = trial(job, 100);

    assertThat(some.loads().get(0).sampled()).isEqualTo(4);
    assertThat(some.loads().get(0).rows().rows())
        .hasSize(3)
        .startsWith(List.of(1, "X", "2024-05-01 01:00:00"));
    assertThat(some.loads().get(0).checks())
        .extracting(CheckResult::verdict)
        .containsExactly(
            Verdict.PASSED_ON_SAMPLE, Verdict.FAILED, Verdict.NOT_JUDGED, Verdict.NOT_JUDGED);
    assertThat(some.exitStatus()).isEqualTo(1);
    assertThat(all.loads().get(0).checks())
        .extracting(CheckResult::verdict)
        .containsExactly(Verdict.PASSED, Verdict.FAILED, Verdict.PASSED, Verdict.FAILED);

    Trial.Load sum =
        trial(
                job.sql("SELECT count(*) AS n FROM ${source}")
                    .option("checks", "[{accepted_values: {n: [10]}}]"),
                4)
            .loads()
            .get(0);
    assertThat(sum.rows().rows()).containsExactly(List.of(4L));
    assertThat(sum.checks()).extracting(CheckResult::verdict).containsExactly(Verdict.NOT_JUDGED);
    assertFails(Fault.USAGE, () -> trial(sub("s").sql("DROP TABLE " + job.target()), 4))
        .hasMessageContaining("loads no rows");
    assertNothingInTheLake();
  }

  @Test
  void aTrialStopsReadingWhenItsSampleIsFull() {
    orders(Server.POSTGRESQL);
    // Reading on to the last row would divide by zero.
    source.execute(
        "CREATE VIEW endless AS SELECT n, 1 / (200000 - n) AS trap FROM generate_series(1, 200000) n");
    Job job = new Job(source, "endless");
    assertThat(trial(job, 50).loads().get(0).sampled()).isEqualTo(50);
    assertThat(
            trial(job.sql("SELECT * FROM ${source} WHERE n % 2 = 0"), 50).loads().get(0).sampled())
        .isEqualTo(50);
  }

  @Test
  void noSampleShowsWhatAMaskHides() {
    Job job = table(Server.MYSQL, "users", "id INT PRIMARY KEY, mail VARCHAR(30)");
    source.execute("INSERT INTO users VALUES (1, 'secret@example.com'), (2, 'secret@example.com')");
    job.option("mask", "{mail: email}")
        .option(
            "checks",
            "[{unique: mail}, {sql: 'SELECT * FROM ${target}'}, {sql: 'SELECT id FROM shop.users WHERE id IN (SELECT id FROM ${target})'},"
                + " {sql: 'SELECT * FROM ${target} t WHERE id IN (SELECT CAST(concat(\"secret\", id) AS INT) FROM shop.users)'}]");

    assertThat(trial(job, 10).toString()).contains("s***@example.com").doesNotContain("secret");
    assertFails(Fault.DATA, job::run)
        .hasMessageContainingAll(
            "fail 4 of 4",
            "mail = 's***@example.com', rows = 2",
            "id = 1, mail = 's***",
            "2 rows, not shown")
        .hasMessageNotContaining("secret");
    for (String read : List.of("*", "CAST(users.mail AS INT)")) {
      job.option(
          "checks", "[{sql: 'SELECT " + read + " FROM shop.users JOIN ${target} USING (id)'}]");
      assertFails(Fault.CONFIG, job::run).hasMessageContaining("of the source in the clear");
    }
  }

  /** Two of them have the status X, and only the last is in the next window. */
  private Job tenOrders(Server server) {
    Job job = orders(server);
    for (int id = 1; id <= 10; id++) {
      source.execute(
          "INSERT INTO orders VALUES (%d, '%s', %s)"
              .formatted(id, id <= 2 ? "X" : "A", at(id + ":00:00")));
    }
    return job;
  }

  private Job sub(String code) {
    return new Job(source, code).set("source_table", null);
  }

  private TaskPlan plan(Job... jobs) {
    return PREVIEWS.plan(
        rows(jobs), request(), Duration.ofMinutes(1), new Cancellation(), code -> {});
  }

  private Trial trial(Job job, int limit) {
    return PREVIEWS.sample(rows(job), request(job.row().subCode()), limit, 3, new Cancellation());
  }

  private static RunRequest request(String... subCodes) {
    return RunRequest.of("main", List.of(subCodes), LocalDate.of(2024, 3, 1), Map.of());
  }

  private TaskRows rows(Job... jobs) {
    return new TaskRows(
        new MainRow("main", null, "shop", null, null, null, null, null),
        Stream.of(jobs).map(Job::row).toList(),
        List.of(new DatasourceRow("shop", source.url(), source.user(), "", null, null)));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.walk(TestLake.WAREHOUSE.resolve(source.name()))) {
      return files.sorted().toList();
    }
  }

  private void assertNothingInTheLake() {
    assertThat(TestLake.WAREHOUSE.resolve(source.name())).doesNotExist();
    assertThat(((SupportsNamespaces) TestLake.CATALOG).namespaceExists(Namespace.of(source.name())))
        .isFalse();
  }
}
