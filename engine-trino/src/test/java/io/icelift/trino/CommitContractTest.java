package io.icelift.trino;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.MainTask.EngineType;
import io.icelift.engine.Cancellation;
import io.icelift.engine.EngineTask;
import io.icelift.lake.TableUndo;
import io.icelift.lake.UndoChoice;
import io.icelift.load.RunContext;
import io.icelift.load.Watermarks;
import io.icelift.run.SubTaskResult;
import io.icelift.testkit.Trino;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What becomes of a load when runs die, overlap or change engine, and others write its target. */
class CommitContractTest extends SiteTestBase {
  private void openAppend(EngineType engine) {
    open(engine).sub("events", "source_table", "events", "incr_field", "ts");
    write("events", "1 a 01", "1 a 01", "2 a 02");
  }

  private void assertEachEventOnce() {
    site.assertHolds("events", ORDER_COLUMNS, "events");
  }

  private static EngineType other(EngineType engine) {
    return engine == EngineType.SPARK ? EngineType.TRINO : EngineType.SPARK;
  }

  /** As if its process had died before it could note anything about its commit. */
  private void forgetOutcomes() {
    site.config.execute(
        "UPDATE t_etl_v2_trino_state SET snapshot_id = NULL WHERE query_id IS NOT NULL");
  }

  @ParameterizedTest
  @EnumSource
  void anAppendIsExactlyOnceThoughRunsDieAndWake(EngineType engine) {
    openAppend(engine);
    site.run("events");
    forgetOutcomes();

    // This run stops dead before its commit, and wakes after its successor has loaded.
    write("events", "2 a 02", "3 a 03");
    site.beforePublishing(() -> site.runBesideItself("events"));
    assertThat(site.failure("events")).contains("nothing was published");
    assertEachEventOnce();

    forgetOutcomes();
    SubTaskResult idle = site.run("events");
    assertThat(counts(idle)).containsExactly(1L, 0L, 0L);
    assertThat(idle.loads().get(0).snapshotId()).isNull();
  }

  @ParameterizedTest
  @EnumSource
  void theOtherEngineGoesOnFromAFirstLoadOfNoRows(EngineType first) {
    open(first).sub("events", "source_table", "events", "incr_field", "ts");
    assertThat(counts(site.run("events"))).containsExactly(0L, 0L, 0L);
    write("events", "1 a 01");
    assertThat(counts(site.use(other(first)).run("events"))).containsExactly(1L, 1L, 0L);
    assertEachEventOnce();
  }

  @ParameterizedTest
  @EnumSource
  void theOtherEngineGoesOnFromALoadARollbackAndADrop(EngineType first) {
    openAppend(first);
    long start = site.run("events").loads().get(0).snapshotId();
    write("events", "2 a 02", "3 a 03");
    assertThat(counts(site.use(other(first)).run("events"))).containsExactly(3L, 2L, 0L);
    write("events", "4 a 04");
    assertThat(counts(site.use(first).run("events"))).containsExactly(2L, 1L, 0L);
    assertEachEventOnce();

    site.table("events").manageSnapshots().rollbackTo(start).commit();
    assertThat(counts(site.use(other(first)).run("events"))).containsExactly(4L, 3L, 0L);
    assertEachEventOnce();

    site.sql("DROP TABLE ~.events");
    site.sql("CREATE TABLE ~.events USING iceberg AS SELECT 9 AS id");
    assertThat(site.failure("events")).contains("has no watermark");
    assertThat(site.use(first).failure("events")).contains("has no watermark");
  }

  @Test
  void anUndoAndASetWatermarkHoldAcrossEngines() {
    openAppend(EngineType.SPARK);
    long start = site.run("events").loads().get(0).snapshotId();
    write("events", "3 a 03");
    site.run("events");
    site.table("events").manageSnapshots().rollbackTo(start).commit();
    site.use(EngineType.TRINO).run("events");

    write("events", "4 a 04");
    Instant since = Instant.now();
    site.use(EngineType.SPARK).run("events");
    EtlSubTaskConfig config = site.runner().subTask("m", "events").config();
    try (JdbcCatalog catalog = new JdbcCatalog()) {
      catalog.setConf(new Configuration());
      catalog.initialize("iceberg", Trino.catalog());
      TableUndo.plan(catalog, config.target(), UndoChoice.loadsOf(config.key(), since))
          .commit("undo", 1, () -> {});
    }
    assertThat(counts(site.use(EngineType.TRINO).run("events"))).containsExactly(2L, 1L, 0L);

    setWatermark(config, "2024-05-01 02:00:00");
    assertThat(counts(site.use(EngineType.SPARK).run("events"))).containsExactly(3L, 0L, 0L);
    setWatermark(config, "2024-05-01 01:00:00");
    assertThat(counts(site.use(EngineType.TRINO).run("events"))).containsExactly(5L, 0L, 0L);
    assertEachEventOnce();
  }

  private void setWatermark(EtlSubTaskConfig config, String value) {
    RunContext run =
        new RunContext(
            "set", 1, Site.ZONE, LocalDate.EPOCH, Map.of(), false, null, null, false, false);
    try (EngineTask task =
        site.engine()
            .open(
                config.key(),
                site.runner().subTask("m", "events").datasources(),
                new Cancellation())) {
      Watermarks.set(task, config, value, run);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRunThatWakesAfterTheOtherEnginesLoadCannotCommit(EngineType engine) {
    openAppend(engine);
    site.use(EngineType.SPARK).run("events");
    write("events", "3 a 03");
    site.use(engine).beforePublishing(() -> site.use(other(engine)).runBesideItself("events"));
    assertThat(site.failure("events")).contains("nothing was published");
    assertEachEventOnce();
  }

  @ParameterizedTest
  @EnumSource
  void anOutsideCommitBetweenStageAndPublishSurvives(EngineType engine) {
    open(EngineType.SPARK).sub("orders", "source_table", "orders", "incr_field", "ts");
    write("orders", "1 a 01", "2 a 02");
    site.run("orders");
    site.sql("INSERT INTO ~.orders VALUES (8, 'outside', NULL)");

    write("orders", "1 b 03");
    site.use(engine)
        .beforePublishing(
            () ->
                site.sql(
                    "CALL iceberg.system.rewrite_data_files(table => '~.orders', options => map('rewrite-all', 'true'))"));
    site.run("orders");
    assertThat(site.rows("orders", ORDER_COLUMNS))
        .containsExactlyInAnyOrder("1|b", "2|a", "8|outside");

    write("orders", "2 b 04");
    site.beforePublishing(() -> site.sql("DELETE FROM ~.orders WHERE id = 2"));
    assertThat(site.failure("orders")).contains("nothing was published");
    assertThat(site.rows("orders", ORDER_COLUMNS)).containsExactlyInAnyOrder("1|b", "8|outside");
  }

  @ParameterizedTest
  @EnumSource
  void rowsThatOneEngineAgedStayOutOfTheOthersLoads(EngineType aging) {
    open(EngineType.SPARK)
        .sub("orders", "source_table", "orders", "incr_field", "ts")
        .sub(
            "age",
            "target_table",
            null,
            "processor",
            "Aging",
            "custom_sql",
            "DELETE FROM ~.orders o WHERE o.ts < TIMESTAMP%s '2024-05-01 02:00:00'"
                .formatted(aging == EngineType.SPARK ? "_NTZ" : ""));
    write("orders", "1 a 01", "2 a 02");
    site.run("orders");
    assertThat(site.use(aging).run("age").rowsDeleted()).isEqualTo(1);

    SubTaskResult refreshed = site.use(other(aging)).fullRefresh("orders");
    assertThat(refreshed.notes()).anyMatch(note -> note.startsWith("Rows left out as aged"));
    assertThat(site.rows("orders", "id")).containsExactly("2");
  }
}
