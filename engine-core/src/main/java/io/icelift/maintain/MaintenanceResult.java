package io.icelift.maintain;

import io.icelift.config.TableName;
import io.icelift.error.Secrets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one operation did to one table, or in a dry run would do.
 *
 * @param rows deleted, or for a compaction rewritten
 * @param files taken out of the table by a delete or compaction; otherwise deleted from storage
 * @param bytes of those files
 * @param listed in a dry run, the first of those files
 */
public record MaintenanceResult(
    String table,
    Action action,
    boolean dryRun,
    long rows,
    long snapshots,
    long files,
    long bytes,
    long filesWritten,
    long bytesWritten,
    List<String> listed,
    @Nullable String note) {

  public static final int MOST_LISTED = 100;

  public enum Action {
    DELETE_ROWS,
    COMPACT,
    EXPIRE_SNAPSHOTS,
    REMOVE_ORPHAN_FILES;

    /** Whether its files leave the storage, and not just the current snapshot. */
    public boolean freesSpace() {
      return this == EXPIRE_SNAPSHOTS || this == REMOVE_ORPHAN_FILES;
    }
  }

  public MaintenanceResult {
    listed =
        dryRun
            ? listed.stream().sorted().limit(MOST_LISTED).map(Secrets::redact).toList()
            : List.of();
    note = note == null ? null : Secrets.redact(note);
  }

  public static MaintenanceResult nothing(TableName table, Action action, boolean dryRun) {
    return new MaintenanceResult(
        table.toString(), action, dryRun, 0, 0, 0, 0, 0, 0, List.of(), null);
  }

  public MaintenanceResult withNote(String text) {
    return new MaintenanceResult(
        table,
        action,
        dryRun,
        rows,
        snapshots,
        files,
        bytes,
        filesWritten,
        bytesWritten,
        listed,
        text);
  }

  public boolean foundWork() {
    return rows > 0 || snapshots > 0 || files > 0;
  }
}
