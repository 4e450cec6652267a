package io.icelift.jdbc.connect;

import io.icelift.engine.Cancellation;
import io.icelift.error.Secrets;
import io.icelift.jdbc.dialect.Queries;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection on loan from a pool, which the borrower's cancellation breaks off. It goes back into
 * the pool only if the borrower {@linkplain #release releases} it; closing it drops it.
 */
public final class SourceConnection implements Queries, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SourceConnection.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final ConnectionPool pool;
  private final Connection connection;
  private final Cancellation cancellation;
  private final Cancellation.Registration registration;
  private final AtomicBoolean returned = new AtomicBoolean();
  private volatile @Nullable Statement latest;

  SourceConnection(ConnectionPool pool, Connection connection, Cancellation cancellation) {
    this.pool = pool;
    this.connection = connection;
    this.cancellation = cancellation;
    this.registration = cancellation.onCancel(this::breakOff);
  }

  /** A forward-only statement, which is the one to stop if the connection is broken off. */
  public Statement newStatement() throws SQLException {
    Statement statement = connection.createStatement();
    latest = statement;
    cancellation.check();
    return statement;
  }

  @Override
  public <T> List<T> list(String sql, RowMapper<T> mapper) throws SQLException {
    try (Statement statement = newStatement();
        ResultSet results = statement.executeQuery(sql)) {
      List<T> rows = new ArrayList<>();
      while (results.next()) {
        rows.add(mapper.map(results));
      }
      return rows;
    }
  }

  @Override
  public void execute(String sql) throws SQLException {
    try (Statement statement = newStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void pause(Duration duration) {
    cancellation.sleep(duration);
  }

  @Override
  public Connection connection() {
    return connection;
  }

  /** Ends any transaction and hands the connection back. Every result must be closed. */
  public void release() throws SQLException {
    if (!connection.getAutoCommit()) {
      connection.rollback();
      connection.setAutoCommit(true);
    }
    registration.close();
    if (cancellation.reason().isEmpty() && returned.compareAndSet(false, true)) {
      pool.keep(connection);
    }
  }

  /** Drops the connection unless it was released, without reading what the server still sends. */
  @Override
  public void close() {
    registration.close();
    if (returned.compareAndSet(false, true)) {
      breakOff();
      pool.drop(connection);
    }
  }

  /** Stops the statement on the server, then cuts the socket, which ends a blocked read. */
  private void breakOff() {
    Statement statement = latest;
    latest = null;
    if (statement != null) {
      Background.attempt(
          "icelift-cancel",
          PATIENCE,
          () -> quietly(() -> pool.dialect().interrupt(connection, statement)));
    }
    Background.attempt(
        "icelift-abort", PATIENCE, () -> quietly(() -> connection.abort(Runnable::run)));
  }

  static void quietly(DriverCall call) {
    try {
      call.run();
    } catch (SQLException | RuntimeException | AbstractMethodError e) {
      LOG.debug("Giving up a connection failed: {}", Secrets.redact(e.toString()));
    }
  }

  interface DriverCall {
    void run() throws SQLException;
  }
}
