package io.icelift.lake;

import io.icelift.lake.maintain.Cutoff;
import io.icelift.state.CutoffFormat;
import java.time.DateTimeException;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Keeps a table's {@link Cutoff} in a property. Rolling back to before it was set ends it. */
public final class StoredCutoff {
  public static final String PROPERTY = CutoffFormat.PROPERTY;

  private StoredCutoff() {}

  /** Null also if its column is gone, or has a type that it does not fit. */
  public static @Nullable Cutoff of(Table table) {
    String json = table.properties().get(PROPERTY);
    if (json == null) {
      return null;
    }
    CutoffFormat stored = CutoffFormat.read(json, table.name());
    NestedField column = table.schema().asStruct().field(stored.fieldId());
    Long snapshotId = stored.snapshotId();
    if (column == null
        || (snapshotId != null
            && !Ancestry.leadsThrough(table, snapshotId, stored.sequenceNumber()))) {
      return null;
    }
    try {
      return stored.on(column).map(Cutoff::new).orElse(null);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw CutoffFormat.damaged(table.name(), e);
    }
  }

  public static void set(Transaction transaction, Cutoff cutoff) {
    Cutoff stored = of(transaction.table());
    if (stored != null && (cutoff.equals(stored) || cutoff.bound().yieldsTo(stored.bound()))) {
      return;
    }
    String json = CutoffFormat.write(cutoff.bound(), transaction.table().currentSnapshot());
    transaction.updateProperties().set(PROPERTY, json).commit();
  }

  /** Makes the cutoff the same after a transaction that expires snapshots as it was before. */
  static void keep(Table before, Transaction transaction) {
    Cutoff held = of(before);
    if (held != null) {
      set(transaction, held);
    } else if (before.properties().containsKey(PROPERTY)) {
      transaction.updateProperties().remove(PROPERTY).commit();
    }
  }
}
