package io.icelift.jdbc;

import io.icelift.engine.Cancellation;
import io.icelift.engine.RowCursor;
import java.time.Duration;
import org.apache.iceberg.StructLike;

/** Takes another cursor's rows no faster than a given rate. A pause earns no right to a burst. */
public final class PacedCursor implements RowCursor {
  private static final long SLACK_NANOS = Duration.ofMillis(20).toNanos();

  private final RowCursor rows;
  private final long nanosPerRow;
  private final Cancellation cancellation = new Cancellation();
  private long dueNanos = System.nanoTime();

  public PacedCursor(RowCursor rows, double rowsPerSecond) {
    this.rows = rows;
    this.nanosPerRow = (long) Math.ceil(Duration.ofSeconds(1).toNanos() / rowsPerSecond);
  }

  @Override
  public boolean next() {
    boolean more = rows.next();
    long now = System.nanoTime();
    long ahead = Math.max(dueNanos - now, -SLACK_NANOS) + (more ? nanosPerRow : 0);
    dueNanos = now + ahead;
    // The end settles the debt, or many small tables would add up to more than the rate.
    if (ahead > (more ? SLACK_NANOS : 0)) {
      cancellation.sleep(Duration.ofNanos(ahead));
    }
    return more;
  }

  @Override
  public StructLike row() {
    return rows.row();
  }

  @Override
  public long invalidValues() {
    return rows.invalidValues();
  }

  @Override
  public void abort() {
    cancellation.cancel("Reading was stopped.");
    rows.abort();
  }

  @Override
  public void close() {
    rows.close();
  }
}
