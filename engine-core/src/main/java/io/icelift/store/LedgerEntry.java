package io.icelift.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code t_etl_v2_trino_state}: what Spark would have stored in a table property. It holds
 * from one snapshot of the table on, and only while the table descends from that snapshot.
 *
 * @param ordinal its place among the table's entries
 * @param property the name of that table property
 * @param queryId the statement that is to make the snapshot; null if no row changed
 * @param snapshotId null until that statement is known to have committed
 * @param clears whether the snapshot ended the states of all other sub-tasks
 * @param seen what the table's properties held by then, which this entry is therefore later than
 */
public record LedgerEntry(
    String entryId,
    long ordinal,
    String property,
    @Nullable String queryId,
    @Nullable Long snapshotId,
    boolean clears,
    List<String> seen,
    String content) {

  public LedgerEntry {
    seen = List.copyOf(seen);
  }
}
