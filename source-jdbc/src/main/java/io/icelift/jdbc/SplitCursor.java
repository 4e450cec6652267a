package io.icelift.jdbc;

import static java.util.Objects.requireNonNull;

import io.icelift.engine.Cancellation;
import io.icelift.engine.RowCursor;
import io.icelift.jdbc.connect.ConnectionPool;
import io.icelift.jdbc.connect.SourceConnection;
import io.icelift.jdbc.value.InvalidValue;
import io.icelift.jdbc.value.RawCells;
import io.icelift.jdbc.value.SourceRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one split through one reused row. */
final class SplitCursor implements RowCursor {
  private final ConnectionPool pool;
  private final ScanQuery query;
  private final List<String> preamble;
  private final String sql;
  private final SourceRow row;
  private final @Nullable FetchSizes fetchSizes;
  private final Cancellation cancellation = new Cancellation();
  private @Nullable SourceConnection connection;
  private @Nullable Statement statement;
  private @Nullable ResultSet results;
  private @Nullable RawCells cells;
  private boolean finished;
  private long invalidValues;

  SplitCursor(ConnectionPool pool, ScanQuery query, List<String> preamble, String sql) {
    this.pool = pool;
    this.query = query;
    this.preamble = preamble;
    this.sql = sql;
    this.row =
        new SourceRow(
            query.cells().stream().limit(query.width()).map(ScanQuery.Cell::reader).toList());
    this.fetchSizes = pool.dialect().streamsRows() ? null : new FetchSizes();
  }

  @Override
  public boolean next() {
    cancellation.check();
    if (finished) {
      return false;
    }
    try {
      ResultSet rows = results != null ? results : start();
      if (rows.next()) {
        read(rows);
        return true;
      }
      finish();
      return false;
    } catch (SQLException e) {
      cancellation.check();
      throw stop(
          query.hasCondition()
              ? pool.failures().filtering(query.table(), query.showable(e))
              : pool.failures().reading(query.table(), query.showable(e)));
    } catch (RuntimeException e) {
      // A driver whose socket was cut under it may fail in any way.
      cancellation.check();
      throw stop(e);
    }
  }

  @Override
  public StructLike row() {
    return row;
  }

  @Override
  public long invalidValues() {
    return invalidValues;
  }

  @Override
  public void abort() {
    cancellation.cancel("Reading " + query.table() + " was stopped.");
  }

  /** A result that was not read to its end is left open, because closing it may drain it. */
  @Override
  public void close() {
    if (!finished) {
      abort();
    }
    if (connection != null) {
      connection.close();
    }
  }

  private ResultSet start() throws SQLException {
    connection = pool.borrow(cancellation);
    if (fetchSizes != null && connection.connection().getMetaData().supportsTransactions()) {
      connection.connection().setAutoCommit(false);
    }
    for (String setup : preamble) {
      connection.execute(setup);
    }
    statement = connection.newStatement();
    statement.setFetchSize(fetchSizes == null ? Integer.MIN_VALUE : FetchSizes.FIRST);
    results = statement.executeQuery(sql);
    cells = fetchSizes == null ? RawCells.of(results, row.size()) : null;
    return results;
  }

  private void read(ResultSet rows) throws SQLException {
    RawCells raw = cells != null && cells.advance() ? cells : null;
    for (int i = 0; i < row.size(); i++) {
      try {
        row.read(i, rows, raw);
      } catch (InvalidValue e) {
        boolean wanted = !query.flagged() || rows.getBoolean(row.size());
        if (wanted && !query.cells().get(i).nullsInvalid()) {
          throw query.refusal(rows, i, e);
        }
        row.set(i, null);
        invalidValues += wanted ? 1 : 0;
      }
    }
    if (fetchSizes != null) {
      fetchSizes.count(row, rows);
    }
  }

  private void finish() throws SQLException {
    // A statement that was stopped must never pass for one that ended.
    cancellation.check();
    requireNonNull(statement).close();
    requireNonNull(connection).release();
    finished = true;
  }

  /** Frees the connection at once, and makes a later {@link #next} throw. */
  private RuntimeException stop(RuntimeException failure) {
    close();
    return failure;
  }
}
