package io.icelift.lake;

import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.state.KeptStates;
import io.icelift.state.StateFormat;
import io.icelift.state.TableHistory;
import io.icelift.store.LedgerEntry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.util.SnapshotUtil;
import org.jspecify.annotations.Nullable;

/**
 * Where sub-tasks' states live: in a table property, which outlasts snapshot expiry, and in the
 * snapshot's summary, which follows a rollback.
 */
final class StoredStates {
  private StoredStates() {}

  /** Both engines' states of a table. */
  static KeptStates kept(Table table, List<LedgerEntry> ledger) {
    List<TableHistory.Commit> ancestors = new ArrayList<>();
    for (Snapshot ancestor : SnapshotUtil.currentAncestors(table)) {
      ancestors.add(
          new TableHistory.Commit(
              ancestor.snapshotId(),
              ancestor.parentId(),
              Objects.requireNonNullElse(ancestor.summary(), Map.of())));
    }
    Set<Long> retained = new HashSet<>();
    table.snapshots().forEach(snapshot -> retained.add(snapshot.snapshotId()));
    return new KeptStates(
        table.name(),
        table.schema(),
        new TableHistory(ancestors, retained, table.properties()),
        ledger);
  }

  static @Nullable LoadState current(Table table, TaskKey task) {
    StateFormat.Stored stored = current(table, KeptStates.propertyOf(task));
    return stored == null ? null : stored.state();
  }

  /** Makes each state the same after a transaction that expires snapshots as it was before. */
  static void keep(Table before, Transaction transaction) {
    for (String property : before.properties().keySet()) {
      if (!property.startsWith(KeptStates.PREFIX)) {
        continue;
      }
      StateFormat.Stored held = current(before, property);
      if (Objects.equals(held, current(transaction.table(), property))) {
        continue;
      }
      UpdateProperties update = transaction.updateProperties();
      if (held == null) {
        update.remove(property);
      } else {
        update.set(
            property, StateFormat.write(held.state(), held.loadId(), before.currentSnapshot()));
      }
      update.commit();
    }
  }

  static StateFormat.@Nullable Stored current(Table table, String property) {
    String json = table.properties().get(property);
    if (json == null) {
      return null;
    }
    StateFormat.Stored stored = KeptStates.read(json, table.name(), property);
    Long snapshotId = stored.snapshotId();
    if (snapshotId == null || Ancestry.leadsThrough(table, snapshotId, stored.sequenceNumber())) {
      return stored;
    }
    for (Snapshot ancestor : SnapshotUtil.currentAncestors(table)) {
      Map<String, String> summary = Objects.requireNonNullElse(ancestor.summary(), Map.of());
      String earlier = summary.get(property);
      if (earlier != null) {
        return KeptStates.read(earlier, table.name(), property);
      }
      if (summary.containsKey(KeptStates.CLEARED)) {
        break;
      }
    }
    return null;
  }
}
