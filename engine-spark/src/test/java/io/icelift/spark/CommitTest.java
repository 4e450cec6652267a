package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import io.icelift.watermark.Watermark;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitTest extends LoadTestBase {
  private Job job;

  /** Leaves two data files, one of them with a delete, and a change that is not yet loaded. */
  @BeforeEach
  void loadTwice() {
    job = orders(Server.H2).incr("ts");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("01:00:00")
            + "), (2, 'a', "
            + at("01:00:00")
            + "), (3, 'a', "
            + at("01:00:00")
            + "), (4, 'a', "
            + at("02:00:00")
            + ")");
    job.run();
    change(1, "03:00:00");
    job.run();
    change(2, "04:00:00");
  }

  private void change(int id, String time) {
    source.execute(
        "UPDATE orders SET status = '" + time + "', ts = " + at(time) + " WHERE id = " + id);
  }

  private void compact() {
    TestLake.sql(
        "CALL iceberg.system.rewrite_data_files(table => '"
            + job.target()
            + "', options => map('rewrite-all', 'true'))");
  }

  @Test
  void aCompactionBeforePublishingIsMatchedAgain() {
    job.beforePublish(this::compact).run();
    assertEqualsSource(job, "orders", "id, status");
    assertThat(job.strayFiles()).isEmpty();
  }

  @Test
  void aCompactionDoesNotStopAReplace() {
    job.beforePublish(this::compact).fullRefresh();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void anUnrelatedCommitSurvivesBesideTheLoad() {
    job.beforePublish(
            () -> TestLake.sql("INSERT INTO " + job.target() + " VALUES (99, 'outside', NULL)"))
        .run();
    assertThat(job.rows("id, status")).contains("99|outside", "2|04:00:00").hasSize(5);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"DELETE FROM %s WHERE id = 2", "INSERT INTO %s VALUES (2, 'outside', NULL)"})
  void aCommitToTheSameRowsSurvivesAndFailsTheLoad(String statement) {
    List<String> theirs = new ArrayList<>();
    job.beforePublish(
        () -> {
          TestLake.sql(statement.replace("%s", job.target()));
          theirs.addAll(job.rows("*"));
        });
    assertFails(Fault.EXTERNAL, job::run).hasMessageContaining("Their commit stands");
    assertThat(job.rows("*")).containsExactlyInAnyOrderElementsOf(theirs);
    assertThat(job.strayFiles()).isEmpty();
    job.run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void aReplaceDoesNotWipeARowThatArrivedMeanwhile() {
    job.beforePublish(
        () -> TestLake.sql("INSERT INTO " + job.target() + " VALUES (99, 'outside', NULL)"));
    assertFails(Fault.EXTERNAL, job::fullRefresh);
    assertThat(job.rows("id")).contains("99");
  }

  @ParameterizedTest
  @ValueSource(strings = {"upsert", "append"})
  void aRunThatWakesAfterAnotherHasLoadedIsFencedOff(String mode) {
    Job paused = new Job(source, "orders").into("twice").incr("ts").set("write_mode", mode);
    Job successor = new Job(source, "orders").into("twice").incr("ts").set("write_mode", mode);
    assertFails(Fault.PASSING, () -> paused.beforePublish(successor::run).run());
    source.execute("INSERT INTO orders VALUES (5, 'a', " + at("05:00:00") + ")");
    assertFails(Fault.PASSING, () -> paused.beforePublish(successor::run).run())
        .hasMessageContaining("another run of this sub-task");
    assertEqualsSource(paused, "orders", "id, status");
    assertThat(paused.strayFiles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCommitThatLandedIsNoticedWhateverTheCatalogSays(boolean claimsALostRace) {
    FaultyCatalog.NEXT_COMMIT.set(
        commit -> {
          commit.run();
          throw claimsALostRace
              ? new CommitFailedException("Failed to update table")
              : FaultyCatalog.connectionReset();
        });
    assertThat(job.run().snapshotId()).isEqualTo(job.table().currentSnapshot().snapshotId());
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void whileTheOutcomeIsUnknownNothingIsDeletedAndTheRetryDoublesNothing() {
    FaultyCatalog.NEXT_COMMIT.set(
        commit -> {
          commit.run();
          FaultyCatalog.FAILING_LOADS.set(1);
          throw FaultyCatalog.connectionReset();
        });
    assertThat(job.option("retries", "1").run().notes())
        .anyMatch(note -> note.contains("Cannot tell whether the commit"));
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void aCommitThatLandsAfterItWasGivenUpStillHasItsFiles() {
    AtomicReference<Runnable> inFlight = new AtomicReference<>();
    FaultyCatalog.NEXT_COMMIT.set(
        commit -> {
          inFlight.set(commit);
          throw FaultyCatalog.connectionReset();
        });
    assertFails(Fault.PASSING, job::run);
    inFlight.get().run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void afterARollbackTheWatermarkIsThatOfTheSnapshot() {
    Watermark before = job.watermark().orElseThrow();
    long snapshot = job.table().currentSnapshot().snapshotId();
    job.run();
    change(3, "05:00:00");
    job.run();
    job.table().manageSnapshots().rollbackTo(snapshot).commit();
    assertThat(job.watermark()).contains(before);
    job.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    assertThat(job.watermark()).contains(before);
    job.run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void theWatermarkOutlastsCompactionAndExpiry() {
    compact();
    compact();
    job.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).retainLast(1).commit();
    assertThat(job.run().rowsRead()).isEqualTo(2);
    assertEqualsSource(job, "orders", "id, status");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DROP TABLE %s",
        "TRUNCATE TABLE %s",
        "REPLACE TABLE %s AS SELECT * FROM %s WHERE id = 4"
      })
  void aDroppedEmptiedOrReplacedTargetIsLoadedAgain(String statement) {
    TestLake.sql(statement.replace("%s", job.target()));
    job.run();
    assertEqualsSource(job, "orders", "id, status");
  }

  @Test
  void aLoadIsOneCommitThatNamesItsRunAndConfigVersion() {
    source.execute("ALTER TABLE orders ADD more INT");
    int before = TestLake.sql("SELECT * FROM " + job.target() + ".metadata_log_entries").size();
    job.run();
    assertThat(TestLake.sql("SELECT * FROM " + job.target() + ".metadata_log_entries"))
        .hasSize(before + 1);
    assertThat(job.table().currentSnapshot().summary())
        .containsEntry("icelift.run-id", "run")
        .containsEntry("icelift.config-version", "1");
  }
}
