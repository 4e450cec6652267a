package io.icelift.jdbc;

import io.icelift.config.Datasource;
import io.icelift.config.TaskOptions;
import io.icelift.engine.Cancellation;
import io.icelift.jdbc.connect.ConnectionPool;
import io.icelift.jdbc.connect.Endpoint;
import io.icelift.jdbc.connect.Permits;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.TableInfo;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** One datasource for the length of a run. It connects when first needed, and is thread-safe. */
public final class JdbcSource implements AutoCloseable {
  private final Datasource datasource;
  private final ConnectionPool pool;
  private final Permits leases;
  private final Permits rate = new Permits(1);
  private final Observer observer;

  /**
   * Does not connect yet.
   *
   * @param businessZone the zone in which conditions see times
   */
  public JdbcSource(Datasource datasource, ZoneId businessZone) {
    Dialect dialect = Dialect.of(datasource.jdbcUrl(), businessZone);
    this.datasource = datasource;
    this.pool = ConnectionPool.open(new Endpoint(datasource, dialect));
    this.leases = new Permits(datasource.maxConnections());
    this.observer = new Observer(dialect, businessZone);
  }

  /**
   * Looks up a table or view. Like {@link JdbcTable#observe} it reserves a connection for a moment,
   * so the caller must not be holding a {@link Lease}.
   *
   * @param name the table, after its database or schema if that is not the connection's own
   * @param cancellation also breaks off the later planning queries of this table
   */
  public JdbcTable open(List<String> name, TaskOptions options, Cancellation cancellation) {
    TableLookup lookup = new TableLookup(pool.dialect().catalog(), datasource, name);
    TableInfo table = plan(lookup.label(), cancellation, lookup::find);
    return new JdbcTable(
        this, new MappedTable(datasource, table, options), options.splitBy(), cancellation);
  }

  /** Waits until a connection is free, then reserves as many of those wanted as are. */
  public Lease reserve(int wanted, Cancellation cancellation) {
    int taken = leases.take(Math.max(1, wanted), cancellation);
    return new Lease(taken, () -> leases.give(taken));
  }

  /**
   * As {@link #reserve}, and with all of {@code max_rows_per_second} to divide among its readers.
   * So the limit holds without executors talking to each other: readings take turns.
   */
  public Lease reserveWithRate(int wanted, Cancellation cancellation) {
    if (datasource.maxRowsPerSecond() == 0) {
      return reserve(wanted, cancellation);
    }
    rate.take(1, cancellation);
    try {
      Lease lease = reserve(wanted, cancellation);
      return new Lease(
          lease.connections(),
          () -> {
            lease.close();
            rate.give(1);
          });
    } catch (RuntimeException e) {
      rate.give(1);
      throw e;
    }
  }

  /** Leaves all of {@code max_connections} to splits that run in other JVMs. */
  public void closeIdleConnections() {
    pool.closeIdle();
  }

  public int maxConnections() {
    return datasource.maxConnections();
  }

  @Override
  public void close() {
    pool.close();
  }

  ConnectionPool pool() {
    return pool;
  }

  Observer observer() {
    return observer;
  }

  /** Runs short queries under a lease of their own. */
  <T> T plan(String table, Cancellation cancellation, ConnectionPool.Work<T> work) {
    try (Lease unused = reserve(1, cancellation)) {
      return pool.use(table, cancellation, work);
    }
  }

  /** The right to use some of {@code max_connections}, from whichever JVM. */
  public static final class Lease implements AutoCloseable {
    private final int connections;
    private final Runnable release;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Lease(int connections, Runnable release) {
      this.connections = connections;
      this.release = release;
    }

    public int connections() {
      return connections;
    }

    @Override
    public void close() {
      if (closed.compareAndSet(false, true)) {
        release.run();
      }
    }
  }
}
