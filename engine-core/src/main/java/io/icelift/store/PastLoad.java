package io.icelift.store;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The counts of a sub-task that loaded and succeeded, as {@link SubRunRow} has them.
 *
 * @param ranged whether its run had {@code --from} or {@code --to}
 */
public record PastLoad(
    String subCode,
    @Nullable String targetTable,
    Instant startedAt,
    String writeMode,
    @Nullable String readWindow,
    long rowsRead,
    long rowsWritten,
    long rowsDeleted,
    LocalDate bizDate,
    boolean fullRefresh,
    boolean ranged) {

  /** As the history will give it. */
  public static PastLoad of(RunRow run, SubRunRow loaded) {
    return new PastLoad(
        loaded.subCode(),
        loaded.targetTable(),
        requireNonNull(loaded.startedAt()),
        requireNonNull(loaded.writeMode()),
        loaded.readWindow(),
        loaded.rowsRead(),
        loaded.rowsWritten(),
        loaded.rowsDeleted(),
        run.bizDate(),
        run.fullRefresh(),
        run.rangeFrom() != null || run.rangeTo() != null);
  }
}
