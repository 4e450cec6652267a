package io.icelift.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.LoadResult;
import io.icelift.config.TableName;
import io.icelift.config.WriteMode;
import io.icelift.maintain.MaintenanceLog;
import io.icelift.run.RunResult;
import io.icelift.run.SubTaskResult;
import io.icelift.store.Status;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunReportTest {
  @Test
  void followsTheTableWithEachNoteAndError() {
    LoadResult load =
        new LoadResult(WriteMode.UPSERT, null, 12000, 30, 4, 0, 7L, null, List.of("Reread."));
    TableName target = TableName.of(List.of("lake", "ods", "t"));
    Duration time = Duration.ofSeconds(75);
    List<SubTaskResult> subTasks =
        List.of(
            new SubTaskResult(
                1,
                "订单",
                target,
                Status.SUCCEEDED,
                Instant.EPOCH,
                time,
                List.of(load),
                MaintenanceLog.EMPTY,
                List.of(),
                List.of("Few rows."),
                null,
                null),
            new SubTaskResult(
                2,
                "b",
                null,
                Status.FAILED,
                null,
                Duration.ZERO,
                List.of(),
                MaintenanceLog.EMPTY,
                List.of(),
                List.of(),
                "One.\nTwo.",
                null));
    RunResult run =
        new RunResult(
            "m", "r1", 3L, Status.FAILED, LocalDate.EPOCH, "app", time, subTasks, null, false);

    assertThat(RunReport.of(run))
        .hasToString(
            """
            sub-task  status     mode      read  written  deleted   time  target
            --------  ---------  ------  ------  -------  -------  -----  ----------
            订单      succeeded  upsert  12,000       30        4  1m15s  lake.ods.t
            b         failed

            订单 warning: Few rows.
            订单 note: Reread.
            b failed: One.
              Two.
            Run r1 of m, config version 3: failed after 1m15s, with 1 warning.""");
  }
}
