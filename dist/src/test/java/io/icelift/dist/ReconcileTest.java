package io.icelift.dist;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.icelift.cli.output.ReconcileReport;
import io.icelift.dist.harness.Site;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Differences;
import io.icelift.reconcile.Finding;
import io.icelift.reconcile.Finding.Outcome;
import io.icelift.reconcile.ReconcileRequest;
import io.icelift.reconcile.ReconcileRequest.Extra;
import io.icelift.reconcile.Reconciliation;
import io.icelift.run.RunRequest;
import io.icelift.store.SubRunRow;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReconcileTest {
  @RegisterExtension static final Site SITE = new Site();

  private static final String ORDERS =
      "(id INT PRIMARY KEY, status VARCHAR(20), amount DECIMAL(10,2), ts DATETIME)";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "status <> 'void'",
        "SELECT *, now() AS seen FROM ${source} WHERE status <> 'void'"
      })
  void driftIsToldFromWhatTheNextRunLoadsAndRepaired(String sql) {
    orders("orders", 3000);
    SITE.source.execute("UPDATE orders SET status = 'void', ts = ts WHERE id = 7");
    SITE.addSub(
        "orders",
        "incr_field",
        "ts",
        "custom_sql",
        sql,
        "write_mode",
        "upsert",
        "partition_by",
        "bucket(3, id)");
    SITE.run();
    assertThat(only(compare()).differences()).isEqualTo(Differences.none(2999, 2999));

    SITE.source.execute(
        "UPDATE orders SET amount = NULL, status = 'Paid' WHERE id BETWEEN 100 AND 599",
        "DELETE FROM orders WHERE id = 1",
        "UPDATE orders SET status = 'void' WHERE id = 2",
        "UPDATE orders SET status = 'late' WHERE id = 7",
        "UPDATE orders SET amount = 0, ts = '2024-06-01' WHERE id = 3",
        "UPDATE orders SET status = 'void', ts = '2024-06-01' WHERE id = 4",
        "INSERT INTO orders VALUES (5000, 'new', 1, '2024-06-01')");
    SITE.sql("INSERT INTO %1$s SELECT * FROM %1$s WHERE id = 5".formatted(SITE.name("orders")));
    Reconciliation found = compare();

    assertThat(counts(found)).isEqualTo("missing 1+1, extra 3+1, differing 500+1");
    assertThat(ReconcileReport.of(found))
        .containsPattern("missing +id = 7\n")
        .containsPattern("extra +id = 5\n")
        .containsPattern("extra, pending +id = 4\n")
        .containsPattern("differing +id = \\d+ +status, amount\n")
        .contains("orders differs in: amount (501), status (500)");
    assertThat(found.isClean(true)).isFalse();

    Reconciliation repair = repair();
    assertThat(SITE.store.history().find(repair.runId()).orElseThrow().subTasks())
        .extracting(SubRunRow::rowsWritten, SubRunRow::rowsDeleted)
        .containsExactly(tuple(503L, 505L));
    assertThat(SITE.rows("id, status", "orders"))
        .containsExactlyInAnyOrderElementsOf(
            SITE.source.query("SELECT id, status FROM orders WHERE status <> 'void'"));
    assertThat(only(compare()).outcome()).isEqualTo(Outcome.EQUAL);
    assertThat(SITE.undo(repair.runId()).tables().get(0).watermarks()).isEmpty();

    SITE.run();
    assertThat(counts(compare())).isEqualTo("missing 1+0, extra 3+0, differing 500+0");
  }

  @Test
  void rowsWithoutAKeyAreCountedOneForOne() {
    SITE.source.execute(
        "CREATE TABLE log (line VARCHAR(9), body BLOB, ts DATETIME)",
        "INSERT INTO log VALUES ('a', 1, '2024-05-01'), ('a', 1, '2024-05-01'), ('b', NULL, '2024-05-01'), ('b', NULL, '2024-05-01'), ('z', '', '2024-05-02')");
    SITE.addSub("log", "incr_field", "ts");
    SITE.run();
    assertThat(only(compare()).outcome()).isEqualTo(Outcome.EQUAL);

    SITE.source.execute("INSERT INTO log VALUES ('z', '', '2024-05-02')");
    assertThat(compare()).matches(found -> found.isClean(true) && !found.isClean(false));
    SITE.source.execute("UPDATE log SET line = 'a', body = 1 WHERE line = 'b' LIMIT 1");
    assertThat(counts(repair())).isEqualTo("missing 1+1, extra 1+0, differing 0+0");

    assertThat(SITE.run().subTasks().get(0).rowsWritten()).isZero();
    assertThat(SITE.rows("line", "log")).containsExactly("a", "a", "a", "b", "z", "z");
  }

  @Test
  void onlyTheLatestVersionOfAKeyCountsAndDeletesThatAreSyncedArePending() {
    SITE.source.execute(
        "CREATE TABLE versions (n INT PRIMARY KEY, id INT, status VARCHAR(9), ts DATETIME)",
        "INSERT INTO versions VALUES (1, 1, 'old', '2024-01-01'), (2, 1, 'new', '2024-01-02'), (3, 2, 'new', '2024-01-01'), (4, 3, 'new', '2024-01-01'), (9, 9, 'new', '2024-05-01')");
    SITE.addSub(
        "versions",
        "incr_field",
        "ts",
        "key_fields",
        "id",
        "custom_sql",
        "status <> 'void'",
        "options",
        "sync_deletes: true");
    SITE.run();
    assertThat(only(compare()).differences()).isEqualTo(Differences.none(4, 4));

    SITE.source.execute(
        "INSERT INTO versions VALUES (5, 2, 'void', '2024-01-03')",
        "DELETE FROM versions WHERE id = 3");

    assertThat(only(compare()).differences().samples())
        .extracting(Differences.Sample::row, Differences.Sample::pending)
        .containsExactly(tuple("id = 2", false), tuple("id = 3", true));
  }

  @Test
  void masksAddedColumnsAndAgingAreNoDifference() throws IOException {
    Path key =
        Files.writeString(SITE.directory.resolve("mask.key"), "0123456789abcdef0123456789abcdef");
    orders("orders", 20);
    SITE.source.execute(
        "UPDATE orders SET status = CONCAT('1380013', 8000 + id), ts = IF(id < 4, '1990-01-01', ts)");
    SITE.addSub(
        "orders",
        "incr_field",
        "ts",
        "options",
        "{mask: {id: hash, status: phone}, mask_key: '${file:%s}', add_columns: {loaded: '${load_time}', origin: shop}}"
            .formatted(key));
    SITE.addSub(
        "aging",
        "source_table",
        null,
        "target_table",
        SITE.name("orders"),
        "processor",
        "Aging",
        "sort_order",
        "9",
        "options",
        "{time_field: ts, retain: 7000d}");
    SITE.run();
    assertThat(compare().subTasks())
        .extracting(Finding::outcome)
        .containsExactly(Outcome.EQUAL, Outcome.SKIPPED);

    SITE.source.execute("UPDATE orders SET status = '13900139999' WHERE id IN (1, 10)");
    Reconciliation repair = repair();

    assertThat(counts(repair)).isEqualTo("missing 0+0, extra 0+0, differing 1+0");
    assertThat(ReconcileReport.of(repair))
        .contains("vary from run to run: loaded.", "left out as aged")
        .doesNotContain("13900139999", "id = 10");
    assertThat(SITE.rows("status", "orders")).hasSize(17).contains("139****9999");
  }

  @Test
  void shardsAreComparedAsOneEachFromItsOwnWatermark() {
    orders("orders_0", 5);
    orders("orders_1", 3);
    SITE.addSub(
        "orders",
        "source_table",
        "orders_[0-1]",
        "incr_field",
        "ts",
        "options",
        "shard_column: shard");
    SITE.run();
    assertThat(only(compare()).differences()).isEqualTo(Differences.none(8, 8));

    Stream.of("orders_0", "orders_1")
        .forEach(shard -> SITE.source.execute("UPDATE " + shard + " SET amount = 0 WHERE id = 3"));

    assertThat(only(repair()).differences().samples())
        .satisfiesExactly(
            drift ->
                assertThat(drift.pending() + drift.row()).startsWith("false").contains("orders_0"),
            pending ->
                assertThat(pending.pending() + pending.row())
                    .startsWith("true")
                    .contains("orders_1"));
    assertThat(only(compare()).outcome()).isEqualTo(Outcome.EQUAL);
  }

  @Test
  void aRepairDeletesNoRowThatMayBeAnothersOrAnotherDays() {
    Stream.of("east", "west", "daily", "history").forEach(table -> orders(table, 4));
    SITE.source.execute(
        "UPDATE west SET id = id + 10", "UPDATE daily SET ts = '2024-05-02' WHERE id > 2");
    SITE.addMain(SITE.main + "_west");
    SITE.addSub("east", "target_table", SITE.name("both"), "incr_field", "ts");
    SITE.addSub(
        "west",
        "target_table",
        SITE.name("both"),
        "incr_field",
        "ts",
        "main_code",
        SITE.main + "_west");
    SITE.addSub("daily", "custom_sql", "DATE(ts) = ${biz_date}", "write_mode", "upsert");
    SITE.addSub(
        "dated",
        "source_table",
        "daily",
        "options",
        "{add_columns: {dt: '${biz_date}'}, replace_where: 'dt = ${biz_date}'}");
    SITE.addSub("history", "incr_field", "ts", "write_mode", "append");
    SITE.run(on(1));
    SITE.run(RunRequest.of(SITE.main + "_west"));
    SITE.source.execute("UPDATE history SET status = 'paid', ts = '2024-06-01' WHERE id = 1");
    SITE.run(on(2));
    SITE.source.execute(
        "UPDATE east SET amount = 0 WHERE id = 1", "DELETE FROM daily WHERE id = 4");

    Reconciliation repair = repair();

    assertThat(repair.subTasks()).extracting(Finding::error).containsOnlyNulls();
    assertThat(repair.subTasks())
        .extracting(Finding::subCode, Finding::outcome, finding -> finding.differences().unjudged())
        .containsExactly(
            tuple("daily", Outcome.EQUAL, 3L),
            tuple("dated", Outcome.REPAIRED, 0L),
            tuple("east", Outcome.REPAIRED, 4L),
            tuple("history", Outcome.EQUAL, 1L));
    assertThat(
            Stream.of("daily", "dated", "both", "history")
                .map(table -> SITE.rows("id", table).size()))
        .containsExactly(4, 7, 8, 5);
  }

  @Test
  void aRepairDeletesNoRowThatAnEarlierRunWasMeantToLeave() {
    List<String> tables = List.of("collected", "kept", "queried", "recent");
    tables.forEach(table -> orders(table, 3));
    SITE.source.execute("CREATE TABLE successor AS SELECT * FROM kept WHERE id = 3");
    SITE.addSub("collected", "write_mode", "append");
    SITE.addSub("kept", "incr_field", "ts", "key_fields", "id", "options", "on_change: keep");
    SITE.addSub(
        "queried",
        "write_mode",
        "upsert",
        "custom_sql",
        "SELECT * FROM ${source} WHERE ts < current_date()");
    SITE.addSub("recent", "incr_field", "ts", "custom_sql", "ts < NOW()");
    SITE.run();
    SITE.source.execute("UPDATE collected SET amount = 9 WHERE id = 1");
    SITE.set("kept", "source_table", "successor");
    SITE.run();
    // To the comparison, the same as rows that the clock has moved past.
    Stream.of("collected", "queried", "recent")
        .forEach(table -> SITE.source.execute("DELETE FROM " + table + " WHERE id = 2"));

    Reconciliation repair = repair();

    assertThat(repair.subTasks()).extracting(Finding::error).containsOnlyNulls();
    assertThat(tables.stream().map(table -> SITE.rows("id", table).size()))
        .containsExactly(4, 3, 3, 3);
    assertThat(repair.subTasks())
        .extracting(finding -> finding.differences().unjudged())
        .containsExactly(2L, 2L, 1L, 1L);
  }

  @Test
  void unaskedARepairDeletesOnlyWhatTheSourceMustHaveDeleted() {
    orders("orders", 3);
    SITE.source.execute("CREATE VIEW recent AS SELECT * FROM orders WHERE ts < NOW()");
    SITE.addSub("keyed", "source_table", "orders", "incr_field", "ts");
    SITE.addSub("log", "source_table", "recent", "incr_field", "ts");
    SITE.addSub("replaced", "source_table", "orders");
    SITE.addSub(
        "synced", "source_table", "orders", "incr_field", "ts", "options", "sync_deletes: true");
    SITE.addSub("viewed", "source_table", "recent", "incr_field", "ts", "key_fields", "id");
    SITE.run();
    SITE.source.execute(
        "DELETE FROM orders WHERE id = 1", "UPDATE orders SET amount = 9 WHERE id = 2");

    Reconciliation repair = repair(Extra.REPORT);

    assertThat(
            Stream.of("keyed", "log", "replaced", "synced", "viewed")
                .map(table -> SITE.rows("count(*), count_if(amount = 9)", table).get(0)))
        .containsExactly("2|1", "4|1", "2|1", "2|1", "3|1");
    assertThat(repair.subTasks())
        .extracting(Finding::outcome)
        .containsExactly(
            Outcome.REPAIRED, Outcome.DRIFTED, Outcome.REPAIRED, Outcome.REPAIRED, Outcome.DRIFTED);
    assertThat(ReconcileReport.of(repair)).contains("--delete-extra", "icelift undo");
  }

  @Test
  void aTargetThatHoldsEveryVersionOfAKeyIsNotEqual() {
    orders("orders", 2);
    SITE.addSub("orders", "incr_field", "ts", "key_fields", "status");
    SITE.run();
    SITE.sql(
        "INSERT INTO %s VALUES (1, 'paid', 0.25, TIMESTAMP_NTZ '2024-05-01 00:10:00')"
            .formatted(SITE.name("orders")));

    assertThat(counts(repair())).isEqualTo("missing 0+0, extra 0+1, differing 0+0");
    assertThat(SITE.rows("id", "orders")).containsExactly("2");
  }

  @Test
  void aRepairDoesNotMoveATableToOtherParameters() {
    orders("orders", 5);
    SITE.addSub("orders", "custom_sql", "id <= ${most}");
    SITE.run(RunRequest.of(SITE.main, List.of(), null, Map.of("most", "4")));

    Reconciliation repair =
        reconcile(
            new ReconcileRequest(
                SITE.main, List.of(), null, Map.of("most", "1"), true, Extra.REPORT, 10, false));

    assertThat(SITE.rows("id", "orders")).hasSize(4);
    assertThat(repair.subTasks().get(0).error()).contains("--param");
    assertThat(only(repair()).outcome()).isEqualTo(Outcome.EQUAL);
  }

  @Test
  void aRepairKeepsToTheGuardsOfALoad() {
    Stream.of("emptied", "checked", "edited", "unloaded").forEach(table -> orders(table, 3));
    SITE.addSub("emptied", "incr_field", "ts");
    SITE.addSub("checked", "incr_field", "ts", "options", "checks: [{not_null: amount}]");
    SITE.addSub("edited", "incr_field", "ts");
    SITE.run();
    SITE.addSub("unloaded");
    SITE.set("edited", "custom_sql", "id > 1");
    SITE.source.execute("DELETE FROM emptied", "UPDATE checked SET amount = NULL WHERE id = 1");

    assertThat(repair().subTasks())
        .extracting(Finding::error)
        .satisfiesExactly(
            checked -> assertThat(checked).contains("not_null"),
            edited -> assertThat(edited).contains("not for a repair", "Run the sub-task first"),
            emptied -> assertThat(emptied).contains("allow_empty"),
            unloaded -> assertThat(unloaded).contains("There is no table"));
    assertThat(SITE.rows("amount", "emptied")).isEqualTo(SITE.rows("amount", "checked")).hasSize(3);
    assertThat(
            only(reconcile(
                    new ReconcileRequest(
                        SITE.main,
                        List.of("emptied"),
                        null,
                        Map.of(),
                        true,
                        Extra.KEEP,
                        10,
                        false)))
                .outcome())
        .isEqualTo(Outcome.EQUAL);
    SITE.config.execute(
        "UPDATE t_etl_v2_main SET engine_type = 'TRINO' WHERE main_code = '" + SITE.main + "'");
    assertThatThrownBy(ReconcileTest::compare)
        .hasMessageContaining("engine_type TRINO, and reconcile");
  }

  @Test
  void namesNoRowOfATableThatWasFilledWithoutTheMasks() {
    orders("orders", 2);
    SITE.sql(
        "CREATE TABLE %s AS SELECT 9 AS id, '13812345678' AS status"
            .formatted(SITE.name("orders")));
    SITE.addSub("orders", "options", "{mask: {status: phone}, columns: [status]}");

    Reconciliation found = compare();

    assertThat(ReconcileReport.of(found)).doesNotContain("13812345678");
    assertThat(found.subTasks().get(0).error()).contains("under other masks");
  }

  @Test
  void aRepairDoesNotMoveATableToAnotherDate() {
    orders("orders", 200);
    SITE.addSub("orders", "custom_sql", "ts < ${biz_date}");
    SITE.run(on(2));

    Reconciliation repair =
        reconcile(
            new ReconcileRequest(
                SITE.main, List.of(), on(3).bizDate(), Map.of(), true, Extra.REPORT, 10, false));

    assertThat(SITE.rows("count(*)", "orders")).containsExactly("143");
    assertThat(repair.subTasks().get(0).error()).contains("--biz-date 2024-05-02");
    assertThat(only(repair()).outcome()).isEqualTo(Outcome.EQUAL);
  }

  /** Rows are ten minutes apart, from 1 May 2024 on. */
  private static void orders(String table, int rows) {
    SITE.source.execute(
        "CREATE TABLE " + table + ORDERS,
        "INSERT INTO "
            + table
            + " VALUES "
            + IntStream.rangeClosed(1, rows)
                .mapToObj(
                    "(%1$d, 'paid', %1$d / 4, TIMESTAMP '2024-05-01 00:00:00' + INTERVAL %1$d * 10 MINUTE)"
                        ::formatted)
                .collect(joining(", ")));
  }

  private static RunRequest on(int dayOfMay) {
    return RunRequest.of(SITE.main, List.of(), LocalDate.of(2024, 5, dayOfMay), Map.of());
  }

  private static Reconciliation compare() {
    return reconcile(
        new ReconcileRequest(SITE.main, List.of(), null, Map.of(), false, Extra.REPORT, 10, false));
  }

  private static Reconciliation repair() {
    return repair(Extra.DELETE);
  }

  private static Reconciliation repair(Extra extra) {
    return reconcile(
        new ReconcileRequest(SITE.main, List.of(), null, Map.of(), true, extra, 10, false));
  }

  private static Reconciliation reconcile(ReconcileRequest request) {
    return SITE.runner().reconciler().reconcile(request, new Cancellation(), line -> {});
  }

  private static Finding only(Reconciliation result) {
    assertThat(result.subTasks().get(0).error()).isNull();
    return result.subTasks().get(0);
  }

  /** Drift, plus what is pending. */
  private static String counts(Reconciliation result) {
    Differences found = only(result).differences();
    return "missing %d+%d, extra %d+%d, differing %d+%d"
        .formatted(
            found.missing().drift(),
            found.missing().pending(),
            found.extra().drift(),
            found.extra().pending(),
            found.differing().drift(),
            found.differing().pending());
  }
}
