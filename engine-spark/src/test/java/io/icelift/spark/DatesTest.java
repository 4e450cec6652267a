package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import java.time.LocalDate;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatesTest extends LoadTestBase {
  private final LocalDate today = LocalDate.now(TestLake.ZONE);

  @Test
  void keepsASnapshotForEachDay() {
    Job job = orders(Server.MYSQL).set("write_mode", "snapshot").on("2024-03-01");
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL), (2, 'a', NULL)");
    assertFails(Fault.CONFIG, job::run).hasMessageContaining("--force");
    assertFails(Fault.CONFIG, job.on(today.plusDays(9).toString())::run)
        .hasMessageContaining("--force");
    assertFails(Fault.CONFIG, job.sql("SELECT id, 1 AS dt FROM ${source}")::forced)
        .hasMessageContaining("one already");
    job.sql(null).on("2024-03-01").forced();

    job.on(today.toString()).run();
    source.execute("DELETE FROM orders WHERE id = 2");
    job.run();
    job.fullRefresh();

    assertThat(job.rows("dt, id"))
        .containsExactlyInAnyOrder("2024-03-01|1", "2024-03-01|2", today + "|1");
    assertThat(job.table().spec().fields()).map(field -> field.name()).containsExactly("dt");
    assertFails(Fault.CONFIG, job.option("mask", "{status: set_null}")::run)
        .hasMessageContaining("--full-refresh");
    assertThat(job.fullRefresh().notes())
        .anyMatch(note -> note.contains("Rows that this load does not replace"));
  }

  @Test
  void tellsHowToMaskANumberThatEarlierDaysHold() {
    Job job =
        table(Server.MYSQL, "people", "id INT PRIMARY KEY, phone BIGINT")
            .set("write_mode", "snapshot");
    source.execute("INSERT INTO people VALUES (1, 13812345678)");
    job.forced();

    job.on(today.toString()).option("mask", "{phone: phone}");
    assertFails(Fault.CONFIG, job::fullRefresh).hasMessageContaining("DROP COLUMN");
    TestLake.sql("ALTER TABLE " + job.target() + " DROP COLUMN phone");
    job.run();

    assertThat(job.rows("phone")).containsExactlyInAnyOrder("NULL", "138****5678");
  }

  @Test
  void snapshotsUnderADateAsTextBesideAnotherSubTask() {
    Job east = orders(Server.POSTGRESQL);
    Job west = new Job(source, "orders").set("sub_code", "west").beside(east);
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL)");
    assertFails(Fault.CONFIG, east.set("write_mode", "snapshot")::forced)
        .hasMessageContaining("replace_where");
    Map.of("east", east, "west", west)
        .forEach(
            (region, job) ->
                job.set("write_mode", "snapshot")
                    .option("replace_where", "region = '" + region + "'")
                    .option("add_columns", "{dt: '${biz_date:yyyyMMdd}', region: " + region + "}"));

    east.forced();
    west.forced();
    east.forced();

    assertThat(east.rows("dt, region")).containsExactlyInAnyOrder("20240301|east", "20240301|west");
  }

  @Test
  void refusesToReplaceATableWithAnOlderDate() {
    Job job = orders(Server.MYSQL).sql("ts < ${biz_date}");
    source.execute("INSERT INTO orders VALUES (1, 'a', '2024-01-01'), (2, 'a', '2024-03-01')");
    job.on("2024-03-02").run();
    job.run();

    assertFails(Fault.CONFIG, job.on("2024-03-01")::run)
        .hasMessageContaining("holds biz_date 2024-03-02");
    assertFails(Fault.CONFIG, job.set("sub_code", "renamed")::run)
        .hasMessageContaining("holds biz_date 2024-03-02");
    assertThat(job.rows("id")).hasSize(2);
    job.forced();
    assertThat(job.rows("id")).hasSize(1);

    job.sql(null).on("2024-01-01").run();
    job.option("add_columns", "{day: '${biz_date}'}").run();
    assertFails(Fault.CONFIG, job.on("2023-12-31")::run).hasMessageContaining("--force");
    job.option("replace_where", "day = ${biz_date}").run();
    assertThat(job.rows("id")).hasSize(4);
  }
}
