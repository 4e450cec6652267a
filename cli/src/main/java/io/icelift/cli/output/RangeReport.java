package io.icelift.cli.output;

import static java.util.stream.Collectors.joining;

import io.icelift.run.BizDates;
import io.icelift.store.Status;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The runs of a range of business dates, oldest first.
 *
 * @param datesLeft the {@code --biz-date} with which to go on; null if no day is left
 */
public record RangeReport(List<RunReport> runs, @Nullable String datesLeft) {
  public static RangeReport of(BizDates range, List<RunReport> runs) {
    LocalDate next =
        range
            .first()
            .plusDays(runs.stream().filter(run -> run.status() == Status.SUCCEEDED).count());
    boolean done = next.isAfter(range.last()) || runs.get(0).status() == Status.SKIPPED;
    return new RangeReport(runs, done ? null : next + ".." + range.last());
  }

  @Override
  public String toString() {
    return runs.stream()
            .map(
                run -> (run.bizDate() == null ? "" : "Business date " + run.bizDate() + "\n") + run)
            .collect(joining("\n\n"))
        + advice().map("\n\n"::concat).orElse("");
  }

  /** Empty if no day is left. */
  public Optional<String> advice() {
    return Optional.ofNullable(datesLeft)
        .map("The range is unfinished. Go on with --biz-date "::concat);
  }
}
