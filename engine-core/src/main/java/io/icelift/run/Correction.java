package io.icelift.run;

import static java.util.Objects.requireNonNullElse;

import io.icelift.error.Secrets;
import io.icelift.load.RunContext;
import io.icelift.maintain.MaintenanceLog;
import io.icelift.store.ConfigStore;
import io.icelift.store.Lease;
import io.icelift.store.RunJournal;
import io.icelift.store.RunKind;
import io.icelift.store.RunRow;
import io.icelift.store.Status;
import io.icelift.store.SubRunRow;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps an undo or a repair in the run history, where it can be found and undone like a run. */
public final class Correction implements AutoCloseable {
  private final RunRow run;
  private final List<Part> parts;
  private final RunJournal journal;
  private final Set<Integer> ended = new HashSet<>();
  private final List<String> failed = new ArrayList<>();

  /** A sub-task whose target may be changed. */
  public record Part(String subCode, @Nullable String targetTable) {}

  /** What became of a part. The snapshot is null unless it made one. */
  public record Done(
      long rowsRead,
      long rowsWritten,
      long rowsDeleted,
      @Nullable Long snapshotId,
      List<String> notes) {}

  /** Records every part before any is begun, so that a kill hides none. */
  public Correction(
      ConfigStore store,
      Lease lease,
      RunKind kind,
      String startedBy,
      String mainCode,
      RunContext context,
      List<Part> parts) {
    long number = store.history().settleLastRun(lease).map(RunRow::runNumber).orElse(0L) + 1;
    this.run =
        Assignment.fresh(RunRequest.of(mainCode)).toRow(mainCode, number, kind, startedBy, context);
    this.parts = List.copyOf(parts);
    this.journal =
        store
            .history()
            .start(
                run,
                IntStream.range(0, parts.size())
                    .mapToObj(i -> row(i, Status.PENDING, null, null, null))
                    .toList());
  }

  /** The context of a correction that fills in no variable. */
  public static RunContext context(Lease lease, String mainCode, long configVersion, ZoneId zone) {
    return RunRequest.of(mainCode).context(lease.runId(), configVersion, zone);
  }

  public void succeeded(int part, Instant startedAt, Done done) {
    ended.add(part);
    journal.record(row(part, Status.SUCCEEDED, startedAt, done, null));
  }

  public void failed(int part, Instant startedAt, String error) {
    ended.add(part);
    failed.add(parts.get(part).subCode());
    journal.record(row(part, Status.FAILED, startedAt, null, Secrets.redact(error)));
  }

  /** What was changed stands, even if its end cannot be recorded. */
  @Override
  public void close() {
    IntStream.range(0, parts.size())
        .filter(i -> !ended.contains(i))
        .forEach(i -> journal.record(row(i, Status.SKIPPED, null, null, null)));
    Status status = ended.size() < parts.size() ? Status.CANCELLED : Status.SUCCEEDED;
    journal.record(
        failed.isEmpty()
            ? run.with(status, Instant.now(), null, null)
            : run.with(
                Status.FAILED,
                Instant.now(),
                null,
                failed.size() + " of " + parts.size() + " failed, first " + failed.get(0) + "."));
    journal.tryFlush();
    journal.close();
  }

  private SubRunRow row(
      int index,
      Status status,
      @Nullable Instant startedAt,
      @Nullable Done done,
      @Nullable String error) {
    Part part = parts.get(index);
    Done counts = requireNonNullElse(done, new Done(0, 0, 0, null, List.of()));
    return new SubRunRow(
        run.runId(),
        index + 1,
        part.subCode(),
        part.targetTable(),
        status,
        startedAt,
        startedAt == null ? null : Duration.between(startedAt, Instant.now()).toMillis(),
        done == null ? null : run.kind().name().toLowerCase(Locale.ROOT),
        null,
        counts.rowsRead(),
        counts.rowsWritten(),
        counts.rowsDeleted(),
        0,
        counts.snapshotId(),
        null,
        null,
        0,
        0,
        MaintenanceLog.EMPTY,
        counts.notes().stream().map(Secrets::redact).toList(),
        List.of(),
        error);
  }
}
