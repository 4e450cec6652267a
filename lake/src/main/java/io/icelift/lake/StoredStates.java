package io.icelift.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icelift.config.TaskKey;
import io.icelift.engine.LoadState;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.net.URLEncoder;
import java.time.DateTimeException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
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
  static final String PREFIX = "icelift.state.";

  /** Marks a snapshot that ended the states of all other sub-tasks. */
  static final String CLEARED = "icelift.cleared";

  private StoredStates() {}

  /** Ignores case, as the config database does when it looks a code up. */
  static String propertyOf(TaskKey task) {
    return PREFIX + encode(task.mainCode()) + "/" + encode(task.subCode());
  }

  static @Nullable LoadState current(Table table, TaskKey task) {
    StateFormat.Stored stored = current(table, propertyOf(task));
    return stored == null ? null : stored.state();
  }

  /** Makes each state the same after a transaction that expires snapshots as it was before. */
  static void keep(Table before, Transaction transaction) {
    for (String property : before.properties().keySet()) {
      if (!property.startsWith(PREFIX)) {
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

  private static StateFormat.@Nullable Stored current(Table table, String property) {
    String json = table.properties().get(property);
    if (json == null) {
      return null;
    }
    StateFormat.Stored stored = read(json, table, property);
    Long snapshotId = stored.snapshotId();
    if (snapshotId == null || Ancestry.leadsThrough(table, snapshotId, stored.sequenceNumber())) {
      return stored;
    }
    for (Snapshot ancestor : SnapshotUtil.currentAncestors(table)) {
      Map<String, String> summary = Objects.requireNonNullElse(ancestor.summary(), Map.of());
      String earlier = summary.get(property);
      if (earlier != null) {
        return read(earlier, table, property);
      }
      if (summary.containsKey(CLEARED)) {
        break;
      }
    }
    return null;
  }

  private static StateFormat.Stored read(String json, Table table, String property) {
    try {
      return StateFormat.read(json);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IceliftException(
          Fault.EXTERNAL,
          "Cannot read the property "
              + property
              + " of "
              + table.name()
              + ": "
              + e.getMessage()
              + ". Use the release that wrote it, or unset the property to load from the start.",
          e);
    }
  }

  private static String encode(String code) {
    return URLEncoder.encode(code.toLowerCase(Locale.ROOT), UTF_8);
  }
}
