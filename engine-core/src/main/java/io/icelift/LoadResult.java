package io.icelift;

import io.icelift.config.WriteMode;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one load did.
 *
 * @param rowsDeleted target rows removed, counting the old versions of updated rows
 * @param invalidValues values that {@code invalid_values: set_null} turned into NULL
 * @param snapshotId the snapshot that the load made; null when it changed no row
 * @param watermark the watermark now stored with the target; null for loads that keep none
 * @param notes what an operator should know about this load, such as why it reread the source
 */
public record LoadResult(
    WriteMode writeMode,
    @Nullable Window window,
    long rowsRead,
    long rowsWritten,
    long rowsDeleted,
    long invalidValues,
    @Nullable Long snapshotId,
    @Nullable Watermark watermark,
    List<String> notes) {
  public LoadResult {
    notes = List.copyOf(notes);
  }
}
