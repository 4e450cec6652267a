package io.icelift.store;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Cancellation;
import io.icelift.migration.OnConfigServers;
import io.icelift.migration.TestDatabase;
import io.icelift.testkit.Server;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

class ActivityTest {
  @OnConfigServers
  void retentionDeletesOldRunsButForEachTasksLatest(Server server) {
    try (TestDatabase database = TestDatabase.migrated(server)) {
      addRuns(database, "busy", 1, 70, "2020-01-01");
      addRuns(database, "busy", 71, 110, "2020-03-01");
      addRuns(database, "idle", 1, 33, "2020-01-01");
      addRuns(database, "stuck", 1, 35, "2020-01-01");
      database.execute(
          "UPDATE t_etl_v2_run SET resumes = 'stuck2' WHERE main_key = 'stuck' AND run_number > 2");
      Activity activity = new Activity(database.open());

      assertThat(
              activity.deleteRunsBefore(Instant.parse("2020-02-01T00:00:00Z"), new Cancellation()))
          .isEqualTo(74);

      assertThat(
              database.query(
                  "SELECT main_key, MIN(run_number), COUNT(*) FROM t_etl_v2_run GROUP BY main_key ORDER BY 1"))
          .containsExactly("busy|71|40", "idle|4|30", "stuck|2|34");
      assertThat(database.query("SELECT COUNT(*) FROM t_etl_v2_sub_run")).containsExactly("208");
      assertThat(activity.recent(2).get("idle"))
          .extracting(RunRow::runNumber)
          .containsExactly(33L, 32L);
      assertThat(activity.counts("Idle", 33, null))
          .containsExactly(new Activity.Counts(33, 6, 4, 2, 1));
      assertThat(activity.counts("Idle", 33, "A"))
          .containsExactly(new Activity.Counts(33, 3, 2, 1, 0));
    }
  }

  private static void addRuns(TestDatabase database, String task, int first, int last, String day) {
    database.execute(
        "INSERT INTO t_etl_v2_run (run_id, main_code, main_key, run_number, config_version, biz_date, parameters, sub_codes, full_refresh, dry_run, started_at, status) VALUES "
            + IntStream.rangeClosed(first, last)
                .mapToObj(
                    i ->
                        "('%1$s%2$d', '%1$s', '%1$s', %2$d, 1, '%3$s', '{}', '[]', FALSE, FALSE, '%3$s 00:00:00', 'FAILED')"
                            .formatted(task, i, day))
                .collect(joining(", ")));
    for (String sub : List.of("1, 'a', 'SUCCEEDED'", "2, 'b', 'FAILED'")) {
      database.execute(
          "INSERT INTO t_etl_v2_sub_run (run_id, step, sub_code, status, rows_read, rows_written, rows_deleted, invalid_values, files_deleted, bytes_deleted, maintenance, notes, warnings)"
              + " SELECT run_id, %s, 3, 2, 1, 0, 0, 0, '[]', '[]', '[]' FROM t_etl_v2_run WHERE main_key = '%s' AND run_number >= %d"
                  .formatted(sub, task, first));
    }
  }
}
