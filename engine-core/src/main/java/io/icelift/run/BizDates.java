package io.icelift.run;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.store.Status;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What {@code --biz-date} names: one day, or the days from one to another. Both ends count. */
public record BizDates(LocalDate first, LocalDate last) {
  private static final int MOST_DAYS = 3660;

  /**
   * The runs of a range.
   *
   * @param explanation why the last day failed, or had nothing to do
   */
  public record Outcome(List<RunResult> runs, @Nullable String explanation, int exitStatus) {
    public Outcome {
      runs = List.copyOf(runs);
    }

    /** Once a day has run, the statuses that say that nothing ran do not apply. */
    public static Outcome after(List<RunResult> runs) {
      RunResult last = runs.get(runs.size() - 1);
      return new Outcome(
          runs,
          last.explanation(),
          runs.size() == 1 ? last.exitStatus() : Math.min(1, last.exitStatus()));
    }
  }

  public BizDates {
    if (first.isAfter(last)) {
      throw usage(
          "--biz-date " + first + ".." + last + " runs backwards. Write the earlier day first.");
    }
    if (ChronoUnit.DAYS.between(first, last) >= MOST_DAYS) {
      throw usage(
          "--biz-date "
              + first
              + ".."
              + last
              + " has more than "
              + MOST_DAYS
              + " days. Check the years, or split it.");
    }
  }

  public static boolean isRange(String text) {
    return text.contains("..");
  }

  /** Reads {@code D} or {@code A..B}. */
  public static BizDates parse(String text) {
    String[] ends = text.split("\\.\\.", 2);
    try {
      return new BizDates(day(ends[0]), day(ends[ends.length - 1]));
    } catch (DateTimeParseException e) {
      throw new IceliftException(
          Fault.USAGE,
          "--biz-date '"
              + text
              + "' is not a date. Write yyyy-MM-dd or yyyyMMdd"
              + (isRange(text) ? " on each side of the two dots." : "."),
          e);
    }
  }

  /**
   * Runs the request once for each day, oldest first. It stops at the first day that does not
   * succeed, since later ones may build on it.
   *
   * @param errors is told what kept a later day from starting
   */
  public Outcome runEach(
      RunRequest request, Function<RunRequest, RunResult> runner, Consumer<String> errors) {
    if (request.fullRefresh() && !first.equals(last)) {
      throw usage(
          "--full-refresh with a range of dates would have each day wipe out the one before. Refresh with the first day, then run the others.");
    }
    List<RunResult> runs = new ArrayList<>(List.of(runner.apply(request.on(first))));
    while (runs.get(runs.size() - 1).status() == Status.SUCCEEDED
        && !first.plusDays(runs.size()).isAfter(last)) {
      try {
        runs.add(runner.apply(request.on(first.plusDays(runs.size()))));
      } catch (IceliftException e) {
        errors.accept("error: " + e.getMessage());
        return new Outcome(runs, e.getMessage(), 1);
      }
    }
    return Outcome.after(runs);
  }

  private static LocalDate day(String text) {
    // The basic form has no room for a sign, and so no year after 9999.
    return LocalDate.parse(
        text.strip().replaceFirst("^(\\d{4})-(\\d\\d)-", "$1$2"), DateTimeFormatter.BASIC_ISO_DATE);
  }

  private static IceliftException usage(String message) {
    return new IceliftException(Fault.USAGE, message);
  }
}
