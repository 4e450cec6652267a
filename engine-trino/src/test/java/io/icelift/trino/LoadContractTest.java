package io.icelift.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.MainTask.EngineType;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Forecast;
import io.icelift.preview.SubTaskPlan;
import io.icelift.preview.Trial;
import io.icelift.run.RunRequest;
import io.icelift.store.TaskRows;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a load leaves in its target, whichever engine runs it. */
class LoadContractTest extends SiteTestBase {
  @ParameterizedTest
  @EnumSource
  void anUpsertFollowsItsSourceThroughAConditionDeletesAndANewColumn(EngineType engine)
      throws SQLException {
    open(engine)
        .sub(
            "orders",
            "source_table",
            "orders",
            "incr_field",
            "ts",
            "custom_sql",
            "WHERE `status` <> \"x\"",
            "partition_by",
            "day(ts)",
            "options",
            "{sync_deletes: true, lookback: 0s, add_columns: {loaded: '${load_time}'}}");
    write("orders", "1 a 01", "2 a 02", "3 a 03", "4 X 04", "5 a 05");
    try (Connection late = site.source.connect()) {
      late.setAutoCommit(false);
      late.createStatement()
          .execute("INSERT INTO orders VALUES (6, 'late', '2024-05-01 04:59:59.9')");
      assertThat(counts(site.run("orders"))).containsExactly(4L, 4L, 0L);
      late.commit();
    }

    write("orders", "1 b 06", "2 X 06", "7 a NULL");
    site.source.execute("DELETE FROM orders WHERE id = 3");
    assertThat(counts(site.run("orders"))).containsExactly(5L, 3L, 3L);
    site.assertHolds("orders", ORDER_COLUMNS, "orders WHERE status <> 'x'");

    site.source.execute(
        "ALTER TABLE orders MODIFY id BIGINT, ADD note TEXT",
        "UPDATE orders SET note = 'n' WHERE id = 5");
    assertThat(counts(site.run("orders"))).containsExactly(6L, 1L, 1L);
    site.assertHolds("orders", "id, status, note", "orders WHERE status <> 'x'");
    assertThat(site.table("orders").schema().findType("id")).isEqualTo(Types.LongType.get());
    assertThat(site.table("orders").spec().fields())
        .extracting(field -> field.transform().toString())
        .containsExactly("day");
  }

  @ParameterizedTest
  @EnumSource
  void neitherAnOutlyingIdNorATimeSetToNullHidesAChange(EngineType engine) {
    open(engine)
        .sub("by_id", "source_table", "orders", "incr_field", "id", "options", "lookback: 0s");
    site.sub("by_status", "source_table", "orders", "incr_field", "ts", "key_fields", "status");
    write("orders", "1 a 01", "999999999 test 01");
    site.run("by_id");
    site.run("by_status");

    write("orders", "1 a NULL", "2 b 02");
    site.run("by_id");
    site.run("by_status");

    site.assertHolds("by_id", ORDER_COLUMNS, "orders");
    assertThat(site.rows("by_status", "id, hour(ts)"))
        .containsExactlyInAnyOrder("1|NULL", "2|2", "999999999|1");
  }

  @ParameterizedTest
  @EnumSource
  void keysCompareBytewiseAndNullSafeAndATieFails(EngineType engine) {
    open(engine)
        .sub("latest", "source_table", "events", "incr_field", "ts", "key_fields", "status, id");
    write("events", "NULL a 01", "NULL a 02", "1 a 01", "1 A 01", "1 a NULL");
    assertThat(counts(site.run("latest"))).containsExactly(5L, 3L, 0L);

    write("events", "NULL a 03");
    site.run("latest");
    assertThat(site.rows("latest", "id, status, hour(ts)"))
        .containsExactlyInAnyOrder("NULL|a|3", "1|a|1", "1|A|1");

    site.source.execute(
        "ALTER TABLE events ADD n INT",
        "INSERT INTO events VALUES (9, 'a', '2024-05-02', 1), (9, 'a', '2024-05-02', 2)");
    assertThat(site.failure("latest")).contains("id = 9", "nothing tells which is the latest");
  }

  @ParameterizedTest
  @EnumSource
  void aReplaceIsOneCommitOfItsScopeByTheBusinessZonesDays(EngineType engine) {
    open(engine)
        .sub("days", "source_table", "days", "partition_by", "day(at)", "options", "upkeep: false");
    site.source.execute(
        "CREATE TABLE days (id INT, at TIMESTAMP NULL)",
        "INSERT INTO days VALUES (1, '2024-03-01 23:00:00'), (2, '2024-03-02 03:00:00')");
    long first = site.run("days").loads().get(0).snapshotId();

    site.source.execute("UPDATE days SET id = id + 10");
    site.set(
        "days",
        "options",
        "{upkeep: false, replace_where: \"CAST(at AS DATE) = DATE '2024-03-02'\"}");
    assertThat(site.failure("days")).contains("outside replace_where");
    site.set(
        "days", "custom_sql", "SELECT * FROM ${source} WHERE CAST(at AS DATE) = DATE '2024-03-02'");
    assertThat(counts(site.run("days"))).containsExactly(1L, 1L, 1L);
    assertThat(site.rows("days", "id")).containsExactlyInAnyOrder("1", "12");
    assertThat(site.table("days").currentSnapshot().parentId()).isEqualTo(first);

    site.source.execute("DELETE FROM days");
    site.set("days", "custom_sql", null, "options", null);
    assertThat(site.failure("days")).contains("would delete all 2 rows", "allow_empty");
    site.source.execute("INSERT INTO days VALUES (3, NULL)");
    long before = site.table("days").currentSnapshot().snapshotId();
    long replaced = site.run("days").loads().get(0).snapshotId();
    assertThat(site.table("days").snapshot(replaced).parentId()).isEqualTo(before);
    assertThat(site.sql("SELECT id FROM ~.days VERSION AS OF " + replaced)).containsExactly("3");
    assertThat(site.table("days").currentSnapshot().summary()).containsEntry("total-records", "1");
  }

  @ParameterizedTest
  @EnumSource
  void aQueryJoinsTheLakeAndADatasourceAndDropsWhatItLeavesOut(EngineType engine) {
    open(engine)
        .sub(
            "joined",
            "source_table",
            "orders",
            "incr_field",
            "ts",
            "write_mode",
            "upsert",
            "custom_sql",
            """
        SELECT o.id AS order_id, o.ts, upper(o.status) AS status, names.name, hour(z.at) AS local_hour, '${label}' AS label
        FROM ${source} o JOIN shop.names ON names.id = o.id, ~.zones z WHERE o.status <> 'x'""");
    site.sql("CREATE TABLE ~.zones USING iceberg AS SELECT TIMESTAMP '2024-05-01 01:00:00Z' AS at");
    site.source.execute(
        "CREATE TABLE names (id INT, name CHAR(8))",
        "INSERT INTO names VALUES (1, 'one'), (2, 'two')");
    write("orders", "1 a 01", "2 b 02");
    site.run("joined");
    assertThat(site.edges())
        .containsExactlyInAnyOrder(
            "shop.orders > ~.joined", "shop.names > ~.joined", "~.zones > ~.joined");
    write("orders", "2 x 03");
    assertThat(counts(site.run("joined"))).containsExactly(0L, 0L, 1L);
    assertThat(site.rows("joined", "order_id, status, name, local_hour, label"))
        .containsExactly("1|A|one|9|it's \\ \"x\"");

    site.set("joined", "custom_sql", "SELECT max(id) AS id, max(ts) AS ts FROM ${source}");
    assertThat(site.failure("joined")).contains("an aggregate", "only this run's window");
  }

  @ParameterizedTest
  @EnumSource
  void rowsThatArriveLateInALakeSourceAreSeen(EngineType engine) {
    open(engine)
        .sub(
            "copy",
            "source_table",
            "~.late",
            "incr_field",
            "n",
            "write_mode",
            "append",
            "custom_sql",
            "n <> 7");
    site.sql("CREATE TABLE ~.late USING iceberg AS SELECT * FROM VALUES (1), (10), (7) AS t(n)");
    site.run("copy");
    site.sql("INSERT INTO ~.late VALUES (5), (10)");
    assertThat(counts(site.run("copy"))).containsExactly(3L, 2L, 0L);
    assertThat(site.rows("copy", "n")).containsExactlyInAnyOrder("1", "5", "10", "10");
  }

  @ParameterizedTest
  @EnumSource
  void checksSeeTheTableAsItWouldBeAndHoldTheLoadBack(EngineType engine) {
    open(engine).sub("orders", "source_table", "orders", "incr_field", "ts");
    write("orders", "1 a 01", "2 b 02", "3 old 03");
    site.run("orders");

    write("orders", "3 a 04", "4 bad NULL");
    site.set(
        "orders",
        "options",
        """
        checks:
          - not_null: [ts]
          - unique: [status]
          - accepted_values: {status: [a, b]}
          - row_count: {min: 5}
          - freshness: {ts: 2h}
          - {name: even, sql: "SELECT id FROM ${target} WHERE id % 2 = 0"}""");
    String failure = site.failure("orders");
    assertThat(failure)
        .contains(
            "not_null",
            "unique",
            "accepted_values",
            "bad",
            "row_count",
            "2024-05-01 04:00:00",
            "even")
        .doesNotContain("old |", "= old", "'old'");
    assertThat(site.rows("orders", ORDER_COLUMNS)).containsExactlyInAnyOrder("1|a", "2|b", "3|old");
  }

  @ParameterizedTest
  @EnumSource
  void aSnapshotReplacesOnlyItsOwnDay(EngineType engine) {
    open(engine).sub("daily", "source_table", "orders", "write_mode", "snapshot");
    write("orders", "1 a 01");
    site.run("daily");
    site.sql("INSERT INTO ~.daily (id, status, ts, dt) VALUES (1, 'old', NULL, DATE '2020-01-01')");
    write("orders", "1 b 02");
    site.set("daily", "options", "checks: [{unique: id}, {row_count: {max: 1, max_drop: 0%}}]");
    site.run("daily");
    assertThat(site.rows("daily", "status, dt"))
        .containsExactlyInAnyOrder("old|2020-01-01", "b|" + LocalDate.now(Site.ZONE).minusDays(1));
  }

  @ParameterizedTest
  @EnumSource
  void tablesAreCreatedFilledByStatementsAndAged(EngineType engine) {
    open(engine)
        .sub(
            "create",
            "target_table",
            null,
            "processor",
            "CreateTable",
            "custom_sql",
            "CREATE TABLE ~.log (id INT, day VARCHAR(8), at DATE)")
        .sub(
            "fill",
            "target_table",
            null,
            "custom_sql",
            "INSERT INTO ~.log SELECT id, status, CAST(ts AS DATE) FROM shop.events; DELETE FROM ~.log WHERE id = 5")
        .sub(
            "log",
            "processor",
            "Aging",
            "options",
            "{time_field: day, time_format: yyyyMMdd, retain: 30d, retain_snapshots: 0s}");
    write("events", "1 20200101 01", "2 2020011 01", "3 99991231 01", "5 x 01");
    assertThat(site.run("create").notes()).containsExactly("Created " + site.namespace + ".log.");
    site.run("fill");
    assertThat(site.edges()).containsExactly("shop.events > ~.log");
    assertThat(site.failure("log")).contains("allow_empty");

    site.sql(
        "INSERT INTO ~.log VALUES (4, date_format(current_date(), 'yyyyMMdd'), current_date())");
    assertThat(site.run("log").rowsDeleted()).isEqualTo(1);
    assertThat(site.rows("log", "id")).containsExactlyInAnyOrder("2", "3", "4");
    assertThat(site.table("log").snapshots()).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource
  void aPlanAndATrialShowTheRowsAndWriteNothing(EngineType engine) {
    open(EngineType.SPARK)
        .sub("orders", "source_table", "orders", "incr_field", "ts", "custom_sql", "status <> 'x'");
    write("orders", "1 a 01", "2 a 02");
    long loaded = site.run("orders").loads().get(0).snapshotId();
    write("orders", "1 x 03", "3 a NULL");
    site.use(engine).set("orders", "options", "checks: [{not_null: [ts]}]");

    TaskRows rows = site.store.read("m");
    RunRequest request = Site.request("orders", false);
    SubTaskPlan plan =
        site.previews()
            .plan(rows, request, Duration.ofMinutes(1), new Cancellation(), code -> {})
            .subTasks()
            .get(0);
    assertThat(plan.error()).isNull();
    Forecast counts = plan.loads().get(0).counts();
    assertThat(List.of(counts.inWindow(), counts.kept(), counts.targetRows(), counts.deleted()))
        .containsExactly(3L, 2L, 2L, 1L);

    Trial trial = site.previews().sample(rows, request, 10, 10, new Cancellation());
    assertThat(trial.loads().get(0).rows().rows())
        .extracting(row -> row.get(0))
        .containsExactlyInAnyOrder(2, 3);
    assertThat(trial.exitStatus()).isEqualTo(1);
    assertThat(site.table("orders").currentSnapshot().snapshotId()).isEqualTo(loaded);
    assertThat(site.config.query("SELECT * FROM t_etl_v2_trino_state")).isEmpty();
  }
}
