package io.icelift.lake;

import java.util.Objects;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.SnapshotUtil;

/** Tells whether a snapshot is still part of a table's history. */
final class Ancestry {
  private Ancestry() {}

  /**
   * Whether the current snapshot descends from this one. That may have expired, and so may those
   * after it: where the trail ends on a later snapshot, the table is taken to have gone on.
   */
  static boolean leadsThrough(Table table, long snapshotId, long sequenceNumber) {
    Snapshot oldest = null;
    for (Snapshot ancestor : SnapshotUtil.currentAncestors(table)) {
      if (ancestor.snapshotId() == snapshotId || Objects.equals(ancestor.parentId(), snapshotId)) {
        return true;
      }
      oldest = ancestor;
    }
    return oldest != null
        && oldest.parentId() != null
        && oldest.sequenceNumber() >= sequenceNumber
        && table.snapshot(snapshotId) == null;
  }
}
