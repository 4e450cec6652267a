package io.icelift.jdbc;

import io.icelift.engine.RowCursor;
import io.icelift.jdbc.connect.CipherWarmUp;
import io.icelift.jdbc.connect.ConnectionPool;
import java.io.Serializable;
import java.util.List;

/** The part of a scan that one task reads, over one connection, in any JVM. */
public final class JdbcSplit implements Serializable {
  private static final long serialVersionUID = 1L;

  private final ConnectionPool.Address pool;
  private final ScanQuery query;
  private final List<String> preamble;
  private final String range;
  private final int number;
  private final int splits;

  JdbcSplit(
      ConnectionPool.Address pool,
      ScanQuery query,
      List<String> preamble,
      String range,
      int number,
      int splits) {
    this.pool = pool;
    this.query = query;
    this.preamble = List.copyOf(preamble);
    this.range = range;
    this.number = number;
    this.splits = splits;
  }

  /** Returns at once: the first {@link RowCursor#next} connects, so that it can be aborted. */
  public RowCursor open() {
    if (splits > 1) {
      CipherWarmUp.once();
    }
    return new SplitCursor(pool.resolve(), query, preamble, query.sql(range));
  }

  @Override
  public String toString() {
    return "split " + number + " of " + splits + " of " + query.table();
  }
}
