package io.icelift.jdbc.connect;

import io.icelift.engine.Cancellation;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.Queries;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The connections of one datasource in this JVM: never more than {@code max_connections}. */
public final class ConnectionPool implements AutoCloseable {
  private static final Map<UUID, ConnectionPool> OPEN = new ConcurrentHashMap<>();
  private static final Map<Endpoint, ConnectionPool> ON_EXECUTOR = new ConcurrentHashMap<>();

  /** Less than any server's idle time-out. */
  private static final Duration TRUSTED_WHILE_IDLE = Duration.ofMillis(500);

  private static final int PING_SECONDS = 2;

  private record Idle(Connection connection, long sinceNanos) {}

  /** Finds a pool from any JVM. */
  public record Address(UUID id, Endpoint endpoint) implements Serializable {
    /** The pool itself in its own JVM; elsewhere one that limits connections and keeps none. */
    public ConnectionPool resolve() {
      ConnectionPool own = OPEN.get(id);
      return own != null
          ? own
          : ON_EXECUTOR.computeIfAbsent(endpoint, key -> new ConnectionPool(key, false));
    }
  }

  /** Work that needs a connection for a moment. */
  public interface Work<T> {
    T run(Queries queries) throws SQLException;
  }

  private final Address address;
  private final Failures failures;
  private final Permits permits;
  private final Deque<Idle> idle = new ArrayDeque<>();
  private boolean keepsIdle;

  private ConnectionPool(Endpoint endpoint, boolean keepsIdle) {
    this.address = new Address(UUID.randomUUID(), endpoint);
    this.failures = new Failures(endpoint);
    this.permits = new Permits(endpoint.datasource().maxConnections());
    this.keepsIdle = keepsIdle;
  }

  public static ConnectionPool open(Endpoint endpoint) {
    ConnectionPool pool = new ConnectionPool(endpoint, true);
    OPEN.put(pool.address.id(), pool);
    return pool;
  }

  public Address address() {
    return address;
  }

  public Dialect dialect() {
    return address.endpoint().dialect();
  }

  public Failures failures() {
    return failures;
  }

  /** Runs short queries about a table, which is named if they fail. */
  public <T> T use(String table, Cancellation cancellation, Work<T> work) {
    try (SourceConnection connection = borrow(cancellation)) {
      T result = work.run(connection);
      connection.release();
      return result;
    } catch (SQLException e) {
      cancellation.check();
      throw failures.reading(table, e);
    } catch (RuntimeException e) {
      cancellation.check();
      throw e;
    }
  }

  /** Waits until a connection is free. */
  public SourceConnection borrow(Cancellation cancellation) {
    permits.take(1, cancellation);
    SourceConnection loan = null;
    try {
      Connection kept = takeIdle();
      loan =
          new SourceConnection(
              this, kept != null ? kept : address.endpoint().connect(cancellation), cancellation);
      if (kept == null) {
        dialect().prepare(loan);
      }
      return loan;
    } catch (SQLException | RuntimeException e) {
      if (loan == null) {
        permits.give(1);
      } else {
        loan.close();
      }
      cancellation.check();
      throw e instanceof SQLException failure ? failures.connecting(failure) : (RuntimeException) e;
    }
  }

  public void closeIdle() {
    for (Idle next = pollIdle(); next != null; next = pollIdle()) {
      SourceConnection.quietly(next.connection()::close);
    }
  }

  /** Connections still on loan are closed as they come back. */
  @Override
  public void close() {
    OPEN.remove(address.id());
    synchronized (this) {
      keepsIdle = false;
    }
    closeIdle();
  }

  void keep(Connection connection) {
    synchronized (this) {
      if (keepsIdle) {
        idle.push(new Idle(connection, System.nanoTime()));
        permits.give(1);
        return;
      }
    }
    drop(connection);
  }

  void drop(Connection connection) {
    SourceConnection.quietly(connection::close);
    permits.give(1);
  }

  private @Nullable Connection takeIdle() throws SQLException {
    Idle latest = pollIdle();
    if (latest == null) {
      return null;
    }
    if (System.nanoTime() - latest.sinceNanos() < TRUSTED_WHILE_IDLE.toNanos()
        || latest.connection().isValid(PING_SECONDS)) {
      return latest.connection();
    }
    // The others have been idle for longer still.
    SourceConnection.quietly(latest.connection()::close);
    closeIdle();
    return null;
  }

  private synchronized @Nullable Idle pollIdle() {
    return idle.poll();
  }
}
