package io.icelift.lake;

import io.icelift.state.StateFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A commit of a load or of an undo, with what it takes to go back to before it.
 *
 * @param id tells one commit from every other
 * @param states by table property, the states that it replaced; empty where there was none
 * @param undid null for a load
 */
record Step(
    String id,
    CommitOrigin origin,
    Version before,
    Version after,
    Map<String, Optional<StateFormat.Stored>> states,
    @Nullable Undid undid) {

  /** What a table's readers see. */
  record Version(@Nullable Long snapshotId, int schemaId, int specId) {
    static Version of(TableMetadata table) {
      Snapshot snapshot = table.currentSnapshot();
      return new Version(
          snapshot == null ? null : snapshot.snapshotId(),
          table.currentSchemaId(),
          table.defaultSpecId());
    }

    Version at(@Nullable Long snapshot) {
      return new Version(snapshot, schemaId, specId);
    }
  }

  /**
   * @param first the earliest of the commits that an undo took back; of those that changed rows, if
   *     any did
   * @param isOfUndo whether that was an undo too
   * @param displaced the steps that the table's property held until then
   */
  record Undid(CommitOrigin first, boolean isOfUndo, List<Step> displaced) {}

  boolean changedRows() {
    return !Objects.equals(before.snapshotId(), after.snapshotId());
  }

  /** Whether it is kept in the summary of a snapshot of its own. */
  boolean madeSnapshot() {
    return undid == null && changedRows();
  }

  Step ending(long snapshotId) {
    return new Step(id, origin, before, after.at(snapshotId), states, undid);
  }

  /** One step for an earlier one and this. Going back further is safe, as neither changed a row. */
  Step absorbing(Step earlier) {
    Map<String, Optional<StateFormat.Stored>> both = new TreeMap<>(states);
    both.putAll(earlier.states);
    return new Step(id, origin, earlier.before.at(before.snapshotId()), after, both, null);
  }

  /** Or undoing an undo, again and again, would nest them without end. */
  Step withoutDisplaced() {
    return undid == null
        ? this
        : new Step(
            id,
            origin,
            before,
            after,
            states,
            new Undid(undid.first(), undid.isOfUndo(), List.of()));
  }
}
