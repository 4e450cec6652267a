package io.icelift.preview;

import io.icelift.check.CheckResult;
import io.icelift.engine.Sample;
import java.util.List;

/** What a sub-task makes of a sample of its rows. */
public record Trial(String mainCode, String subCode, List<Load> loads) {
  /** The most rows that a sample may have. */
  public static final int MOST_ROWS = 100_000;

  public Trial {
    loads = List.copyOf(loads);
  }

  /**
   * One of its loads.
   *
   * @param sampled how many rows were made and checked
   * @param rows the first of them
   */
  public record Load(
      LoadOutline plan, int sampled, Sample rows, List<CheckResult> checks, List<String> caveats) {
    public Load {
      checks = List.copyOf(checks);
      caveats = List.copyOf(caveats);
    }
  }

  public int exitStatus() {
    return loads.stream()
            .flatMap(load -> load.checks().stream())
            .anyMatch(check -> check.verdict() == CheckResult.Verdict.FAILED)
        ? 1
        : 0;
  }
}
