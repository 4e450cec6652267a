package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.LoadResult;
import io.icelift.error.Fault;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.maintain.MaintenanceResult.Action;
import io.icelift.testkit.Server;
import io.icelift.watermark.Watermark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AgingRowsTest extends AgingTestBase {
  @Test
  void wholePartitionsGoWithoutBeingReadAndNullsStay() throws IOException {
    Job aging =
        lakeTable(
            "t",
            "(id INT, ts TIMESTAMP_NTZ) PARTITIONED BY (day(ts)) TBLPROPERTIES ('write.metadata.metrics.default' = 'none')");
    insert(aging, "1, " + noon(100), "2, " + noon(91), "3, " + noon(90), "4, NULL");
    for (Path file : filesIn(folderOf(aging))) {
      if (file.toString().contains("=" + daysAgo(100))
          || file.toString().contains("=" + daysAgo(91))) {
        Files.delete(file);
      }
    }
    assertThat(
            TestLake.sparkJobsOf(
                () ->
                    assertThat(resultOf(Action.DELETE_ROWS, retaining(aging, "90d").process()))
                        .satisfies(
                            deleted -> {
                              assertThat(
                                      List.of(
                                          deleted.rows(), deleted.files(), deleted.filesWritten()))
                                  .containsExactly(2L, 2L, 0L);
                              assertThat(deleted.bytes()).isPositive();
                            })))
        .isZero();
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("3", "4");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "'format-version' = '1'",
        "'format-version' = '2'",
        "'format-version' = '3'",
        "'write.format.default' = 'orc'"
      })
  void theCutoffIsMidnightInTheBusinessZone(String property) {
    Job aging = lakeTable("t", "(id INT, ts TIMESTAMP) TBLPROPERTIES (" + property + ")");
    insert(
        aging,
        "1, TIMESTAMP '" + daysAgo(31) + " 23:59:59.999999'",
        "2, TIMESTAMP '" + daysAgo(30) + " 00:00:00'",
        "3, NULL");
    assertThat(retaining(aging, "30d").process().maintenance().rowsDeleted()).isEqualTo(1);
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("2", "3");
    assertThat(aging.process().maintenance().rowsDeleted()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "DATE|yyyy-MM-dd|NULL",
        "INT|yyyyMMdd|0",
        "DECIMAL(8,0)|yyyyMMdd|20001399",
        "STRING|yyyyMMdd|'2000'",
        "STRING|dd/MM/yyyy|'n/a'"
      })
  void aTimeMayBeSpeltAndWhatIsNoTimeStays(String type, String format, String noTime) {
    Job aging =
        retaining(lakeTable("t", "(id INT, ts " + type + ")"), "18mo")
            .option("time_format", format);
    LocalDate first = daysAgo(0).minusMonths(18);
    Function<LocalDate, String> cell =
        day -> "CAST('" + DateTimeFormatter.ofPattern(format).format(day) + "' AS " + type + ")";
    insert(
        aging,
        "1, " + cell.apply(first.minusDays(1)),
        "2, " + cell.apply(first),
        "3, " + noTime,
        "4, " + cell.apply(LocalDate.of(2001, 12, 31)));
    aging.process();
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("2", "3");
  }

  @Test
  void aMissingOrWrongFormatDeletesNothing() {
    Job aging = retaining(lakeTable("t", "(id INT, ts BIGINT)"), "7d");
    insert(aging, "1, " + DateTimeFormatter.BASIC_ISO_DATE.format(daysAgo(0)));
    assertFails(Fault.CONFIG, aging::process).hasMessageContaining("Say how it spells a time");
    assertFails(Fault.CONFIG, aging.option("time_format", "yyyyMMddHH")::process)
        .hasMessageContaining("is written so");
    assertFails(Fault.DATA, aging.option("time_format", "epoch_millis")::process)
        .hasMessageContaining("allow_empty");
    assertThat(aging.rows("id")).containsExactly("1");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void aTableThatStoppedLoadingIsEmptiedOnlyIfThatIsAllowed(int version) {
    Job declared =
        lakeTable(
            "t", "(id INT, ts TIMESTAMP) TBLPROPERTIES ('format-version' = '" + version + "')");
    insert(declared, "1, " + noon(100), "2, NULL", "3, TIMESTAMP '9999-12-31 00:00:00'");
    Job written =
        declared
            .aging()
            .sql(
                "DELETE FROM "
                    + declared.target()
                    + " WHERE ts < current_date() - INTERVAL 90 DAYS");
    for (Job aging : List.of(retaining(declared, "90d"), written)) {
      assertFails(Fault.DATA, aging::process)
          .hasMessageContainingAll(declared.target(), "allow_empty: true");
    }
    assertThat(declared.rows("id")).hasSize(3);
    declared.option("allow_empty", "true").process();
    assertThat(declared.rows("id")).containsExactlyInAnyOrder("2", "3");
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, upsert, false", "POSTGRESQL, append, false", "H2, upsert, true"})
  void theWatermarkHoldsAndAgedRowsStayGone(Server server, String mode, boolean written) {
    Job load =
        table(server, "events", "id INT PRIMARY KEY, born DATE, ts " + zoneless(server))
            .incr("ts")
            .set("write_mode", mode);
    source.execute(
        "INSERT INTO events VALUES (1, '"
            + daysAgo(200)
            + "', "
            + at("01:00:00")
            + "), (2, '"
            + daysAgo(1)
            + "', "
            + at("01:00:00")
            + ")");
    load.run();
    Watermark before = load.watermark().orElseThrow();
    Job aging =
        written
            ? load.aging()
                .sql(
                    "DELETE FROM %1$s WHERE BORN < date_sub(current_date(), 90); CALL iceberg.system.expire_snapshots('%1$s', now(), 1)"
                        .formatted(load.target()))
            : load.aging()
                .option("time_field", "born")
                .option("retain", "90d")
                .option("retain_snapshots", "0s");
    assertThat(aging.process().maintenance().filesDeleted()).isPositive();
    assertThat(load.table().snapshots()).hasSize(1);
    assertThat(load.watermark()).contains(before);

    source.execute("INSERT INTO events VALUES (3, '" + daysAgo(0) + "', " + at("02:00:00") + ")");
    LoadResult next = load.run();
    assertThat(next.window().isUnbounded()).isFalse();
    assertThat(next.notes()).anyMatch(note -> note.startsWith("Rows left out as aged"));
    assertThat(load.rows("id")).containsExactlyInAnyOrder("2", "3");
    load.fullRefresh();
    assertThat(load.rows("id")).containsExactlyInAnyOrder("2", "3");
    assertThat(load.strayFiles()).isEmpty();
  }

  @Test
  void onlyTheRowThatSetACutoffMovesItBack() {
    Job load = orders(Server.H2);
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', " + noon(50) + "), (2, 'a', " + noon(1) + ")");
    load.run();
    Job strict = retaining(load.aging(), "30d");
    strict.process();
    retaining(load.aging(), "90d").set("sub_code", "all_tables").process();
    load.run();
    assertThat(load.rows("id")).containsExactly("2");

    retaining(strict, "60d").process();
    load.run();
    assertThat(load.rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aDeleteUpToAFutureTimeKeepsNoLaterRowOut() {
    Job load = orders(Server.H2);
    source.execute("INSERT INTO orders VALUES (1, 'a', " + noon(1) + ")");
    load.run();
    Job written =
        load.aging()
            .option("allow_empty", "true")
            .sql("DELETE FROM " + load.target() + " WHERE ts < '2999-01-01'");
    assertThat(resultOf(Action.DELETE_ROWS, written.process()).note()).contains("brings them back");
    load.run();
    assertThat(load.rows("id")).containsExactly("1");
  }

  @Test
  void rollingTheAgingBackEndsItsCutoff() {
    Job load = orders(Server.H2);
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', " + noon(100) + "), (2, 'a', " + noon(1) + ")");
    long loaded = load.run().snapshotId();
    retaining(load.aging(), "90d").process();
    load.table().manageSnapshots().rollbackTo(loaded).commit();
    load.run();
    assertThat(load.rows("id")).containsExactlyInAnyOrder("1", "2");
  }

  @Test
  void aLoadBetweenAgingsReadAndItsCommitSurvives() {
    Job load = orders(Server.H2).incr("ts");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + noon(100)
            + "), (2, 'a', "
            + noon(3)
            + "), (3, 'a', "
            + noon(2)
            + ")");
    load.run();
    source.execute("UPDATE orders SET status = 'b', ts = " + noon(1) + " WHERE id = 2");
    retaining(load.aging(), "90d").beforePublish(load::run).process();
    assertThat(load.rows("id, status")).containsExactlyInAnyOrder("2|b", "3|a");
    assertThat(load.strayFiles()).isEmpty();
  }

  @Test
  void anAgingBetweenALoadsReadAndItsCommitBringsNoRowBack() {
    Job load = orders(Server.H2).incr("ts").option("retries", "1");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + noon(100)
            + "), (2, 'a', "
            + noon(3)
            + "), (3, 'a', "
            + noon(2)
            + ")");
    load.run();
    source.execute("UPDATE orders SET status = 'b', ts = " + noon(1) + " WHERE id = 2");
    load.beforePublish(retaining(load.aging(), "90d")::process).run();
    assertThat(load.rows("id, status")).containsExactlyInAnyOrder("2|b", "3|a");
  }

  @Test
  void anAgingThatAnotherOneOvertakesStartsAgain() {
    Job aging = lakeTable("t", "(id INT, ts TIMESTAMP)");
    insert(aging, "1, " + noon(100), "2, " + noon(50), "3, " + noon(1));
    Job other = retaining(aging.aging(), "90d").option("retain_snapshots", "0s");
    assertThat(retaining(aging, "30d").beforePublish(other::process).process().notes())
        .singleElement()
        .asString()
        .contains("Attempt 1 failed", "snapshots expired");
    assertThat(aging.rows("id")).containsExactly("3");
  }

  @Test
  void aWrittenDeleteMeansWhatItDoesInSpark() {
    Job aging = lakeTable("t", "(id INT, status STRING)");
    insert(aging, "1, 'old'", "2, 'OLD'", "3, NULL", "4, 'x'", "5, 'new'");
    aging
        .parameter("state", "old")
        .sql(
            "USE iceberg."
                + source.name()
                + "; DELETE FROM t AS a WHERE lower(a.status) = ${state}; DELETE FROM t WHERE id IN (SELECT max(id) - 1 FROM "
                + aging.target()
                + ")");
    assertThat(aging.process().maintenance().results())
        .extracting(MaintenanceResult::rows)
        .containsExactly(2L, 1L);
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("3", "5");
    assertFails(Fault.DATA, aging.sql("DELETE FROM " + aging.target())::process)
        .hasMessageContaining("allow_empty");
    aging.option("allow_empty", "true").process();
    assertThat(aging.rows("id")).isEmpty();
  }

  @Test
  void aPatternCoversANamespaceAndOneFailureStopsNoOther() {
    Job stopped = lakeTable("a", "(id INT, ts TIMESTAMP)");
    Job current = lakeTable("b", "(id INT, TS DATE)");
    Job undated = lakeTable("c", "(id INT)");
    insert(stopped, "1, " + noon(100));
    insert(current, "1, " + noon(100), "2, " + noon(1));
    insert(undated, "1");
    Job all = retaining(stopped.aging().into("*"), "90d");
    assertFails(Fault.DATA, all::process).hasMessageContaining(stopped.target());
    assertThat(current.rows("id")).containsExactly("2");
    assertThat(all.option("allow_empty", "true").process().notes())
        .containsExactly("These tables have no column ts, so they keep all their rows: c.");
    assertThat(undated.rows("id")).containsExactly("1");
    assertFails(Fault.CONFIG, all.option("time_field", "tss")::process)
        .hasMessageContaining("none of the 3 tables");
  }

  @ParameterizedTest
  @CsvSource({"1, day(ts), false", "1, ts, true", "2, ts, true"})
  void thePartitionOfNullsStays(int version, String partition, boolean written) {
    Job aging =
        lakeTable(
            "t",
            "(id INT, ts TIMESTAMP) PARTITIONED BY ("
                + partition
                + ") TBLPROPERTIES ('format-version' = '"
                + version
                + "')");
    insert(aging, "1, " + noon(100), "2, " + noon(1), "3, NULL");
    (written
            ? aging.sql("DELETE FROM " + aging.target() + " WHERE ts < " + noon(90) + " -- old")
            : retaining(aging, "90d"))
        .process();
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("2", "3");
  }

  @Test
  void thePartitionOfNullsStaysUnderAnyCondition() {
    Job aging =
        lakeTable("t", "(id INT, n INT) PARTITIONED BY (n) TBLPROPERTIES ('format-version' = '1')");
    insert(aging, "1, 1", "2, 5", "3, NULL", "4, 9");
    aging.sql("DELETE FROM " + aging.target() + " WHERE n < 2 OR n = 9").process();
    assertThat(aging.rows("id")).containsExactlyInAnyOrder("2", "3");
  }
}
