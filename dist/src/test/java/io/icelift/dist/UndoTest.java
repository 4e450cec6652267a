package io.icelift.dist;

import static io.icelift.lake.UndoPlan.Kind.AGING;
import static io.icelift.lake.UndoPlan.Kind.COMPACTION;
import static io.icelift.lake.UndoPlan.Kind.LOAD;
import static io.icelift.lake.UndoPlan.Kind.WATERMARK;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.cli.output.UndoReport;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.dist.harness.Site;
import io.icelift.engine.Cancellation;
import io.icelift.engine.LoadState;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.TableUndo;
import io.icelift.lake.UndoChoice;
import io.icelift.lake.UndoPlan;
import io.icelift.run.RunRequest;
import io.icelift.run.RunResult;
import io.icelift.run.SubTaskResult;
import io.icelift.server.undo.UndoRequest;
import io.icelift.server.undo.UndoResult;
import io.icelift.server.undo.UndoResult.Verdict;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import io.icelift.store.Lease;
import io.icelift.store.Ledger;
import io.icelift.store.LedgerEntry;
import io.icelift.store.ThisProcess;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UndoTest {
  @RegisterExtension static final Site SITE = new Site();

  private int day;

  @Test
  void rowsSchemaAndWatermarkGoBackAndForthTogether() {
    orders("orders");
    RunResult first = SITE.run();
    Map<String, Object> afterFirst = standing("orders");
    change("orders", "(2, 'paid')", "(3, 'new')");
    SITE.source.execute("ALTER TABLE orders ADD note TEXT, MODIFY id BIGINT");
    SITE.set("orders", "partition_by", "status");
    RunResult second = SITE.run();
    Map<String, Object> afterSecond = standing("orders");

    assertThat(SITE.undo(first.runId()).tables().get(0).refusal())
        .contains(second.runId(), "--and-later");
    UndoResult dry =
        SITE.undo(
            new UndoRequest(second.runId(), null, false, List.of(), false, true, false, "analyst"));
    assertThat(UndoReport.of(dry, ZoneOffset.UTC))
        .containsPattern("orders +load +" + second.runId() + " +2 .* 2 +1\n")
        .containsPattern("orders +2024-05-02 00:00:00 +2024-05-01 00:00:00")
        .contains("without note", "Nothing was changed.");
    assertThat(standing("orders")).isEqualTo(afterSecond);

    String undo = second.runId();
    for (int i = 0; i < 5; i++) {
      undo = SITE.undo(undo).runId();
      assertThat(standing("orders")).isEqualTo(i % 2 == 0 ? afterFirst : afterSecond);
    }
    assertThat(SITE.undo(second.runId()).verdict()).isEqualTo(Verdict.NOTHING_TO_UNDO);
    assertThat(SITE.run().subTasks().get(0).rowsWritten()).isEqualTo(2);
    assertEqualsSource("orders");
    assertThat(SITE.undo(undo).verdict()).isEqualTo(Verdict.REFUSED);

    UndoResult all =
        SITE.undo(
            new UndoRequest(first.runId(), null, true, List.of(), false, false, false, "analyst"));
    assertThat(all.tables().get(0).notes()).anyMatch(note -> note.contains("empty table"));
    assertThat(SITE.rows("*", "orders")).isEmpty();
    assertThat(SITE.run().subTasks().get(0).rowsWritten()).isEqualTo(3);
    assertEqualsSource("orders");
  }

  @Test
  void aRebuiltColumnComesBackWithItsValues() {
    orders("orders");
    SITE.run();
    Map<String, Object> before = standing("orders");
    SITE.set(
        "orders",
        "custom_sql",
        "SELECT id, length(status) AS status, ts FROM ${source}",
        "write_mode",
        "replace");
    RunResult rebuild = SITE.run(RunRequest.of(SITE.main).withFullRefresh());

    SITE.undo(rebuild.runId());

    assertThat(standing("orders")).isEqualTo(before);
  }

  @Test
  void runsThatMovedOnlyTheWatermarkAreUndoneHoweverMany() {
    orders("log");
    SITE.set("log", "write_mode", "append", "options", "on_change: keep");
    SITE.run();
    SITE.set("log", "custom_sql", "status = 'mistyped'");
    for (int id = 3; id < 27; id++) {
      change("log", "(" + id + ", 'new')");
      assertThat(SITE.run().subTasks().get(0).rowsWritten()).isZero();
    }
    SITE.set("log", "custom_sql", null);

    UndoResult result =
        SITE.undo(new UndoRequest(SITE.main, 2L, false, List.of(), false, false, false, "analyst"));

    assertThat(result.tables().get(0).discarded())
        .hasSize(20)
        .allMatch(commit -> commit.kind() == WATERMARK);
    assertThat(SITE.run().subTasks().get(0).rowsWritten()).isEqualTo(24);
    assertEqualsSource("log");
  }

  @Test
  void aVersionWhoseFirstRunsArePastTheRetentionIsRefused() {
    orders("kept");
    RunResult deleted = SITE.run();
    RunResult left = SITE.run();
    SITE.config.execute("DELETE FROM t_etl_v2_run WHERE run_id = '" + deleted.runId() + "'");

    assertThatThrownBy(
            () ->
                SITE.undo(
                    new UndoRequest(
                        SITE.main, 1L, false, List.of(), false, false, false, "analyst")))
        .hasMessageContainingAll("retention", left.runId());
  }

  @Test
  void maintenanceGoesTooButItsCutoffHolds() {
    orders("orders");
    SITE.source.execute("INSERT INTO orders VALUES (9, 'old', '1990-01-01')");
    SITE.run();
    change("orders", "(2, 'paid')");
    RunResult bad = SITE.run();
    SITE.sql(
        "CALL iceberg.system.rewrite_data_files(table => '"
            + SITE.main
            + ".orders', options => map('rewrite-all', 'true'))");
    SITE.addSub(
        "aging",
        "source_table",
        null,
        "target_table",
        null,
        "processor",
        "Aging",
        "custom_sql",
        "DELETE FROM " + SITE.name("orders") + " WHERE ts < TIMESTAMP_NTZ '2000-01-01 00:00:00'");
    RunResult aging = SITE.run(RunRequest.of(SITE.main, List.of("aging"), null, Map.of()));
    SITE.set("aging", "task_status", "0");

    assertThat(SITE.undo(aging.runId()).notes())
        .singleElement()
        .asString()
        .contains("Only loads", "aging");
    UndoPlan plan = SITE.undo(bad.runId()).tables().get(0);

    assertThat(plan.discarded())
        .extracting(UndoPlan.Discarded::kind)
        .containsExactly(AGING, COMPACTION, LOAD);
    assertThat(SITE.rows("id, status", "orders")).containsExactly("1|new", "2|new", "9|old");
    SITE.run(RunRequest.of(SITE.main).withFullRefresh());
    assertThat(SITE.rows("id, status", "orders")).containsExactly("1|new", "2|paid");
  }

  @Test
  void oneTableThatCannotBeUndoneStopsAll() {
    List<String> tables = List.of("fine", "edited", "expired", "compacted", "dropped");
    tables.forEach(this::orders);
    SITE.run();
    tables.forEach(table -> change(table, "(3, 'new')"));
    RunResult bad = SITE.run();
    SITE.sql("UPDATE " + SITE.name("edited") + " SET status = 'by hand' WHERE id = 1");
    SITE.table("compacted").rewriteManifests().clusterBy(file -> 1).commit();
    Stream.of("expired", "compacted")
        .forEach(
            table -> SITE.table(table).expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit());
    SITE.sql("DROP TABLE " + SITE.name("dropped"));

    UndoResult result = SITE.undo(bad.runId());

    assertThat(result.exitStatus()).isEqualTo(1);
    assertThat(UndoReport.of(result, ZoneOffset.UTC))
        .contains(
            "edited cannot be undone: Someone else has changed its rows",
            "expired cannot be undone: The snapshot to go back to has expired",
            "compacted cannot be undone: The snapshot to go back to has expired",
            "dropped cannot be undone: There is no such table");
    assertThat(SITE.rows("id", "fine")).hasSize(3);
    assertThat(SITE.undo(bad.runId(), "FINE").verdict()).isEqualTo(Verdict.UNDONE);
    assertThat(SITE.rows("id", "fine")).hasSize(2);
  }

  @Test
  void aCommitBetweenPlanAndUndoIsSeen() {
    orders("orders");
    RunResult run = SITE.run();
    TableName name = new TableName("iceberg", List.of(SITE.main), "orders");
    UndoChoice choice =
        new UndoChoice(origin -> origin.runId().equals(run.runId()), null, Set.of(), null);
    TableUndo planned = TableUndo.plan(SITE.catalogs.get("iceberg"), name, choice);

    SITE.sql("INSERT INTO " + name + " VALUES (7, 'by hand', NULL)");

    assertThat(planned.commit("undo", 1, () -> {}).refusal()).contains("Someone else");
    assertThat(SITE.rows("id", "orders")).containsExactly("1", "2", "7");
  }

  @Test
  void aSharedTargetGoesBackWithEveryWatermark() {
    orders("east");
    orders("west");
    Stream.of("east", "west")
        .forEach(sub -> SITE.set(sub, "target_table", SITE.name("both"), "write_mode", "append"));
    SITE.run();
    Map<String, Object> before = standing("both");
    change("east", "(3, 'new')");
    change("west", "(4, 'new')");
    RunResult bad = SITE.run();

    assertThat(SITE.undo(bad.runId(), "east").tables().get(0).refusal())
        .contains("/west has loaded it since");
    assertThat(SITE.undo(bad.runId()).tables().get(0).watermarks()).hasSize(2);

    assertThat(standing("both")).isEqualTo(before);
    SITE.run();
    assertThat(SITE.rows("id", "both")).containsExactly("1", "1", "2", "2", "3", "4");
  }

  @Test
  void downstreamTablesOfOtherTasksFollowEvenAfterAStopHalfway() {
    String marts = SITE.main + "_marts";
    orders("orders");
    SITE.addMain(marts);
    SITE.addSub(
        "copy",
        "main_code",
        marts,
        "source_table",
        SITE.name("orders"),
        "incr_field",
        "ts",
        "write_mode",
        "append");
    SITE.addSub(
        "total",
        "main_code",
        marts,
        "source_table",
        null,
        "custom_sql",
        "SELECT count(*) AS n FROM " + SITE.name("copy"));
    SITE.run();
    SITE.run(RunRequest.of(marts));
    change("orders", "(3, 'wrong')");
    RunResult bad = SITE.run();
    SITE.run(RunRequest.of(marts));
    SITE.source.execute("UPDATE orders SET status = 'right' WHERE id = 3");
    SITE.config.execute(
        "UPDATE t_etl_v2_main SET task_status = 0 WHERE main_code = '" + marts + "'");
    UndoRequest request =
        new UndoRequest(bad.runId(), null, false, List.of(), true, false, false, "analyst");

    assertThat(
            SITE.undo(
                    new UndoRequest(
                        bad.runId(), null, false, List.of(), false, true, false, "analyst"))
                .notes())
        .singleElement()
        .asString()
        .contains("/copy reads", "--downstream");
    SITE.config.execute(
        "ALTER TABLE iceberg_tables ADD CONSTRAINT stuck CHECK (table_name <> 'orders') NOCHECK");
    UndoResult halfway = SITE.undo(request);
    SITE.config.execute("ALTER TABLE iceberg_tables DROP CONSTRAINT stuck");
    assertThat(halfway.verdict()).isEqualTo(Verdict.INCOMPLETE);
    assertThat(counts()).containsExactly(3, 2, 2);
    assertThatThrownBy(
            () ->
                SITE.run(
                    new RunRequest(
                        SITE.main,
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
                        ThisProcess.user())))
        .hasMessageContaining("was an undo");

    SITE.undo(halfway.runId());
    assertThat(counts()).containsExactly(3, 3, 3);
    SITE.undo(bad.runId());
    assertThat(counts()).containsExactly(2, 3, 3);
    SITE.undo(request);
    assertThat(counts()).containsExactly(2, 2, 2);

    SITE.config.execute("UPDATE t_etl_v2_main SET task_status = 1");
    SITE.run();
    SubTaskResult copy = SITE.run(RunRequest.of(marts)).subTasks().get(0);
    assertThat(copy.loads().get(0).window().isUnbounded()).isFalse();
    assertThat(SITE.rows("id, status", "copy")).containsExactly("1|new", "2|new", "3|right");
  }

  @Test
  void badRequestsAndTrinoAndALiveRunAreRefusedByName() {
    orders("orders");
    RunResult run = SITE.run();

    assertThatThrownBy(() -> SITE.undo("nope")).hasMessageContaining("There is no run 'nope'");
    assertThatThrownBy(() -> SITE.undo(run.runId(), "order"))
        .hasMessageContaining("Did you mean 'orders'?");
    assertThatThrownBy(
            () ->
                SITE.undo(
                    new UndoRequest(
                        SITE.main, 2L, false, List.of(), false, false, false, "analyst")))
        .hasMessageContaining("never run config version 2");
    try (Lease unused =
        SITE.store.leases().acquire(SITE.main, "live", false, new Cancellation(), message -> {})) {
      assertThatThrownBy(() -> SITE.undo(run.runId()))
          .isInstanceOfSatisfying(
              IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.BUSY));
    }
    SITE.config.execute(
        "UPDATE t_etl_v2_main SET engine_type = ' trino' WHERE main_code = '" + SITE.main + "'");
    assertThatThrownBy(() -> SITE.undo(run.runId())).hasMessageContaining("engine_type TRINO");
    assertThat(SITE.rows("id", "orders")).hasSize(2);
  }

  @Test
  void clearValuesComeBackOnlyOnceTheirMaskIsGone() {
    orders("orders");
    SITE.source.execute("UPDATE orders SET status = '13812345678'");
    SITE.run();
    SITE.set("orders", "options", "mask: {status: phone}");
    RunResult masking = SITE.run(RunRequest.of(SITE.main).withFullRefresh());

    assertThat(SITE.undo(masking.runId()).tables().get(0).refusal())
        .contains("status in the clear");
    assertThat(SITE.rows("status", "orders")).containsOnly("138****5678");

    SITE.set("orders", "options", null);
    assertThat(SITE.undo(masking.runId()).tables().get(0).notes())
        .anyMatch(note -> note.contains("no mask on status"));
    assertEqualsSource("orders");
  }

  /** The ledger entry is written by hand, as Trino leaves it for a load that changes no row. */
  @Test
  void aWatermarkThatTrinoMovedIsNotReportedAsUndone() {
    orders("orders");
    SITE.run();
    RunResult onTrino = SITE.run();
    Table table = SITE.table("orders");
    String property = KeptStates.propertyOf(new TaskKey(SITE.main, "orders"));
    StateFormat.Stored stored = StateFormat.read(table.properties().get(property));
    new Ledger(SITE.store)
        .add(
            new TableName("iceberg", List.of(SITE.main), "orders"),
            new LedgerEntry(
                UUID.randomUUID().toString(),
                1,
                property,
                null,
                table.currentSnapshot().snapshotId(),
                false,
                List.of(stored.loadId()),
                StateFormat.write(
                    new LoadState(
                        onTrino.runId(),
                        1,
                        stored.state().watermark(),
                        stored.state().definition()),
                    "load",
                    null)));
    change("orders", "(3, 'new')");
    RunResult onSpark = SITE.run();

    UndoResult both =
        SITE.undo(
            new UndoRequest(
                onTrino.runId(), null, true, List.of(), false, false, false, "analyst"));

    assertThat(both.tables().get(0).refusal()).contains(onTrino.runId() + " loaded it on Trino");
    assertThat(SITE.undo(onSpark.runId()).verdict()).isEqualTo(Verdict.UNDONE);
    SITE.run();
    assertEqualsSource("orders");
  }

  /** A source table with two rows, and its incremental sub-task. */
  private void orders(String table) {
    SITE.source.execute(
        "CREATE TABLE " + table + " (id INT PRIMARY KEY, status VARCHAR(20), ts DATETIME)",
        "INSERT INTO " + table + " VALUES (1, 'new', '2024-04-01'), (2, 'new', '2024-05-01')");
    SITE.addSub(table, "incr_field", "ts");
  }

  /** Writes rows of id and status, on the next day. */
  private void change(String table, String... rows) {
    String date = ", '" + LocalDate.of(2024, 5, 1).plusDays(++day) + "')";
    Stream.of(rows)
        .forEach(
            row ->
                SITE.source.execute(
                    "REPLACE INTO "
                        + table
                        + " (id, status, ts) VALUES "
                        + row.replace(")", date)));
  }

  private static List<Integer> counts() {
    return List.of(
        SITE.rows("id", "orders").size(),
        SITE.rows("id", "copy").size(),
        Integer.valueOf(SITE.rows("n", "total").get(0)));
  }

  private static void assertEqualsSource(String table) {
    assertThat(SITE.rows("id, status", table))
        .containsExactlyInAnyOrderElementsOf(SITE.source.query("SELECT id, status FROM " + table));
  }

  /** All that a reader or the next load sees of a table. */
  private static Map<String, Object> standing(String name) {
    Table table = SITE.table(name);
    Map<String, Object> standing =
        new HashMap<>(
            Map.of(
                "rows",
                SITE.rows("*", name),
                "schema",
                table.schema().toString(),
                "spec",
                table.spec().toString()));
    table.properties().entrySet().stream()
        .filter(it -> it.getKey().startsWith(KeptStates.PREFIX))
        .forEach(it -> standing.put(it.getKey(), StateFormat.read(it.getValue()).state()));
    return standing;
  }
}
