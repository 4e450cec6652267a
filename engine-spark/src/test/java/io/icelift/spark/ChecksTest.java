package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.apache.spark.sql.catalyst.rules.RuleExecutor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChecksTest extends LoadTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void judgeTheOldRowsThatStayTogetherWithTheNewOnes(String formatVersion) {
    Job job =
        table(
                Server.MYSQL,
                "users",
                "id INT PRIMARY KEY, `e.mail` VARCHAR(20), status VARCHAR(9), ts DATETIME")
            .incr("ts")
            .option("lookback", "0s")
            .option("table_properties", "{format-version: " + formatVersion + "}");
    source.execute(
        "INSERT INTO users VALUES (1, 'a', NULL, %1$s), (2, 'b', 'odd', %1$s), (3, 'c', 'ok', %1$s), (4, NULL, 'ok', %1$s), (5, NULL, 'ok', %2$s)"
            .formatted(at("01:00:00"), at("02:00:00")));
    job.run();
    job.option(
        "checks", "[{not_null: STATUS}, {unique: e.mail}, {accepted_values: {status: [ok]}}]");

    assertFails(Fault.DATA, job::run)
        .as("a load that changes nothing")
        .hasMessageContaining("would fail 2 of 3 checks, so nothing was published")
        .hasMessageContaining("Check not_null STATUS: NULL in 1 row.\n  id = 1, status = NULL")
        .hasMessageEndingWith("another value in 1 row.\n  id = 2, status = 'odd'");

    source.execute(
        "UPDATE users SET status = 'ok', ts = " + at("03:00:00") + " WHERE id = 1",
        "INSERT INTO users VALUES (6, 'c', 'ok', " + at("03:00:00") + ")");
    var watermark = job.watermark();
    assertFails(Fault.DATA, job::run)
        .hasMessageNotContaining("not_null")
        .hasMessageContaining("1 value in more than one row.\n  e.mail = 'c', rows = 2");
    assertThat(job.rows("id")).hasSize(5);
    assertThat(job.watermark()).isEqualTo(watermark);
    assertThat(job.strayFiles()).isEmpty();

    job.option(
        "checks",
        "[{accepted_values: {status: [ok]}, severity: warn}, {row_count: {min: 6, max: 6}}]");
    assertThat(job.process().warnings())
        .singleElement()
        .asString()
        .endsWith("id = 2, status = 'odd'");

    // The first file now has deletes from the last load and from this one.
    source.execute(
        "UPDATE users SET status = 'ok', `e.mail` = id, ts = "
            + at("04:00:00")
            + " WHERE id IN (2, 3)");
    job.option(
        "checks",
        "[{not_null: status}, {unique: e.mail}, {unique: [id, status]}, {accepted_values: {status: [ok], id: [1, 2, 3, 4, 5, 6]}}, {row_count: {min: 6, max: 6}}]");
    long rules = catalystRules();
    assertThat(job.run().notes()).contains("Checks passed: 6 of 6.");
    assertThat(catalystRules()).isEqualTo(rules);
    assertEqualsSource(job, "users", "id, status");
  }

  @Test
  void aMistypedConditionIsStoppedBeforeItDeletes() {
    Job job =
        orders(Server.POSTGRESQL)
            .incr("ts")
            .sql("status <> 'X'")
            .option("checks", "[{row_count: {max_drop: 20%}}]");
    source.execute(
        "INSERT INTO orders SELECT n, CASE WHEN n <= 2 THEN 'Y' ELSE 'A' END, %s FROM generate_series(1, 10) n"
            .formatted(at("01:00:00")));
    job.run();

    assertFails(Fault.DATA, job.sql("status = 'Y'")::run)
        .hasMessageEndingWith("Check row_count: 2 rows, down 80.0% from 10, and max_drop is 20%.");
    assertThat(job.sql("status <> 'Y'").run().rowsDeleted()).as("exactly the limit").isEqualTo(2);
  }

  @Test
  void aReplaceIsJudgedWithoutTheRowsThatItClears() {
    Job job =
        table(Server.MYSQL, "t", "id INT, day DATE, price DECIMAL(5, 2), paid BIT(1)")
            .set("partition_by", "day");
    source.execute("INSERT INTO t VALUES (1, '2024-03-01', 1.5, 1), (2, '2024-03-02', 2, 1)");
    job.option(
        "checks",
        "[{unique: id}, {row_count: {max: 2}}, {accepted_values: {day: [2024-03-01, 2024-03-02], price: [1.5, 2], paid: [true]}}]");
    job.run();
    job.run();
    job.sql("day = ${biz_date}").option("replace_where", "day = ${biz_date}").run();

    source.execute("UPDATE t SET id = 2");
    assertFails(Fault.DATA, job::run).hasMessageEndingWith("id = 2, rows = 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"${biz_date}", "${biz_date:yyyyMMdd}"})
  void aSnapshotIsJudgedAloneAndAgainstTheOneBeforeIt(String date) {
    Job job =
        orders(Server.MYSQL)
            .set("write_mode", "snapshot")
            .option("add_columns", "{dt: '" + date + "'}");
    source.execute("INSERT INTO orders VALUES (1, NULL, NOW()), (2, 'a', NULL), (3, 'a', NULL)");
    job.option("checks", "[{row_count: {max_drop: 20%}}]").on("2024-03-01").forced();

    source.execute("UPDATE orders SET status = 'a'", "INSERT INTO orders VALUES (4, 'a', NULL)");
    job.option(
        "checks",
        "[{unique: id}, {not_null: status}, {row_count: {min: 3, max: 4, max_drop: 20%}}, {freshness: {ts: 48h}}, {sql: 'SELECT id FROM ${target} GROUP BY id HAVING count(*) > 1'}]");
    job.on("2024-03-02").forced();

    source.execute("DELETE FROM orders WHERE id < 3");
    assertFails(Fault.DATA, job.on("2024-03-05")::forced)
        .hasMessageContainingAll(
            "fail 2 of 5", "2 rows, below the min of 3, down 50.0% from 4,", "Check freshness");
  }

  @Test
  void maxDropGoesByTheRowsWithinReplaceWhere() {
    Job job = orders(Server.POSTGRESQL);
    source.execute("INSERT INTO orders SELECT n, 'a', NULL FROM generate_series(1, 100) n");
    job.run();
    job.option("replace_where", "id <= 10")
        .option("checks", "[{row_count: {min: 50, max_drop: 20%}}]");

    assertFails(Fault.DATA, job.sql("id <= 2")::run)
        .hasMessageEndingWith(
            "92 rows, down 80.0% from 10 within replace_where, and max_drop is 20%.");
    assertThat(job.sql("id <= 8").run().rowsWritten()).isEqualTo(8);
  }

  @Test
  void freshnessGoesByTheLatestValueThatStaysAndIsNoPlaceholder() {
    LocalDateTime now = LocalDateTime.now(TestLake.ZONE).truncatedTo(ChronoUnit.SECONDS);
    Job job = orders(Server.MYSQL).set("write_mode", "upsert").option("sync_deletes", "true");
    job.option("checks", "[{freshness: {ts: 2h}}]");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', '%s'), (2, 'a', '%s')"
            .formatted(now.minusHours(3), now.minusHours(1)));
    job.run();

    source.execute("UPDATE orders SET ts = '2099-01-01' WHERE id = 2");
    assertFails(Fault.DATA, job::run)
        .hasMessageContaining(
            "the latest value is " + now.minusHours(3).toString().replace('T', ' '))
        .hasMessageEndingWith("more than 2h ago.");
  }

  @Test
  void aQuerySeesTheUnpublishedRowsAndMayJoinOtherTables() {
    Job job = orders(Server.MYSQL);
    table(Server.MYSQL, "known", "status VARCHAR(20)");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', NULL), (2, 'b', NULL)",
        "INSERT INTO known VALUES ('a')");
    job.option(
        "checks",
        "[{name: known, sql: 'SELECT id, status FROM ${target} o ANTI JOIN shop.known USING (status)'}, {sql: 'SELECT nope FROM ${target}', severity: warn}]");

    assertFails(Fault.DATA, job::run)
        .hasMessageEndingWith("Check known: the query gives 1 row.\n  id = 2, status = 'b'");
    assertThat(job.strayFiles()).isEmpty();

    source.execute("INSERT INTO known VALUES ('b')");
    long rules = catalystRules();
    assertThat(job.process().warnings())
        .singleElement()
        .asString()
        .contains("sql (entry 2)", "`nope` cannot be resolved");
    assertThat(catalystRules()).isGreaterThan(rules);
  }

  @Test
  void aCheckThatDoesNotFitIsRefusedBeforeARowIsRead() {
    Job job = orders(Server.H2);
    for (List<String> wrong :
        List.of(
            List.of("{not_null: statsu}", "Did you mean 'status'?"),
            List.of("{freshness: {id: 1h}}", "Choose a date or timestamp column"),
            List.of("{accepted_values: {id: [one]}}", "'one' is no value of id"),
            List.of("{sql: 'SELECT * FROM ${target} JOIN ${source}'}", "${source}"))) {
      assertFails(Fault.CONFIG, job.option("checks", wrong.get(0))::run)
          .hasMessageContaining(wrong.get(1));
    }
    assertFails(Fault.DATA, job.option("checks", "[{unique: id}, {row_count: {min: 1}}]")::run)
        .hasMessageEndingWith("0 rows, below the min of 1.");
  }

  /** How often Catalyst has applied a rule. */
  private static long catalystRules() {
    return RuleExecutor.getCurrentMetrics().numRuns();
  }
}
