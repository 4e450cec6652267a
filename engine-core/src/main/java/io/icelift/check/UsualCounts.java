package io.icelift.check;

import static java.util.stream.Collectors.groupingBy;

import io.icelift.config.WriteMode;
import io.icelift.store.Codes;
import io.icelift.store.PastLoad;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/**
 * Tells whether a load's row count is far from those of the same sub-task's earlier loads. It errs
 * towards silence: a count must lie well outside the whole range that is usual.
 */
public final class UsualCounts {
  /** How many runs back the history goes. */
  public static final int RUNS = 28;

  /** How many comparable loads it takes to know what is usual. */
  public static final int FEWEST_LOADS = 5;

  private static final String EVERYTHING = new Window("", null, null).toString();
  private static final Margin OF_TABLES = new Margin(2, 10);
  private static final Margin OF_CHANGES = new Margin(5, 50);

  /** Far is beyond this factor, and by this many rows at least. */
  private record Margin(int factor, int rows) {
    boolean isFarAbove(double larger, double smaller) {
      return larger > smaller * factor && larger - smaller >= rows;
    }
  }

  /**
   * A load among those of its sub-task.
   *
   * @param seconds since the load before it, whose changes it gathered; zero if unknown
   */
  private record Turn(PastLoad load, double seconds, boolean backfill) {
    boolean isIncremental() {
      return load.readWindow() != null;
    }

    boolean isRoutine() {
      return !backfill && !load.fullRefresh() && !EVERYTHING.equals(load.readWindow());
    }

    /** An incremental load also reads rows that have not changed, and rows that it leaves out. */
    long count() {
      return isIncremental() ? load.rowsWritten() : load.rowsRead();
    }

    long loss() {
      return Math.max(0, load.rowsDeleted() - load.rowsWritten());
    }
  }

  private record Range(double least, double most) {
    /** Without the outer tenths, so that one odd load does not hide the next. */
    static Range of(List<Turn> turns, ToDoubleFunction<Turn> measure) {
      double[] sorted = turns.stream().mapToDouble(measure).sorted().toArray();
      int odd = sorted.length / 10;
      return new Range(sorted[odd], sorted[sorted.length - 1 - odd]);
    }

    @Override
    public String toString() {
      return Words.number((long) least) + (least < most ? " to " + Words.number((long) most) : "");
    }
  }

  private final Map<String, List<PastLoad>> bySubTask;

  /** Takes the loads of one main task, oldest first. */
  public UsualCounts(List<PastLoad> history) {
    this.bySubTask = history.stream().collect(groupingBy(load -> Codes.fold(load.subCode())));
  }

  /** A warning; empty if the load is usual, or if that cannot be told. */
  public Optional<String> judge(PastLoad load) {
    List<Turn> turns = turnsUpTo(load);
    Turn now = turns.remove(turns.size() - 1);
    List<Turn> usual =
        turns.stream()
            .filter(turn -> turn.isRoutine() && turn.isIncremental() == now.isIncremental())
            .filter(turn -> turn.load().writeMode().equals(load.writeMode()))
            .toList();
    if (usual.size() < FEWEST_LOADS || now.backfill() || load.fullRefresh()) {
      return Optional.empty();
    }
    // A reread is judged by this alone: it is how a changed condition takes effect.
    Range losses = Range.of(usual, Turn::loss);
    if (load.writeMode().equals(WriteMode.UPSERT.toString())
        && OF_CHANGES.isFarAbove((double) now.loss(), expected(now, usual, Turn::loss).most())) {
      return warning("the table lost " + Words.rows(now.loss()), usual, "lost " + losses);
    }
    Range expected = expected(now, usual, Turn::count);
    Margin margin = now.isIncremental() ? OF_CHANGES : OF_TABLES;
    String verb = now.isIncremental() ? "wrote " : "read ";
    return now.isRoutine()
            && (margin.isFarAbove((double) now.count(), expected.most())
                || margin.isFarAbove(expected.least(), (double) now.count()))
        ? warning(
            "it " + verb + Words.rows(now.count()), usual, verb + Range.of(usual, Turn::count))
        : Optional.empty();
  }

  /** Changes may come steadily or in batches, so both the rate and the plain count are usual. */
  private static Range expected(Turn now, List<Turn> usual, ToDoubleFunction<Turn> measure) {
    Range plain = Range.of(usual, measure);
    List<Turn> timed = usual.stream().filter(turn -> turn.seconds() > 0).toList();
    if (!now.isIncremental() || timed.isEmpty()) {
      return plain;
    }
    Range paced =
        Range.of(timed, turn -> measure.applyAsDouble(turn) * now.seconds() / turn.seconds());
    return new Range(Math.min(plain.least(), paced.least()), Math.max(plain.most(), paced.most()));
  }

  private List<Turn> turnsUpTo(PastLoad last) {
    List<PastLoad> loads =
        new ArrayList<>(bySubTask.getOrDefault(Codes.fold(last.subCode()), List.of()));
    loads.removeIf(load -> !Objects.equals(load.targetTable(), last.targetTable()));
    loads.add(last);
    List<Turn> turns = new ArrayList<>();
    PastLoad before = null;
    for (PastLoad load : loads) {
      LocalDate latest = before == null ? LocalDate.MIN : before.bizDate();
      boolean backfill = load.ranged() || load.bizDate().isBefore(latest);
      double seconds =
          before == null
              ? 0
              : Duration.between(before.startedAt(), load.startedAt()).toMillis() / 1000.0;
      turns.add(new Turn(load, seconds, backfill));
      before = backfill ? before : load;
    }
    return turns;
  }

  private static Optional<String> warning(String now, List<Turn> usual, String before) {
    return Optional.of(
        "Unusual row count: %s, while its last %d loads mostly %s. Check the source, and the last change to this sub-task."
            .formatted(now, usual.size(), before));
  }
}
