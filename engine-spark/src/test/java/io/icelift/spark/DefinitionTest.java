package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import io.icelift.watermark.Watermark;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DefinitionTest extends LoadTestBase {
  private Job job;

  @BeforeEach
  void loadThreeOrders() {
    job = orders(Server.H2).incr("ts").sql("status <> 'b'");
    source.execute(
        "INSERT INTO orders VALUES (1, 'a', "
            + at("01:00:00")
            + "), (2, 'b', "
            + at("02:00:00")
            + "), (3, 'c', "
            + at("03:00:00")
            + "), (4, 'd', "
            + at("10:00:00")
            + ")");
    job.run();
  }

  @Test
  void aChangedConditionRereadsAndKeepsRowsThatTheSourceHasLost() {
    source.execute("DELETE FROM orders WHERE id = 3");
    assertThat(job.sql("status <> 'a'").run().notes())
        .anyMatch(note -> note.startsWith("Read the whole source"));
    assertThat(job.rows("id")).containsExactlyInAnyOrder("2", "3", "4");
    assertThat(job.run().rowsRead()).isEqualTo(1);
  }

  @Test
  void spacingAndCommentsAreNoChange() {
    assertThat(job.sql("WHERE status\r\n <> 'b' -- not these\r\n;").run().rowsRead()).isEqualTo(1);
  }

  @Test
  void onChangeKeepSkipsTheReread() {
    job.sql("").option("on_change", "keep").run();
    assertThat(job.rows("id")).containsExactlyInAnyOrder("1", "3", "4");
  }

  @Test
  void aChangedKeyNeedsAFullRefresh() {
    assertFails(Fault.CONFIG, () -> job.set("key_fields", "status").run())
        .hasMessageContainingAll("[id] to [status]", "--full-refresh");
    job.fullRefresh();
    assertThat(job.run().rowsRead()).isEqualTo(1);
    assertThat(job.rows("id")).containsExactlyInAnyOrder("1", "3", "4");
  }

  @Test
  void aBackfillLoadsItsRangeAndLeavesTheWatermark() {
    Watermark before = job.watermark().orElseThrow();
    source.execute(
        "UPDATE orders SET status = 'fixed'",
        "INSERT INTO orders VALUES (5, 'e', '2024-05-02 00:00:00')");
    job.backfill("2024-05-01 02:00", "2024-05-01 03:00");
    assertThat(job.rows("id, status"))
        .containsExactlyInAnyOrder("1|a", "2|fixed", "3|fixed", "4|d");
    assertThat(job.backfill("20240501", "20240501").rowsRead()).isEqualTo(4);
    assertThat(job.watermark()).contains(before);
    assertFails(Fault.CONFIG, () -> job.backfill("yesterday", null))
        .hasMessageContainingAll("--from 'yesterday'", "yyyy-MM-dd");
  }

  @Test
  void aBackfillDoesNotHideAChangedDefinition() {
    job.sql("").backfill("2024-05-01 10:00", null);
    job.run();
    assertEqualsSource(job, "orders", "id, status");
  }
}
