package io.icelift.lake;

import io.icelift.config.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an undo does to one table.
 *
 * @param discarded newest first
 * @param snapshotId the snapshot that becomes current; null if that leaves the table empty
 * @param refusal the cause and the remedy
 */
public record UndoPlan(
    String table,
    Outcome outcome,
    List<Discarded> discarded,
    @Nullable Long snapshotId,
    List<WatermarkChange> watermarks,
    List<String> notes,
    @Nullable String refusal) {

  public enum Outcome {
    /** It can be undone, and has not been yet. */
    READY,
    UNDONE,
    ALREADY_UNDONE,
    /** None of the chosen runs has a part in the table as it is. */
    UNTOUCHED,
    REFUSED
  }

  public enum Kind {
    LOAD,
    /** A load that changed no row, or {@code watermark set}. */
    WATERMARK,
    UNDO,
    COMPACTION,
    AGING
  }

  /** A commit that is taken back. Maintenance has no run, task or version. */
  public record Discarded(
      Kind kind,
      Instant at,
      @Nullable String runId,
      @Nullable String task,
      @Nullable Long configVersion,
      long rowsWritten,
      long rowsDeleted) {}

  /** Null stands for no watermark. */
  public record WatermarkChange(String task, @Nullable String from, @Nullable String to) {}

  static UndoPlan nothing(TableName table, Outcome outcome) {
    return new UndoPlan(table.toString(), outcome, List.of(), null, List.of(), List.of(), null);
  }

  public static UndoPlan refused(TableName table, String why) {
    return new UndoPlan(
        table.toString(), Outcome.REFUSED, List.of(), null, List.of(), List.of(), why);
  }

  UndoPlan done() {
    return new UndoPlan(table, Outcome.UNDONE, discarded, snapshotId, watermarks, notes, null);
  }
}
