package io.icelift.run;

import io.icelift.LoadResult;
import io.icelift.config.TableName;
import io.icelift.error.Excerpts;
import io.icelift.error.Secrets;
import io.icelift.maintain.MaintenanceLog;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a sub-task ended. Its texts hold no secret.
 *
 * @param step its place in the run's order, from 1
 * @param startedAt null if it never started
 * @param loads what it published, even if it failed afterwards
 * @param remarks its notes, beside those of its loads
 * @param warnings what someone should look at, though it stopped nothing
 * @param error why it failed, or was skipped or cancelled
 * @param stackTrace only for a defect in Icelift or in a processor
 */
public record SubTaskResult(
    int step,
    String subCode,
    @Nullable TableName target,
    Status status,
    @Nullable Instant startedAt,
    Duration duration,
    List<LoadResult> loads,
    MaintenanceLog maintenance,
    List<String> remarks,
    List<String> warnings,
    @Nullable String error,
    @Nullable String stackTrace) {
  private static final int LONGEST_STORED_TEXT = 16_000;

  public SubTaskResult {
    loads = loads.stream().map(SubTaskResult::redacted).toList();
    remarks = remarks.stream().map(Secrets::redact).toList();
    warnings = warnings.stream().map(Secrets::redact).toList();
    error = error == null ? null : Secrets.redact(error);
  }

  public long rowsRead() {
    return sum(LoadResult::rowsRead);
  }

  public long rowsWritten() {
    return sum(LoadResult::rowsWritten);
  }

  public long rowsDeleted() {
    return sum(LoadResult::rowsDeleted) + maintenance.rowsDeleted();
  }

  public long invalidValues() {
    return sum(LoadResult::invalidValues);
  }

  public List<String> notes() {
    return Stream.concat(loads.stream().flatMap(load -> load.notes().stream()), remarks.stream())
        .toList();
  }

  /** As the history keeps it. */
  public SubRunRow toRow(String runId, @Nullable String engineId) {
    Optional<LoadResult> last = loads.stream().reduce((earlier, later) -> later);
    boolean started = startedAt != null;
    return new SubRunRow(
        runId,
        step,
        subCode,
        target == null ? null : target.toString(),
        status,
        startedAt,
        started && status != Status.RUNNING ? duration.toMillis() : null,
        last.map(load -> load.writeMode().toString()).orElse(null),
        last.map(LoadResult::window).map(Window::toString).orElse(null),
        rowsRead(),
        rowsWritten(),
        rowsDeleted(),
        invalidValues(),
        last.map(LoadResult::snapshotId).orElse(null),
        last.map(LoadResult::watermark).map(Watermark::largest).map(Mark::toString).orElse(null),
        started ? engineId : null,
        maintenance.filesDeleted(),
        maintenance.bytesDeleted(),
        maintenance,
        notes().stream().map(SubTaskResult::shortened).toList(),
        warnings.stream().map(SubTaskResult::shortened).toList(),
        error == null ? null : shortened(error));
  }

  SubTaskResult withWarning(String warning) {
    return new SubTaskResult(
        step,
        subCode,
        target,
        status,
        startedAt,
        duration,
        loads,
        maintenance,
        remarks,
        Stream.concat(warnings.stream(), Stream.of(warning)).toList(),
        error,
        stackTrace);
  }

  private long sum(ToLongFunction<LoadResult> count) {
    return loads.stream().mapToLong(count).sum();
  }

  private static String shortened(String text) {
    return Excerpts.cut(text, LONGEST_STORED_TEXT);
  }

  private static LoadResult redacted(LoadResult load) {
    return new LoadResult(
        load.writeMode(),
        load.window(),
        load.rowsRead(),
        load.rowsWritten(),
        load.rowsDeleted(),
        load.invalidValues(),
        load.snapshotId(),
        load.watermark(),
        load.notes().stream().map(Secrets::redact).toList());
  }
}
