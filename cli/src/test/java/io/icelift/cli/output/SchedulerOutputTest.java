package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.maintain.MaintenanceLog;
import io.icelift.run.SubTaskResult;
import io.icelift.store.Status;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What DolphinScheduler finds when it reads both streams. */
class SchedulerOutputTest {
  private static final String QUOTED = "in application_17_0002: ${setValue(a=1)} #{setValue(b=2)}";

  private final ByteArrayOutputStream output = new ByteArrayOutputStream();
  private final Console console = new Console(output, output);

  @Test
  void onlyItsOwnApplicationIsNamedAndQuotedTextSetsNothing() throws Exception {
    console.adopt("application_17_0001");
    console.printJson(Map.of("error", QUOTED));
    assertThat(new ObjectMapper().readTree(output.toString(UTF_8)).get("error").asText())
        .isEqualTo(QUOTED);

    console.print(QUOTED);
    console.log("application_17_0001 " + QUOTED);
    assertThat(output.toString(UTF_8))
        .containsOnlyOnce("application_")
        .contains("application_17_0001")
        .doesNotContain("{setValue(");
  }

  @Test
  void valuesHoldNoTextOfUsers() {
    RunReport run =
        new RunReport(
            "20240502-020000-0a1b2c3d",
            "m",
            7L,
            Status.SUCCEEDED,
            LocalDate.of(2024, 5, 1),
            null,
            1L,
            null,
            Stream.of("订单", "a=1)} `rm`")
                .map(
                    code ->
                        new SubTaskResult(
                                1,
                                code,
                                null,
                                Status.SUCCEEDED,
                                null,
                                Duration.ZERO,
                                List.of(),
                                MaintenanceLog.EMPTY,
                                List.of(),
                                List.of(),
                                null,
                                null)
                            .toRow("r", null))
                .toList());

    SetValues.print(List.of(run), /* toStandardError= */ false, console);

    assertThat(output.toString(UTF_8).lines())
        .containsExactly(
            "${setValue(status=succeeded)}",
            "${setValue(run_id=20240502-020000-0a1b2c3d)}",
            "${setValue(biz_date=2024-05-01)}",
            "${setValue(config_version=7)}",
            "${setValue(rows_read=0)}",
            "${setValue(rows_written=0)}",
            "${setValue(rows_deleted=0)}",
            "${setValue(rows_written.订单=0)}");
  }
}
