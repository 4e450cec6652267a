package io.icelift.maintain;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One operation on a lake table. Its guards hold for whoever asks for it. */
public sealed interface Maintenance {

  /**
   * Deletes the rows whose time lies before the retention, and stores that cutoff with the table,
   * so that loads leave such rows out. A row without a readable time stays.
   *
   * @param format for a column of text or numbers
   * @param allowEmpty whether the last row that has a time may go
   */
  record DeleteOlder(
      String timeField, @Nullable TimeFormat format, Retention retention, boolean allowEmpty)
      implements Maintenance {}

  /**
   * Deletes the rows that meet a condition in the engine's dialect. One that is a plain upper bound
   * on a time is stored as the table's cutoff.
   *
   * @param alias what the condition calls the table
   * @param allowEmpty whether the last row may go
   */
  record DeleteWhere(String condition, String alias, boolean allowEmpty) implements Maintenance {}

  /** Rewrites small files and those with many deleted rows, where that pays. */
  record Compact() implements Maintenance {}

  /**
   * Forgets old snapshots, and deletes the files that only they had.
   *
   * @param age null for the table's own setting, or else {@link #DEFAULT_AGE}
   * @param olderThan a fixed time, which wins over the age
   * @param retainLast how many stay whatever their age; null for the table's own setting
   */
  record ExpireSnapshots(
      @Nullable Duration age, @Nullable Instant olderThan, @Nullable Integer retainLast)
      implements Maintenance {
    public static final Duration DEFAULT_AGE = Duration.ofDays(7);
  }

  /**
   * Deletes the files under the table's location that it does not refer to.
   *
   * @param folder a part of the location to look in; null for all of it
   */
  record RemoveOrphanFiles(Duration age, @Nullable String folder) implements Maintenance {
    public static final Duration DEFAULT_AGE = Duration.ofDays(3);
    private static final Duration LEAST_AGE = Duration.ofHours(24);

    /** Throws an {@link IllegalArgumentException} for an age under 24 hours. */
    public RemoveOrphanFiles {
      if (age.compareTo(LEAST_AGE) < 0) {
        throw new IllegalArgumentException(
            "a file younger than 24 hours may belong to a writer that has yet to commit. Remove only orphan files older than 24h.");
      }
    }
  }
}
