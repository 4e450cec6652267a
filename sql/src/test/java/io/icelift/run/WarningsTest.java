package io.icelift.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.alert.Alerts;
import io.icelift.migration.OnConfigServers;
import io.icelift.testkit.Server;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class WarningsTest {
  @OnConfigServers
  void anUnusualCountReachesTheHistoryAndTheAlert(Server server) throws IOException {
    try (RunnerFixture task = new RunnerFixture(server);
        Webhook webhook = new Webhook()) {
      task.sub("shrunk").sub("steady");
      Alerts alerts = new Alerts(webhook.uri());
      for (int i = 0; i < 5; i++) {
        alerts.reporting("m", task::run);
      }
      assertThat(webhook.bodies()).isEmpty();
      task.database.execute(
          "UPDATE t_etl_v2_sub_run SET rows_read = 4000 WHERE sub_code = 'shrunk'");

      RunResult result = alerts.reporting("m", task::run);

      String warning =
          "Unusual row count: it read 3 rows, while its last 5 loads mostly read 4,000.";
      assertThat(result.exitStatus()).isZero();
      assertThat(task.recorded(result).subTasks())
          .satisfiesExactly(
              shrunk ->
                  assertThat(shrunk.warnings()).singleElement().asString().startsWith(warning),
              steady -> assertThat(steady.warnings()).isEmpty());
      assertThat(webhook.bodies())
          .singleElement()
          .asString()
          .contains("run_warned", "shrunk: " + warning);

      task.database.execute("UPDATE t_etl_v2_run SET range_from = '1' WHERE run_number <= 2");
      assertThat(task.run().subTasks().get(0).warnings()).as("backfills are no history").isEmpty();
    }
  }

  @Test
  void checksThatNoLoadWouldRunAreRefused() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      task.sub(
          "a", "custom_sql = 'DELETE FROM lake.ods.a'", "options = 'checks: [{not_null: id}]'");
      task.run();
      assertThat(task.problems).singleElement().asString().contains("this sub-task makes none");
    }
  }
}
