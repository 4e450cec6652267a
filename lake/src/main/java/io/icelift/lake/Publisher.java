package io.icelift.lake;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.engine.TableShape;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.evolution.Managed;
import io.icelift.lake.write.Delta;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/** Makes a load's files, schema change and state visible in one commit, fenced against its plan. */
public final class Publisher {
  private static final int MOST_RACES = 20;
  private static final int METADATA_FILES_KEPT = 20;

  private final TaskKey task;
  private final LoadState state;
  private final @Nullable TableShape shape;
  private final String property;
  private final String loadId = UUID.randomUUID().toString();
  private LakeTarget base;
  private boolean mayHaveLanded;
  private @Nullable TableMetadata sent;

  /**
   * What a load depends on and deletes.
   *
   * @param rows those that must not have changed since the load looked at the table
   * @param replacesAll whether the load deletes every row without having listed them
   * @param deletesAnyAbsent whether it deletes whatever its source lacks, whoever wrote it
   */
  public record Footprint(Expression rows, boolean replacesAll, boolean deletesAnyAbsent) {
    public static final Footprint REPLACING_ALL =
        new Footprint(Expressions.alwaysTrue(), true, false);

    public static Footprint of(Expression rows) {
      return new Footprint(rows, false, false);
    }
  }

  public sealed interface Outcome {
    /** Done. The snapshot is null if no row changed. */
    record Published(@Nullable Long snapshotId) implements Outcome {}

    /** The same rows now lie in other files: match against {@link #base} and publish again. */
    record Compacted() implements Outcome {}
  }

  /** Takes a null shape to leave the table's definition alone. */
  public Publisher(LakeTarget planned, TaskKey task, LoadState state, @Nullable TableShape shape) {
    this.base = planned;
    this.task = task;
    this.state = state;
    this.shape = shape;
    this.property = KeptStates.propertyOf(task);
  }

  /** The version of the table that the next delta must be matched against. */
  public LakeTarget base() {
    return base;
  }

  /** Whether the table may refer to the staged files, so that they must not be deleted. */
  public boolean mayHaveLanded() {
    return mayHaveLanded;
  }

  /** The table as a successful {@link #publish} left it; null if that needed no commit. */
  public @Nullable TableMetadata published() {
    return sent;
  }

  public Outcome publish(Delta delta, Footprint footprint) {
    LakeTarget latest = base;
    boolean changesRows = !delta.isEmpty() || (footprint.replacesAll() && base.hasRows());
    // The rows that other sub-tasks' watermarks stood for are gone.
    boolean endsOtherStates =
        changesRows
            && (footprint.replacesAll()
                || !base.hasRows()
                || (footprint.deletesAnyAbsent() && delta.rowsDeleted() > 0));
    for (int race = 1; ; race++) {
      BaseTransaction transaction = latest.begin(shape);
      LoadState stored = latest.state(task);
      if (!changesRows
          && transaction.currentMetadata() == latest.metadata()
          && stored != null
          && shape != null
          && !state.supersedes(stored)) {
        return new Outcome.Published(null);
      }
      Set<String> replaced = endsOtherStates ? statesOf(transaction) : Set.of(property);
      CommitOrigin origin =
          new CommitOrigin(state.runId(), state.configVersion(), task, Instant.now());
      String steps =
          Steps.withLoad(loadId, origin, latest, transaction.currentMetadata(), replaced);
      try {
        if (changesRows) {
          describeAndCommit(write(transaction, delta, footprint), endsOtherStates, steps);
        }
        return new Outcome.Published(commit(transaction, changesRows, replaced, steps));
      } catch (ValidationException e) {
        if (!allSinceBase(latest, Publisher::isCompaction)) {
          throw allSinceBase(latest, Publisher::isMaintenance) ? agedMeanwhile(e) : conflict(e);
        }
        base = latest;
        return new Outcome.Compacted();
      } catch (PinnedOperations.UnconfirmedCommit e) {
        latest = lookAfter(e);
        if (String.valueOf(latest.property(property)).contains(loadId)) {
          return new Outcome.Published(
              changesRows ? transaction.table().currentSnapshot().snapshotId() : null);
        }
        boolean lostRace =
            e.getCause() instanceof CommitFailedException
                || e.getCause() instanceof AlreadyExistsException;
        if (!lostRace || landedBefore(latest)) {
          throw LakeFailures.of(
              "commit to "
                  + base.name()
                  + " (its staged files are kept, in case the commit still lands)",
              requireNonNull(e.getCause()));
        }
        mayHaveLanded = false;
        fence(latest, race);
      } catch (RuntimeException e) {
        throw LakeFailures.of("commit to " + base.name(), e);
      }
    }
  }

  private SnapshotUpdate<?> write(Transaction transaction, Delta delta, Footprint footprint) {
    Snapshot matched = base.snapshot();
    if (footprint.replacesAll()) {
      OverwriteFiles overwrite =
          transaction.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
      delta.addedData().forEach(overwrite::addFile);
      if (matched != null) {
        overwrite.validateFromSnapshot(matched.snapshotId());
      }
      return overwrite.validateNoConflictingData().validateNoConflictingDeletes();
    }
    RowDelta rows = transaction.newRowDelta();
    delta.addedData().forEach(rows::addRows);
    delta.addedDeletes().forEach(rows::addDeletes);
    delta.removedData().forEach(rows::removeRows);
    delta.removedDeletes().forEach(rows::removeDeletes);
    if (matched != null) {
      rows.validateFromSnapshot(matched.snapshotId());
    }
    return rows.conflictDetectionFilter(footprint.rows())
        .validateDataFilesExist(delta.referencedData())
        .validateDeletedFiles()
        .validateNoConflictingDataFiles()
        .validateNoConflictingDeleteFiles();
  }

  private void describeAndCommit(SnapshotUpdate<?> update, boolean endsOtherStates, String steps) {
    if (endsOtherStates) {
      update.set(KeptStates.CLEARED, "true");
    }
    update.set("icelift.run-id", state.runId());
    update.set("icelift.config-version", Long.toString(state.configVersion()));
    update.set(property, StateFormat.write(state, loadId, null));
    update.set(Steps.KEY, steps);
    update.commit();
  }

  private Set<String> statesOf(Transaction transaction) {
    return Stream.concat(transaction.table().properties().keySet().stream(), Stream.of(property))
        .filter(key -> key.startsWith(KeptStates.PREFIX))
        .collect(toSet());
  }

  /** Left alone, Iceberg keeps every metadata file. A table's own settings stand. */
  private static void limitMetadataFiles(TableMetadata table, UpdateProperties update) {
    if (table.previousFiles().size() >= METADATA_FILES_KEPT
        && !table.properties().containsKey(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX)
        && table.propertyAsBoolean(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, true)) {
      update
          .set(TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED, "true")
          .set(
              TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
              Integer.toString(METADATA_FILES_KEPT));
    }
  }

  private @Nullable Long commit(
      BaseTransaction transaction, boolean changesRows, Set<String> replaced, String steps) {
    Snapshot snapshot = transaction.table().currentSnapshot();
    UpdateProperties properties = transaction.updateProperties();
    replaced.stream().filter(key -> !key.equals(property)).forEach(properties::remove);
    if (changesRows) {
      properties.remove(Steps.KEY);
    } else {
      properties.set(Steps.KEY, steps);
    }
    limitMetadataFiles(transaction.currentMetadata(), properties);
    properties.set(property, StateFormat.write(state, loadId, snapshot)).commit();
    sent = transaction.currentMetadata();
    mayHaveLanded = true;
    transaction.commitTransaction();
    return changesRows ? snapshot.snapshotId() : null;
  }

  /** A catalog that reconnects and repeats a commit that had landed even reports a lost race. */
  private LakeTarget lookAfter(PinnedOperations.UnconfirmedCommit failure) {
    try {
      return base.reloaded();
    } catch (IceliftException e) {
      throw new IceliftException(
          Fault.PASSING,
          "Cannot tell whether the commit to "
              + base.name()
              + " landed: "
              + failure.getMessage()
              + ". No file was deleted, and the next attempt goes on from whatever the table holds.",
          e);
    }
  }

  /** Whether the commit landed and another load of this sub-task has already followed it. */
  private boolean landedBefore(LakeTarget latest) {
    TableMetadata metadata = latest.metadata();
    return metadata != null
        && metadata.snapshots().stream()
            .anyMatch(
                snapshot ->
                    snapshot.summary() != null
                        && String.valueOf(snapshot.summary().get(property)).contains(loadId));
  }

  /** Refuses to go on if what the load was planned against is gone. */
  private void fence(LakeTarget latest, int race) {
    TableMetadata before = base.metadata();
    TableMetadata now = latest.metadata();
    String change = null;
    if (before == null || now == null || !Objects.equals(before.uuid(), now.uuid())) {
      change = "was created or dropped";
    } else if (!Objects.equals(base.property(property), latest.property(property))) {
      change = "was loaded by another run of this sub-task";
    } else if (before.currentSchemaId() != now.currentSchemaId()
        || before.lastColumnId() != now.lastColumnId()
        || !before.specs().equals(now.specs())
        || before.defaultSpecId() != now.defaultSpecId()
        || before.formatVersion() != now.formatVersion()) {
      change = "had its schema, partitioning or format changed";
    } else if (Managed.isManaged(before.properties()) != Managed.isManaged(now.properties())) {
      // The staged files may hold columns that the load may not add any more.
      change = "had its first table file applied";
    } else if (snapshotsSinceBase(now).isEmpty()) {
      change = "was rolled back";
    } else if (!Objects.equals(base.state(task), latest.state(task))) {
      change = "was loaded on Trino";
    } else if (race >= MOST_RACES) {
      change = "took " + race + " commits from others";
    }
    if (change != null) {
      throw new IceliftException(
          Fault.PASSING,
          base.name()
              + " "
              + change
              + " during this load, so nothing was published. Run it again.");
    }
  }

  private boolean allSinceBase(LakeTarget latest, Predicate<Snapshot> kind) {
    TableMetadata now = latest.metadata();
    List<Snapshot> since = now == null ? List.of() : snapshotsSinceBase(now).orElse(List.of());
    return !since.isEmpty() && since.stream().allMatch(kind);
  }

  static boolean isCompaction(Snapshot snapshot) {
    return DataOperations.REPLACE.equals(snapshot.operation());
  }

  static boolean isMaintenance(Snapshot snapshot) {
    return isCompaction(snapshot) || snapshot.summary().containsKey(MaintainedTable.MARK);
  }

  /** Empty if the table's history does not lead back to the snapshot that was matched. */
  private Optional<List<Snapshot>> snapshotsSinceBase(TableMetadata now) {
    Snapshot matched = base.snapshot();
    Long matchedId = matched == null ? null : matched.snapshotId();
    List<Snapshot> since = new ArrayList<>();
    Long id = now.currentSnapshot() == null ? null : now.currentSnapshot().snapshotId();
    while (!Objects.equals(id, matchedId)) {
      Snapshot snapshot = id == null ? null : now.snapshot(id);
      if (snapshot == null) {
        return Optional.empty();
      }
      since.add(snapshot);
      id = snapshot.parentId();
    }
    return matchedId == null || now.snapshot(matchedId) != null
        ? Optional.of(since)
        : Optional.empty();
  }

  private IceliftException agedMeanwhile(ValidationException cause) {
    return new IceliftException(
        Fault.PASSING,
        base.name() + " was aged during this load, so nothing was published. Run it again.",
        cause);
  }

  private IceliftException conflict(ValidationException cause) {
    return new IceliftException(
        Fault.EXTERNAL,
        "Someone else changed the same rows of "
            + base.name()
            + " during this load. Their commit stands, and nothing was published. Run the load again.",
        cause);
  }
}
