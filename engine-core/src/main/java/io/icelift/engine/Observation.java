package io.icelift.engine;

import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How far a source has got: the facts from which the next watermark follows. */
public sealed interface Observation {
  /** The largest value in the window; but for times beyond the clock and outlying integers. */
  @Nullable Mark largest();

  /** The largest value in the window, whatever the clock says. */
  @Nullable Mark largestOfAll();

  /**
   * A database.
   *
   * @param clock the server's time, read after {@code largest}
   * @param oldestTransaction every write that was uncommitted when {@code largest} was read, or
   *     starts later, began no earlier than this long before {@code clock}. Zero only if it is
   *     certain that no write was open. Null where open transactions cannot be seen.
   */
  record Database(
      @Nullable Mark largest,
      @Nullable Mark largestOfAll,
      Instant clock,
      @Nullable Duration oldestTransaction)
      implements Observation {}

  /**
   * A lake table, whose commits show exactly which files are new.
   *
   * @param position where the table stands, to be handed back in the next {@link Watermark}
   * @param earliestNew no row added since the previous position has a smaller value; null if that
   *     cannot be told
   */
  record Lake(@Nullable Mark largest, String position, @Nullable Mark earliestNew)
      implements Observation {
    @Override
    public @Nullable Mark largestOfAll() {
      return largest;
    }
  }
}
