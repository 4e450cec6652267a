package io.icelift.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.store.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BizDatesTest {
  private final List<String> ran = new ArrayList<>();

  @Test
  void runsTheDaysAscending() {
    BizDates.Outcome outcome = run("20240228 .. 2024-03-01", "");

    assertThat(ran).containsExactly("2024-02-28", "2024-02-29", "2024-03-01");
    assertThat(outcome.exitStatus()).isZero();
  }

  @Test
  void stopsAtTheFirstDayThatFails() {
    BizDates.Outcome outcome = run("2024-02-28..2024-03-01", "2024-02-29");

    assertThat(ran).containsExactly("2024-02-28", "2024-02-29");
    assertThat(outcome.exitStatus()).isOne();
  }

  @Test
  void refusesWhatIsNoRange() {
    assertThatThrownBy(() -> BizDates.parse("2024-03-02..2024-03-01"))
        .hasMessageContaining("backwards");
    assertThatThrownBy(() -> BizDates.parse("2024-03-02..")).hasMessageContaining("each side");
    assertThatThrownBy(() -> BizDates.parse("0224-03-01..2024-03-02"))
        .hasMessageContaining("3660 days");
  }

  private BizDates.Outcome run(String range, String failing) {
    return BizDates.parse(range)
        .runEach(
            RunRequest.of("main"),
            request -> {
              String day = String.valueOf(request.bizDate());
              ran.add(day);
              return new RunResult(
                  "main",
                  day,
                  1L,
                  day.equals(failing) ? Status.FAILED : Status.SUCCEEDED,
                  request.bizDate(),
                  null,
                  Duration.ZERO,
                  List.of(),
                  null,
                  false);
            },
            ran::add);
  }
}
