package io.icelift.jdbc;

import io.icelift.engine.RowCursor;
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
  private final String place;

  JdbcSplit(
      ConnectionPool.Address pool,
      ScanQuery query,
      List<String> preamble,
      String range,
      String place) {
    this.pool = pool;
    this.query = query;
    this.preamble = List.copyOf(preamble);
    this.range = range;
    this.place = place;
  }

  /** Returns at once: the first {@link RowCursor#next} connects, so that it can be aborted. */
  public RowCursor open() {
    return new SplitCursor(pool.resolve(), query, preamble, query.sql(range));
  }

  @Override
  public String toString() {
    return "split " + place + " of " + query.table();
  }
}
