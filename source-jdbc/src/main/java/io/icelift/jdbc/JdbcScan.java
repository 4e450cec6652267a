package io.icelift.jdbc;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The splits of one read. Keep it open until they have all been read. */
public final class JdbcScan implements AutoCloseable {
  private final List<JdbcSplit> splits;
  private final @Nullable SharedSnapshot snapshot;

  JdbcScan(List<JdbcSplit> splits, @Nullable SharedSnapshot snapshot) {
    this.splits = List.copyOf(splits);
    this.snapshot = snapshot;
  }

  /** At least one. Together they hold every row once. */
  public List<JdbcSplit> splits() {
    return splits;
  }

  @Override
  public void close() {
    if (snapshot != null) {
      snapshot.close();
    }
  }
}
