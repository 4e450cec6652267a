package io.icelift.store;

import io.icelift.maintain.MaintenanceLog;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code t_etl_v2_sub_run}. Counts are summed over the sub-task's loads; the write mode,
 * window, snapshot and watermark are those of its last.
 *
 * @param step its place in the run's order, from 1
 * @param watermark a mirror for people to read; loads use the one stored with the target
 * @param filesDeleted from storage, by its maintenance
 */
public record SubRunRow(
    String runId,
    int step,
    String subCode,
    @Nullable String targetTable,
    Status status,
    @Nullable Instant startedAt,
    @Nullable Long durationMs,
    @Nullable String writeMode,
    @Nullable String readWindow,
    long rowsRead,
    long rowsWritten,
    long rowsDeleted,
    long invalidValues,
    @Nullable Long snapshotId,
    @Nullable String watermark,
    @Nullable String engineId,
    long filesDeleted,
    long bytesDeleted,
    MaintenanceLog maintenance,
    List<String> notes,
    List<String> warnings,
    @Nullable String error) {
  public SubRunRow {
    notes = List.copyOf(notes);
    warnings = List.copyOf(warnings);
  }

  /** What this row means once its run is known to be dead. */
  SubRunRow afterKill() {
    Status outcome =
        switch (status) {
          case RUNNING -> Status.KILLED;
          case PENDING -> Status.SKIPPED;
          default -> status;
        };
    return new SubRunRow(
        runId,
        step,
        subCode,
        targetTable,
        outcome,
        startedAt,
        durationMs,
        writeMode,
        readWindow,
        rowsRead,
        rowsWritten,
        rowsDeleted,
        invalidValues,
        snapshotId,
        watermark,
        engineId,
        filesDeleted,
        bytesDeleted,
        maintenance,
        notes,
        warnings,
        error);
  }
}
