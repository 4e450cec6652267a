package io.icelift.trino;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Datasources;
import io.icelift.config.MainTask.EngineType;
import io.icelift.engine.Cancellation;
import io.icelift.engine.EngineTask;
import io.icelift.engine.WritePermit;
import io.icelift.store.Status;
import io.icelift.testkit.Trino;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What is Trino's alone: its limits, its queries and their ids. */
class TrinoEngineTest extends SiteTestBase {
  @Test
  void whatTrinoCannotDoIsRefusedBeforeAnythingIsWritten() {
    open(EngineType.TRINO)
        .source
        .execute("CREATE TABLE t (id INT, at TIMESTAMP NULL, f DOUBLE, txt TEXT)");
    Map<String, List<String>> rows = new LinkedHashMap<>();
    rows.put(
        "Trino cannot set these",
        List.of("source_table", "t", "options", "table_properties: {a: b}"));
    rows.put(
        "does not show a lake table's key", List.of("source_table", "~.any", "incr_field", "ts"));
    rows.put("in lower case", List.of("source_table", "t", "target_table", "~.Upper"));
    rows.put(
        "no MySQL or PostgreSQL catalog of this name. Did you mean 'shop'?",
        List.of("source_table", "t", "source_db", "shp"));
    rows.put(
        "3)': Trino expires snapshots by age alone",
        List.of(
            "processor",
            "Aging",
            "target_table",
            "",
            "custom_sql",
            "CALL expire_snapshots('a.b.c', NULL, 3)"));
    rows.put("a load reads one table", List.of("source_table", "t_[0-3]"));
    rows.put("write Trino's SQL", List.of("custom_sql", "CREATE TABLE ~.t (id INT) USING iceberg"));
    rows.put(
        "a table's YAML",
        List.of("target_table", "", "custom_sql", "table: ~.t\ncolumns: [{name: id, type: int}]"));
    rows.put(
        "uses at, and Trino's connection",
        List.of("source_table", "t", "custom_sql", "at > '2024-01-01'"));
    rows.put(
        "uses curdate, and Trino's connection",
        List.of("source_table", "orders", "custom_sql", "ts > CURDATE()"));
    rows.put(
        "does not compare byte for byte",
        List.of("source_table", "t", "write_mode", "upsert", "key_fields", "f"));
    rows.put(
        "cannot vouch for its values as date",
        List.of("source_table", "t", "options", "column_types: {txt: date}"));
    rows.put(
        "timestamp(9), which cannot be loaded",
        List.of("custom_sql", "SELECT localtimestamp(9) AS t"));
    rows.put(
        "cannot follow on Trino",
        List.of(
            "source_table",
            "orders",
            "incr_field",
            "ts",
            "write_mode",
            "upsert",
            "custom_sql",
            "SELECT * FROM (SELECT * FROM ${source})"));
    AtomicInteger number = new AtomicInteger();
    rows.forEach(
        (message, cells) -> {
          String code = "r" + number.incrementAndGet();
          assertThat(site.sub(code, cells.toArray(String[]::new)).failure(code)).contains(message);
        });
    assertThat(
            site.config.query(
                "SELECT DISTINCT engine_id FROM t_etl_v2_sub_run WHERE engine_id IS NOT NULL"))
        .allMatch(id -> id.startsWith("trino://"));
    assertThat(Site.askTrino("SHOW SCHEMAS FROM iceberg")).doesNotContain(site.source.name());
  }

  @Test
  void typesThatIcebergLacksAreCastAndTheQueryIdsAreKept() {
    open(EngineType.TRINO)
        .sub(
            "t",
            "custom_sql",
            "SELECT TINYINT '1' AS a, CAST('x' AS char(4)) AS b, TIMESTAMP '2024-05-01 09:00:00.1' AS c, JSON '[1]' AS d, CAST(ROW(1, ARRAY[2]) AS ROW(x smallint, z array(tinyint))) AS e, 'a\\' AS \"f;\"");
    site.run("t");
    assertThat(site.rows("t", "a, b, CAST(c AS STRING), d, to_json(e), `f;`"))
        .containsExactly("1|x|2024-05-01 09:00:00.1|[1]|{\"x\":1,\"z\":[2]}|a\\");
    assertThat(site.config.query("SELECT engine_id FROM t_etl_v2_sub_run").get(0).split(" "))
        .hasSizeGreaterThan(1)
        .endsWith(site.table("t").currentSnapshot().summary().get("trino_query_id"));
  }

  @Test
  void sparkDoesNotTakeTrinosTableForOneWithoutAKey() {
    open(EngineType.TRINO).sub("orders", "source_table", "orders", "incr_field", "ts");
    write("orders", "1 NEW 09");
    site.run("orders");
    site.use(EngineType.SPARK).sub("next", "source_table", "~.orders", "incr_field", "ts");
    assertThat(site.failure("next")).contains("Name the key, or set write_mode to append");
    site.set("next", "key_fields", "id").run("next");
    assertThat(site.rows("next", "id, status")).containsExactly("1|NEW");
  }

  @Test
  void cancellingKillsTheQuery() {
    open(EngineType.TRINO)
        .sub(
            "slow",
            "source_db",
            "pg",
            "source_table",
            "iceberg_tables",
            "custom_sql",
            "EXISTS (SELECT FROM pg_advisory_xact_lock(434))");
    Cancellation cancellation = new Cancellation();
    assertThat(
            whileHeldUp(
                    () -> site.attempt("slow", false, cancellation),
                    () -> cancellation.cancel("Stop."),
                    true)
                .status())
        .isEqualTo(Status.CANCELLED);
    String queryId =
        site.config.query("SELECT engine_id FROM t_etl_v2_sub_run").get(0).replaceFirst(".* ", "");
    assertThat(
            Site.askTrino(
                "SELECT error_code FROM system.runtime.queries WHERE query_id = '" + queryId + "'"))
        .containsExactly("USER_CANCELED");
  }

  @Test
  void aStatementWhoseIdCannotBeNotedNeverStarts() {
    open(EngineType.TRINO).sub("orders", "source_table", "orders");
    write("orders", "1 a 01");
    site.beforePublishing(
        () -> site.config.execute("ALTER TABLE t_etl_v2_trino_state ADD CHECK (query_id IS NULL)"));
    assertThat(site.failure("orders")).contains("The config database");
    String queryId =
        site.config.query("SELECT engine_id FROM t_etl_v2_sub_run").get(0).replaceFirst(".* ", "");
    assertThat(
            Site.askTrino(
                "SELECT state FROM system.runtime.queries WHERE query_id = '" + queryId + "'"))
        .isEmpty();
    assertThat(site.exists("orders")).isFalse();
  }

  /** What fences off a statement that is already running when its successor commits. */
  @Test
  void aMergeThatOnlyInsertsFailsIfRowsCameAfterItBegan() {
    open(EngineType.TRINO).sql("CREATE TABLE ~.t USING iceberg AS SELECT 1 AS id");
    site.sub(
        "merge",
        "target_table",
        null,
        "custom_sql",
        "MERGE INTO ~.t USING TABLE(pg.system.query(query => 'SELECT 2 AS id FROM pg_advisory_xact_lock(434)')) s ON FALSE WHEN NOT MATCHED THEN INSERT VALUES (s.id)");
    assertThat(
            whileHeldUp(
                () -> site.failure("merge"), () -> site.sql("INSERT INTO ~.t VALUES (2)"), false))
        .contains("commit");
    assertThat(site.rows("t", "id")).containsExactlyInAnyOrder("1", "2");
  }

  /** Trino would finish the statement of a process that was killed. */
  @Test
  void aRerunKillsTheStatementThatItsPredecessorLeft() {
    open(EngineType.TRINO).sql("CREATE TABLE ~.t USING iceberg AS SELECT 1 AS id");
    site.sub(
        "fill",
        "target_table",
        null,
        "custom_sql",
        "INSERT INTO ~.t SELECT id FROM TABLE(pg.system.query(query => 'SELECT 2 AS id FROM pg_advisory_xact_lock(434)'))");
    Runnable rerun =
        () ->
            site.set(
                    "fill",
                    "custom_sql",
                    "DELETE FROM ~.t WHERE id = 2; INSERT INTO ~.t VALUES (2)")
                .runBesideItself("fill");
    assertThat(whileHeldUp(() -> site.failure("fill"), rerun, false)).contains("Its run has ended");
    assertThat(site.rows("t", "id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aRunWithoutItsLeaseLeavesItsSuccessorsLoadAlone() {
    open(EngineType.TRINO).sub("orders", "source_table", "orders");
    write("orders", "1 a 01");
    EtlSubTaskConfig config = site.runner().subTask("m", "orders").config();
    WritePermit lost =
        WritePermit.checkedBy(
            () -> {
              throw new IllegalStateException("lost");
            });
    site.beforePublishing(
        () -> {
          try (EngineTask stale =
              site.engine().open(config.key(), new Datasources(List.of()), new Cancellation())) {
            assertThatThrownBy(() -> stale.takeOver(config.target(), lost)).hasMessage("lost");
          }
        });
    site.run("orders");
    site.assertHolds("orders", ORDER_COLUMNS, "orders");
  }

  /** Does something while the work waits in PostgreSQL for the advisory lock 434. */
  private static <T> T whileHeldUp(Supplier<T> work, Runnable meanwhile, boolean forGood) {
    String waiting =
        "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND objid = 434";
    CompletableFuture<T> result;
    try (Connection gate = Trino.database().connect()) {
      gate.createStatement().execute("SELECT pg_advisory_lock(434)");
      result = CompletableFuture.supplyAsync(work);
      while (Trino.database().query(waiting).isEmpty() && !result.isDone()) {
        new Cancellation().sleep(Duration.ofMillis(100));
      }
      meanwhile.run();
      if (forGood) {
        return result.join();
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return result.join();
  }
}
