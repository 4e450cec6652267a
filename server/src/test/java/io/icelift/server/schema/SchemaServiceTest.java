package io.icelift.server.schema;

import static io.icelift.server.schema.SchemaSite.CI;
import static io.icelift.server.schema.SchemaSite.files;
import static io.icelift.server.schema.SchemaSite.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.icelift.lake.Catalogs;
import io.icelift.server.launch.RunOutcome;
import io.icelift.server.schema.SchemaReply.TableChange;
import io.icelift.server.schema.SchemaReply.TableResult;
import io.icelift.server.schema.SchemaReply.Verdict;
import io.icelift.store.SchemaApplyRow;
import io.icelift.store.SchemaApplyRow.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SchemaServiceTest {
  private static final String ID = "{name: id, type: long}";
  private static final String WITH_NOTE = ID + ", {name: note, type: string}";
  private static final String WITH_FLAG =
      ID + ", {name: ok, type: boolean, nullable: false, default: true}";

  // The default codec comes with Spark.
  private static final String GZIP = "table_properties: {write.parquet.compression-codec: gzip}";

  private SchemaSite site;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    site = new SchemaSite(directory, "");
  }

  @AfterAll
  void stop() throws IOException {
    if (site != null) {
      site.close();
    }
  }

  @BeforeEach
  void forgetLaunches() {
    site.launches.clear();
    site.child = site::backfillHere;
  }

  @Test
  void validateWritesNothingAndApplyingTwiceRecordsOnce() {
    String file = table("once.t", ID);
    assertThat(site.validate(file).message()).isEqualTo("1 change to 1 table, all safe.");
    assertThat(site.has("once.t")).isFalse();

    Instant before = Instant.now().minusSeconds(1);
    assertThat(site.apply(file).message()).isEqualTo("Applied 1 change to 1 table.");
    SchemaReply again = site.apply(file);

    assertThat(again)
        .isEqualTo(
            new SchemaReply(
                Verdict.OK,
                "No changes to 1 table.",
                List.of(),
                List.of(new TableResult("lake.once.t", Outcome.UNCHANGED, null)),
                null));
    assertThat(site.service().history("ONCE.t", 9))
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.appliedAt()).isBetween(before, Instant.now());
              assertThat(
                      List.of(
                          row.appliedBy(),
                          row.note(),
                          row.outcome(),
                          row.changes(),
                          row.declaration()))
                  .containsExactly(
                      "ci",
                      "commit 1a2b",
                      Outcome.APPLIED,
                      List.of("Create the table with 1 column"),
                      file);
            });
  }

  @Test
  void oneBadTableKeepsTheWholeBatchFromBeingApplied() {
    site.apply(table("whole.old", WITH_NOTE));

    SchemaReply invalid =
        site.apply(table("whole.a", ID), table("whole.b", "{name: id, type: lnog}"));
    SchemaReply refused = site.apply(table("whole.a", ID), table("whole.old", ID));

    assertThat(invalid.verdict()).isEqualTo(Verdict.INVALID);
    assertThat(invalid.message()).contains("t.yaml, line 7", "lnog");
    assertThat(refused.verdict()).isEqualTo(Verdict.REFUSED);
    assertThat(outcomes(refused)).containsExactly(Outcome.SKIPPED, Outcome.REFUSED);
    assertThat(site.has("whole.a")).isFalse();
  }

  @Test
  void aFailedCommitNamesTheChangedTablesAndARerunFinishes() {
    site.apply(table("half.a", ID), table("half.b", ID), table("half.c", ID));
    String[] batch = {
      table("half.a", WITH_NOTE), table("half.b", WITH_NOTE), table("half.c", WITH_NOTE)
    };
    site.database.execute(
        """
        CREATE TRIGGER closed BEFORE UPDATE ON iceberg_tables FOR EACH ROW
        IF NEW.table_name = 'b' THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'b is closed'; END IF""");
    SchemaReply failed = site.apply(batch);
    site.database.execute("DROP TRIGGER closed");

    assertThat(failed.verdict()).isEqualTo(Verdict.FAILED);
    assertThat(failed.message())
        .contains("b is closed", "Changed: lake.half.a. Not changed: lake.half.b, lake.half.c.");
    assertThat(site.columns("half.b")).containsExactly("id");
    assertThat(site.service().history("half.c", 1).get(0).outcome()).isEqualTo(Outcome.SKIPPED);
    assertThat(outcomes(site.apply(batch)))
        .containsExactly(Outcome.UNCHANGED, Outcome.APPLIED, Outcome.APPLIED);
    assertThat(site.columns("half.c")).containsExactly("id", "note");
  }

  @Test
  void aCommitWhoseReplyIsLostCountsAsMade() {
    site.apply(table("lost.t", ID));
    int connections = site.catalogProxy.accepted();
    site.catalogProxy.drop();
    site.catalogProxy.dropReplyTo("UPDATE iceberg_tables");

    assertThat(outcomes(site.apply(table("lost.t", WITH_NOTE)))).containsExactly(Outcome.APPLIED);
    assertThat(site.catalogProxy.accepted()).isGreaterThan(connections + 1);
    assertThat(site.columns("lost.t")).containsExactly("id", "note");
  }

  @Test
  void ofRacingAppliesOfOneFileExactlyOneMakesTheChange() {
    for (String columns : List.of(ID, WITH_NOTE)) {
      assertThat(race(unused -> table("race.same", columns)))
          .containsOnlyOnce(Outcome.APPLIED)
          .containsOnly(Outcome.APPLIED, Outcome.UNCHANGED);
    }
    assertThat(site.columns("race.same")).containsExactly("id", "note");
  }

  @Test
  void ofRacingAppliesThatDisagreeOneWinsAndTheOthersAreRefused() {
    site.apply(table("race.other", ID));

    List<Outcome> outcomes = race(i -> table("race.other", ID + ", {name: c" + i + ", type: int}"));

    assertThat(outcomes)
        .containsOnlyOnce(Outcome.APPLIED)
        .containsOnly(Outcome.APPLIED, Outcome.REFUSED);
    assertThat(site.columns("race.other"))
        .containsExactly("id", "c" + outcomes.indexOf(Outcome.APPLIED));
  }

  @Test
  void aBackfillThatDiesChangesNothingAndTheNextFillsOldRows() throws IOException {
    site.apply(table("fill.t", ID) + GZIP);
    site.append("fill.t", 7);
    String file = table("fill.t", WITH_FLAG) + GZIP;
    assertThat(site.validate(file).changes().get(1).description())
        .startsWith("Rewrite 1 row in 1 file (");
    assertThat(site.launches).isEmpty();

    site.child = launch -> new RunOutcome(false, null, "Its process ended with status 137.", false);
    assertThat(site.apply(file).message()).contains("status 137", "Changed: none.");
    assertThat(site.columns("fill.t")).containsExactly("id");

    site.child = site::backfillHere;
    assertThat(outcomes(site.apply(file))).containsExactly(Outcome.APPLIED);
    try (CloseableIterable<Record> rows = IcebergGenerics.read(site.load("fill.t")).build()) {
      assertThat(rows).extracting(Record::toString).containsExactly("Record(7, true)");
    }
    assertThat(site.service().history("fill.t", 2))
        .extracting(SchemaApplyRow::outcome)
        .containsExactly(Outcome.APPLIED, Outcome.FAILED);
  }

  @Test
  void twoRequestsForOneBackfillLaunchOneRun() {
    site.apply(table("fill.twice", ID) + GZIP);
    site.append("fill.twice", 7);
    String file = table("fill.twice", WITH_FLAG) + GZIP;
    site.child =
        launch -> {
          await()
              .atMost(Duration.ofSeconds(50))
              .until(() -> site.service().history("fill.twice", 9).size() == 3);
          return site.backfillHere(launch);
        };

    CompletableFuture<SchemaReply> other = CompletableFuture.supplyAsync(() -> site.apply(file));

    assertThat(List.of(site.apply(file), other.join()))
        .flatMap(SchemaServiceTest::outcomes)
        .containsExactlyInAnyOrder(Outcome.APPLIED, Outcome.UNCHANGED);
    assertThat(site.launches).hasSize(1);
  }

  @Test
  void aHiveCatalogWithoutItsClientSaysWhatIsMissing() {
    try (Catalogs hive =
        new Catalogs(
            Map.of("hms", Map.of("type", "hive")),
            () -> new Configuration(false),
            getClass().getClassLoader())) {
      assertThatThrownBy(() -> hive.get("hms"))
          .hasMessageContaining("needs the Hive Metastore client");
    }
  }

  @Test
  void purgeWaitsForTheGracePeriod() {
    site.apply(table("purge.t", WITH_NOTE));
    site.apply(table("purge.t", ID + ", {name: note, type: string, deprecated: true}"));
    SchemaService service = site.service();

    assertThat(service.purge(List.of(), Duration.ofDays(1), CI).message())
        .isEqualTo("Dropped 0 columns, and kept 1.");
    assertThat(service.purge(List.of(), Duration.ZERO, null).message())
        .isEqualTo("Would drop 1 column, and keep 0.");
    assertThat(site.columns("purge.t")).containsExactly("id", "_col_deprecated_note");
    assertThat(service.purge(List.of(), Duration.ZERO, CI).verdict()).isEqualTo(Verdict.OK);
    assertThat(site.columns("purge.t")).containsExactly("id");
    assertThat(service.history("purge.t", 1).get(0).changes())
        .containsExactly("Drop column _col_deprecated_note");
    assertThat(
            site.validate(table("purge.t", ID + ", {name: note, type: string, deprecated: true}"))
                .changes())
        .isEmpty();
  }

  @Test
  void namesTheSubTasksThatUseAChangedColumn() {
    site.apply(table("used.t", WITH_NOTE));
    site.database.execute(
        "INSERT INTO t_etl_v2_main (main_code, engine_type, source_db, task_status) VALUES ('m', 'SPARK', 'crm', 1)",
        """
        INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, custom_sql, options, task_status) VALUES
        ('m', 'loads', 't', 'lake.used.t', NULL, NULL, 1),
        ('m', 'loads_ids', 't', 'lake.used.t', NULL, 'columns: [id]', 1),
        ('m', 'loads_all_else', 't', 'lake.used.t', NULL, 'exclude_columns: [note]', 1),
        ('m', 'copies', 'LAKE.used.T', 'lake.dw.a', NULL, NULL, 1),
        ('m', 'joins', NULL, 'lake.dw.b', 'SELECT x.Note FROM lake.dw.a JOIN `lake`.used . `t` x USING (id)', NULL, 1),
        ('m', 'stars', NULL, 'lake.dw.c', 'SELECT * FROM lake.used.t', NULL, 1),
        ('m', 'counts', NULL, 'lake.dw.d', 'SELECT count(*) AS n FROM lake.used.t', NULL, 1),
        ('m', 'updates', NULL, NULL, 'UPDATE lake.used.t SET note = NULL', NULL, 1),
        ('m', 'inserts', NULL, NULL, 'INSERT INTO lake.used.t VALUES (1, NULL)', NULL, 1),
        ('m', 'elsewhere', NULL, 'lake.dw.e', 'SELECT note FROM lake.used.t2 -- lake.used.t', NULL, 1),
        ('m', 'off', 't', 'lake.used.t', NULL, NULL, 0)""");

    SchemaReply reply =
        site.validate(
            table("used.t", ID + ", {name: remark, type: string, renamed_from: note}")
                + "table_properties: {owner: sales}");

    assertThat(users(reply.changes().get(0)))
        .containsExactly(
            "copies READS",
            "inserts WRITES",
            "joins READS",
            "loads WRITES",
            "stars READS",
            "updates WRITES");
    assertThat(users(reply.changes().get(1)))
        .contains("counts READS", "loads_ids WRITES", "loads_all_else WRITES")
        .hasSize(9);
  }

  /** Applies a file from each of several services at once. */
  private List<Outcome> race(IntFunction<String> file) {
    int racers = 4;
    Phaser start = new Phaser(racers);
    List<CompletableFuture<Outcome>> outcomes =
        IntStream.range(0, racers)
            .mapToObj(
                i ->
                    CompletableFuture.supplyAsync(
                        () -> {
                          try (SchemaService service = site.newService()) {
                            start.arriveAndAwaitAdvance();
                            return outcomes(service.apply(files(file.apply(i)), CI)).get(0);
                          }
                        },
                        work -> new Thread(work).start()))
            .toList();
    return outcomes.stream().map(CompletableFuture::join).toList();
  }

  private static List<Outcome> outcomes(SchemaReply reply) {
    return reply.tables().stream().map(TableResult::outcome).toList();
  }

  private static List<String> users(TableChange change) {
    return change.subTasks().stream().map(use -> use.subCode() + " " + use.access()).toList();
  }
}
