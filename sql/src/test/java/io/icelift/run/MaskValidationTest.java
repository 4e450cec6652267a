package io.icelift.run;

import static io.icelift.run.RunnerFixture.processor;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.EtlSubTaskConfig;
import io.icelift.IEngineSession;
import io.icelift.column.Mask;
import io.icelift.testkit.Server;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MaskValidationTest {
  /** Succeeds if its row has the main task's mask for a, and its own for c. */
  public static class Masking extends Processors.Plain {
    @Override
    public boolean appliesMasks() {
      return true;
    }

    @Override
    public void execute(IEngineSession session, EtlSubTaskConfig config) {
      assertThat(config.options().columnOptions().masks())
          .isEqualTo(Map.of("a", Mask.PHONE, "c", Mask.DROP));
    }
  }

  @Test
  void aMaskIsNeverLostOnTheWayToItsProcessor() {
    try (RunnerFixture task = new RunnerFixture(Server.H2)) {
      task.setMain("options = 'mask: {a: phone, b: email}'");
      task.sub("merged", processor(Masking.class), "options = 'mask: {B: none, c: drop}'")
          .sub("unset", processor(Processors.Plain.class), "options = 'mask: null'")
          .sub("ignoring", processor(Processors.Colouring.class))
          .sub("blank", processor(Masking.class), "options = 'mask: {c: \"\"}'")
          .sub("key", processor(Masking.class), "options = 'mask_key: hunter2hunter2hunter2'");

      assertThat(RunnerFixture.outcomes(task.run()))
          .startsWith("merged SUCCEEDED", "unset SUCCEEDED");
      assertThat(task.problems)
          .zipSatisfy(
              List.of(
                  "ignoring: .*Colouring would ignore it",
                  "blank: options.mask.c is blank",
                  "key: options.mask_key '\\*\\*\\*'"),
              (problem, pattern) -> assertThat(problem).containsPattern(pattern));
    }
  }
}
