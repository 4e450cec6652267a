package io.icelift.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.lineage.Dataset;
import io.icelift.lineage.Flow;
import io.icelift.lineage.LineageGraph;
import io.icelift.lineage.LineageService;
import io.icelift.lineage.Provenance;
import io.icelift.lineage.Report;
import io.icelift.lineage.delivery.Couriers;
import io.icelift.lineage.delivery.Delivery;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.lineage.delivery.Undelivered;
import io.icelift.migration.OnConfigServers;
import io.icelift.store.ConfigStore;
import io.icelift.store.LineageStore;
import io.icelift.store.Outbox;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.testkit.Server;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LineageTest {
  private final Listening receiver = new Listening();

  @OnConfigServers
  void theStoredGraphFollowsTheConfig(Server server) {
    try (RunnerFixture task = new RunnerFixture(server)) {
      task.sub("a")
          .sub("b", "source_table = NULL", "custom_sql = 'SELECT id FROM lake.ods.a'")
          .sub("c", "source_table = NULL", "custom_sql = 'SELECT id FROM lake.ods.b'");
      LineageService lineage = new LineageService(task.store);
      assertThatThrownBy(() -> lineage.around("a", 9)).hasMessageEndingWith("None has yet.");
      String first = task.run().runId();

      assertThat(steps(lineage.around("ODS.b", 9)))
          .containsExactly(
              "1 lake.ods.a lake.ods.b", "2 crm.db.t lake.ods.a", "1 lake.ods.b lake.ods.c");
      assertThat(steps(lineage.around("crm.t", 1))).containsExactly("1 crm.db.t lake.ods.a");
      // The fake engine tells no columns of a query: the walk says so, and stops.
      assertThat(lineage.around("crm.t.ID", 9).downstream())
          .extracting(link -> link.targetTable() + " " + link.targetColumn() + " " + link.how())
          .containsExactly("lake.ods.a id IDENTITY", "lake.ods.b null null");
      assertThatThrownBy(() -> lineage.around("crm.t.idd", 9)).hasMessageEndingWith("'id'?");
      assertThatThrownBy(() -> lineage.around("lake.odz.a", 9))
          .hasMessageEndingWith("'lake.ods.a'?");

      set(task, "c", "custom_sql = 'SELECT id FROM lake.ods.a'");
      task.breakSource("c");
      task.run();
      assertThat(steps(lineage.around("c", 1))).containsExactly("1 lake.ods.b lake.ods.c");
      task.engine.onStage.clear();
      task.resume();
      assertThat(steps(lineage.around("c", 1))).containsExactly("1 lake.ods.a lake.ods.c");
      assertThat(
              task.database.query(
                  "SELECT sub_code FROM t_etl_v2_lineage WHERE run_id = '" + first + "'"))
          .as("edges that were not written again")
          .containsExactlyInAnyOrder("a", "b");

      task.database.execute("DELETE FROM t_etl_v2_sub WHERE sub_code = 'b'");
      assertThat(new LineageStore(task.store).edgesOfExistingRows()).hasSize(2);
      set(task, "c", "task_status = 0");
      task.run();
      assertThat(task.database.query("SELECT sub_code FROM t_etl_v2_lineage")).containsExactly("a");
    }
  }

  @Test
  void everySubTaskThatRanIsReportedWithoutSecrets() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      task.sub("a")
          .sub("broken", "custom_sql = 'SELECT ''marker-password'' FROM ${source}'")
          .sub("skipped", "depends_on = 'broken'")
          .sub("bad", "write_mode = 'nonsense'")
          .sub(
              "script",
              "source_table = NULL",
              "target_table = NULL",
              "custom_sql = 'SET fs.s3a.secret.key = hidden; CREATE TABLE lake.x.y OPTIONS (password ''hidden'')'")
          .breakSource("broken");

      run(task);

      assertThat(receiver.got)
          .containsExactly(
              "m RUNNING",
              "a RUNNING",
              "a SUCCEEDED [crm.db.t] [lake.ods.a] 2 null",
              "broken RUNNING",
              "broken FAILED [crm.db.t] [lake.ods.broken] 0 SELECT '***' FROM ${source}",
              "bad RUNNING",
              "bad FAILED [crm.t] [lake.ods.bad] 0 null",
              "script RUNNING",
              "script SUCCEEDED [] [lake.x.y] 0 SET fs.s3a.secret.key = ***;\nCREATE TABLE lake.x.y OPTIONS (password '***')",
              "m FAILED");

      receiver.got.clear();
      task.database.execute(
          "UPDATE t_etl_v2_run SET status = 'RUNNING'",
          "UPDATE t_etl_v2_sub_run SET status = 'RUNNING' WHERE sub_code = 'script'");
      run(task);
      assertThat(receiver.got).startsWith("script KILLED [] [] 0 null", "m KILLED", "m RUNNING");
    }
  }

  @Test
  void aTableThatIsCreatedOnceKeepsItsEdges() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      String create = "CREATE TABLE lake.x.%s AS SELECT * FROM lake.ods.a";
      task.sub("s", "source_table = NULL", "target_table = NULL");
      LineageService lineage = new LineageService(task.store);

      createNew(task, create.formatted("one"), "one");
      createNew(task, create.formatted("one"));
      assertThat(steps(lineage.around("a", 1))).containsExactly("1 lake.ods.a lake.x.one");
      createNew(task, create.formatted("one") + ";" + create.formatted("two"), "two");
      assertThat(new LineageStore(task.store).edgesOfExistingRows()).hasSize(2);
      createNew(task, create.formatted("two"));
      assertThat(steps(lineage.around("a", 1))).containsExactly("1 lake.ods.a lake.x.two");
    }
  }

  @Test
  void aKilledRunIsReportedPastAnUndoAndAKilledUndoIsNot() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      task.sub("a").run();
      task.database.execute("UPDATE t_etl_v2_run SET status = 'RUNNING'");
      recordKilledUndo(task);
      run(task);
      assertThat(receiver.got).startsWith("m KILLED", "m RUNNING");

      receiver.got.clear();
      recordKilledUndo(task);
      run(task);
      assertThat(receiver.got).startsWith("m RUNNING");
    }
  }

  @Test
  void aRunEndsWhileItsReceiverHangsAndTheNextOneCatchesUp() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      CountDownLatch answers = new CountDownLatch(1);
      Listening hanging = new Listening();
      hanging.taking = message -> Threads.await(answers, Duration.ofMinutes(1));

      RunResult result = task.sub("a").runner().reportingTo(List.of(hanging)).run("m");

      assertThat(hanging.got).isEmpty();
      assertThat(result.status()).isEqualTo(Status.SUCCEEDED);
      assertThat(task.events).anyMatch(event -> event.contains("waits in the outbox (4)"));
      run(task);
      answers.countDown();
      assertThat(receiver.got).hasSize(8).startsWith("m RUNNING", "a RUNNING");
    }
  }

  @OnConfigServers
  void severalCouriersSendEachMessageOnceAndInOrder(Server server) {
    try (RunnerFixture task = new RunnerFixture(server)) {
      List<String> texts = IntStream.range(0, 120).mapToObj(Integer::toString).toList();
      post(task, texts.stream().map(text -> new Outbox.Message("test", null, text)));

      Stream.generate(task.database::open).limit(3).toList().stream()
          .map(
              store ->
                  CompletableFuture.runAsync(
                      () -> {
                        while (deliver(store).waiting() > 0) {
                          Thread.onSpinWait();
                        }
                      },
                      work -> Threads.start("courier", work)))
          .toList()
          .forEach(CompletableFuture::join);

      assertThat(receiver.got).isEqualTo(texts);
    }
  }

  @OnConfigServers
  void aBadMessageHoldsNoOtherUpAndTheOutboxIsBounded(Server server) {
    try (RunnerFixture task = new RunnerFixture(server)) {
      post(
          task,
          Stream.of("bad", "crash", "old", "good").map(it -> new Outbox.Message("test", it, it)));
      post(task, Stream.of(new Outbox.Message("test", "good", "better")));
      task.database.execute(
          "UPDATE t_etl_v2_lineage_outbox SET created_at = '2020-01-01 00:00:00' WHERE message = 'old'",
          "UPDATE t_etl_v2_lineage_outbox SET claimed_by = 'a dead courier', claimed_until_ms = 1");
      receiver.taking =
          message -> {
            throw Undelivered.unreachable(new ConnectException("refused"));
          };
      assertThat(deliver(task.store))
          .isEqualTo(new Delivery("test", 0, 3, 1, "java.net.ConnectException: refused"));

      receiver.taking =
          message -> {
            if (!message.equals("better")) {
              throw Undelivered.ofHttp(message.equals("bad") ? 400 : 500, "no");
            }
          };
      IntStream.range(0, 3).forEach(turn -> deliver(task.store));
      assertThat(receiver.got).containsExactly("better");

      if (server == Server.MYSQL) {
        post(
            task,
            IntStream.range(0, 20_000).mapToObj(i -> new Outbox.Message("test", null, "new")));
        assertThat(new Outbox(task.store).trim("test")).isEqualTo(2);
        assertThat(task.database.query("SELECT DISTINCT message FROM t_etl_v2_lineage_outbox"))
            .containsExactly("new");
      }
    }
  }

  private void run(RunnerFixture task) {
    task.runner().reportingTo(List.of(receiver)).run(RunRequest.of("m"), new Cancellation());
  }

  /** Runs a script in which only these tables do not exist yet. */
  private static void createNew(RunnerFixture task, String script, String... tables) {
    Provenance from = Provenance.ofTables(Set.of(new Dataset(List.of("lake", "ods", "a"))));
    task.engine.statementFlows =
        Stream.of(tables).map(it -> new Flow(new Dataset(List.of("lake", "x", it)), from)).toList();
    set(task, "s", "custom_sql = '" + script + "'");
    assertThat(task.run().status()).isEqualTo(Status.SUCCEEDED);
  }

  private static void recordKilledUndo(RunnerFixture task) {
    task.database.execute(
        "UPDATE t_etl_v2_run SET kind = '%s', status = 'RUNNING' WHERE run_id = '%s'"
            .formatted(RunKind.UNDO, task.run().runId()));
  }

  private Delivery deliver(ConfigStore store) {
    return Couriers.deliverAll(store, List.of(receiver)).get(0);
  }

  private static void post(RunnerFixture task, Stream<Outbox.Message> messages) {
    RunRow onlyEdgesNeedOne = null;
    new LineageStore(task.store).save(onlyEdgesNeedOne, List.of(), List.of(), messages.toList());
  }

  private static void set(RunnerFixture task, String subCode, String assignment) {
    task.database.execute(
        "UPDATE t_etl_v2_sub SET " + assignment + " WHERE sub_code = '" + subCode + "'");
  }

  private static List<String> steps(LineageGraph graph) {
    return Stream.concat(graph.upstream().stream(), graph.downstream().stream())
        .map(link -> link.depth() + " " + link.sourceTable() + " " + link.targetTable())
        .toList();
  }

  private interface Taking {
    void take(String message) throws Undelivered;
  }

  private static final class Listening implements Receiver {
    final List<String> got = new CopyOnWriteArrayList<>();
    volatile Taking taking = message -> {};

    @Override
    public String name() {
      return "test";
    }

    @Override
    public Optional<String> messageOn(Report report, Datasources datasources) {
      var sub = report.subTask();
      if (sub == null) {
        return Optional.of("m " + report.run().status());
      }
      String head = sub.subCode() + " " + sub.status();
      return Optional.of(
          sub.status() == Status.RUNNING
              ? head
              : "%s %s %s %d %s"
                  .formatted(
                      head, report.inputs(), report.outputs(), sub.rowsWritten(), report.sql()));
    }

    @Override
    public void deliver(String message) throws Undelivered {
      taking.take(message);
      got.add(message);
    }
  }
}
