package io.icelift.lake;

import static java.util.Objects.requireNonNull;

import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.error.IceliftException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/**
 * Takes commits to one table back: rows, definition and watermarks in one commit, which lands on
 * the version that it was planned against or not at all. No file is read, written or deleted.
 */
public final class TableUndo {
  static final String OTHERWISE =
      "Without an undo, icelift reconcile --repair --delete-extra or run --full-refresh corrects the rows from the source.";

  private static final int MOST_RACES = 5;

  private final LakeTarget target;
  private final UndoChoice choice;
  private final List<Steps.Event> history;
  private final List<Steps.Event> discarded;
  private final List<Step> steps;
  private final UndoPlan plan;
  private @Nullable Restoration restoration;

  private TableUndo(LakeTarget target, UndoChoice choice) {
    this(target, choice, null);
  }

  private TableUndo(LakeTarget target, UndoChoice choice, @Nullable String refusal) {
    this.target = target;
    this.choice = choice;
    TableMetadata table = target.metadata();
    this.history = table == null ? List.of() : Steps.history(table);
    int count = history.size();
    while (count > 0 && !choice.has(history.get(count - 1).step())) {
      count--;
    }
    this.discarded = history.subList(0, count);
    // What another undo took back is no part of the history, so that undo has nothing to add.
    this.steps =
        stepsOf(discarded).filter(step -> step.undid() == null || choice.has(step)).toList();
    this.plan = refusal == null ? makePlan() : UndoPlan.refused(target.name(), refusal);
  }

  /** Reads the table's metadata, and changes nothing. */
  public static TableUndo plan(Catalog catalog, TableName name, UndoChoice choice) {
    return new TableUndo(LakeTarget.load(catalog, name), choice);
  }

  public UndoPlan plan() {
    return plan;
  }

  /** The same, refused for a cause that the table does not show. */
  public TableUndo refused(String cause) {
    return new TableUndo(target, choice, cause + " " + OTHERWISE);
  }

  /** The lower-case columns that are masked now, and would be in the clear. */
  public Set<String> unmasked() {
    return restoration == null ? Set.of() : restoration.unmasked();
  }

  /** The sub-tasks whose commits go, the earliest last. */
  public List<TaskKey> tasks() {
    return steps.stream().map(step -> step.origin().task()).toList();
  }

  /**
   * From when the table has shown rows that this takes back, or that an undo of the same just took
   * back.
   */
  public Optional<Instant> wrongSince() {
    if (plan.outcome() == UndoPlan.Outcome.ALREADY_UNDONE) {
      return stepsOf(history)
          .findFirst()
          .filter(Step::changedRows)
          .map(Step::undid)
          .map(undid -> undid.first().at());
    }
    return firstToChangeRows().map(step -> step.origin().at());
  }

  /**
   * Commits a plan that is ready. If another commit comes first, it plans again, and may then
   * refuse.
   *
   * @param check throws unless the caller may still write
   */
  public UndoPlan commit(String runId, long configVersion, Runnable check) {
    TableUndo undo = this;
    for (int race = 1; undo.restoration != null; race++) {
      Step step = undo.asStep(undo.restoration, runId, configVersion);
      TableMetadata next = undo.restoration.metadata(Steps.adding(undo.stepsToWait(), step));
      check.run();
      try {
        undo.target.commit(next);
        return undo.plan.done();
      } catch (PinnedOperations.UnconfirmedCommit e) {
        TableUndo latest = new TableUndo(lookAfter(e), choice);
        if (stepsOf(latest.history).anyMatch(it -> it.id().equals(step.id()))) {
          return undo.plan.done();
        }
        if (!(e.getCause() instanceof CommitFailedException) || race >= MOST_RACES) {
          throw LakeFailures.of("commit to " + target.name(), requireNonNull(e.getCause()));
        }
        undo = latest;
      }
    }
    return undo.plan;
  }

  private LakeTarget lookAfter(RuntimeException unconfirmed) {
    try {
      return target.reloaded();
    } catch (IceliftException e) {
      throw new TableEdit.UnknownOutcome(target.name(), unconfirmed);
    }
  }

  private UndoPlan makePlan() {
    if (steps.isEmpty() && stepsOf(history).findFirst().filter(choice::isUndoneBy).isPresent()) {
      return UndoPlan.nothing(target.name(), UndoPlan.Outcome.ALREADY_UNDONE);
    }
    Optional<String> obstacle = overtaken().or(this::expired).or(this::unrecorded);
    if (obstacle.isPresent()) {
      return UndoPlan.refused(target.name(), obstacle.get());
    }
    if (steps.isEmpty()) {
      return UndoPlan.nothing(target.name(), UndoPlan.Outcome.UNTOUCHED);
    }
    Restoration restored;
    try {
      restored = new Restoration(target, steps);
    } catch (IceliftException e) {
      return UndoPlan.refused(target.name(), e.getMessage());
    }
    restoration = restored;
    List<UndoPlan.Discarded> commits =
        discarded.stream()
            .filter(event -> event.step() == null || steps.contains(event.step()))
            .map(TableUndo::describe)
            .toList();
    List<String> notes = new ArrayList<>(restored.notes());
    if (restored.version().snapshotId() == null) {
      notes.add("It had no rows before, and stays as an empty table.");
    } else if (commits.stream().anyMatch(commit -> commit.kind() == UndoPlan.Kind.AGING)) {
      notes.add("Rows that aging has deleted since come back, until it next runs.");
    }
    return new UndoPlan(
        target.name().toString(),
        UndoPlan.Outcome.READY,
        commits,
        restored.version().snapshotId(),
        restored.watermarks(),
        notes,
        null);
  }

  /** A change to the rows that is not chosen, and would be lost. */
  private Optional<String> overtaken() {
    for (Steps.Event event : discarded) {
      Snapshot snapshot = event.snapshot();
      Step step = event.step();
      if (snapshot == null
          || choice.has(step)
          || (step == null && Publisher.isMaintenance(snapshot))) {
        continue;
      }
      return Optional.of(
          step != null
              ? "%s has loaded it since, in run %s. Undo that first, or take it along: --and-later adds a task's later runs, and --sub leaves its other sub-tasks out."
                  .formatted(step.origin().task(), step.origin().runId())
              : "Someone else has changed its rows since, in snapshot %d (%s, %s), and an undo would lose that. %s"
                  .formatted(
                      snapshot.snapshotId(),
                      snapshot.operation(),
                      Instant.ofEpochMilli(snapshot.timestampMillis()),
                      OTHERWISE));
    }
    return Optional.empty();
  }

  private Optional<String> expired() {
    TableMetadata table = target.metadata();
    if (table == null) {
      return choice.snapshots().isEmpty()
          ? Optional.empty()
          : Optional.of("There is no such table any more. The next run loads it afresh.");
    }
    Long wanted = steps.isEmpty() ? null : steps.get(steps.size() - 1).before().snapshotId();
    Instant since = choice.since();
    boolean mayHideChosen =
        since != null
            && snapshotsOf(history)
                .reduce((later, earlier) -> earlier)
                .filter(
                    oldest ->
                        oldest.parentId() != null
                            && oldest.timestampMillis() >= since.toEpochMilli())
                .isPresent();
    return mayHideChosen || (wanted != null && table.snapshot(wanted) == null)
        ? Optional.of("The snapshot to go back to has expired. " + OTHERWISE)
        : Optional.empty();
  }

  private Optional<String> unrecorded() {
    return snapshotsOf(history.subList(discarded.size(), history.size()))
        .filter(snapshot -> choice.snapshots().contains(snapshot.snapshotId()))
        .findFirst()
        .map(
            snapshot ->
                "Snapshot "
                    + snapshot.snapshotId()
                    + " does not say what it replaced, as only loads on Spark do. "
                    + OTHERWISE);
  }

  private Step asStep(Restoration restored, String runId, long configVersion) {
    TableMetadata table = requireNonNull(target.metadata());
    Step first = firstToChangeRows().orElse(earliest());
    return new Step(
        UUID.randomUUID().toString(),
        new CommitOrigin(runId, configVersion, first.origin().task(), Instant.now()),
        Step.Version.of(table),
        restored.version(),
        restored.replacedStates(),
        new Step.Undid(
            first.origin(),
            first.undid() != null,
            Steps.waiting(table).stream().map(Step::withoutDisplaced).toList()));
  }

  /** Those that waited in the table's property before the earliest step that goes. */
  private List<Step> stepsToWait() {
    Step.Undid undid = earliest().undid();
    return undid != null
        ? undid.displaced()
        : Steps.waitingIn(history.subList(discarded.size(), history.size()));
  }

  private Step earliest() {
    return steps.get(steps.size() - 1);
  }

  private Optional<Step> firstToChangeRows() {
    return steps.stream().filter(Step::changedRows).reduce((later, earlier) -> earlier);
  }

  private static UndoPlan.Discarded describe(Steps.Event event) {
    Snapshot snapshot = event.snapshot();
    Step step = event.step();
    boolean compacts = snapshot != null && Publisher.isCompaction(snapshot);
    ToLongFunction<String> count =
        key ->
            snapshot == null || compacts
                ? 0
                : PropertyUtil.propertyAsLong(snapshot.summary(), key, 0);
    long written = count.applyAsLong(SnapshotSummary.ADDED_RECORDS_PROP);
    long deleted =
        count.applyAsLong(SnapshotSummary.DELETED_RECORDS_PROP)
            + count.applyAsLong(SnapshotSummary.ADDED_POS_DELETES_PROP)
            - count.applyAsLong(SnapshotSummary.REMOVED_POS_DELETES_PROP);
    if (step == null) {
      Instant at = Instant.ofEpochMilli(requireNonNull(snapshot).timestampMillis());
      return new UndoPlan.Discarded(
          compacts ? UndoPlan.Kind.COMPACTION : UndoPlan.Kind.AGING,
          at,
          null,
          null,
          null,
          written,
          deleted);
    }
    UndoPlan.Kind load = snapshot == null ? UndoPlan.Kind.WATERMARK : UndoPlan.Kind.LOAD;
    CommitOrigin origin = step.origin();
    return new UndoPlan.Discarded(
        step.undid() == null ? load : UndoPlan.Kind.UNDO,
        origin.at(),
        origin.runId(),
        origin.task().toString(),
        origin.configVersion(),
        written,
        deleted);
  }

  private static Stream<Step> stepsOf(List<Steps.Event> events) {
    return events.stream().flatMap(event -> Stream.ofNullable(event.step()));
  }

  private static Stream<Snapshot> snapshotsOf(List<Steps.Event> events) {
    return events.stream().flatMap(event -> Stream.ofNullable(event.snapshot()));
  }
}
