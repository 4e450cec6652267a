package io.icelift.trino.sql;

import static java.util.Objects.requireNonNullElse;

import io.icelift.engine.Cancellation;
import io.icelift.error.Causes;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection to Trino, for one thread. Cancelling kills its query. Each method takes what it is
 * doing, in words that follow "Cannot".
 */
public final class Session implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Session.class);

  private final Server server;
  private final TrinoConnection connection;
  private final Cancellation cancellation;
  private final Consumer<String> writes;
  private boolean hidesValues;

  public interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  /** A column of a result, with Trino's name for its type. */
  public record Column(String name, String type) {}

  private interface Work<T> {
    T run(Statement statement) throws SQLException;
  }

  Session(
      Server server,
      TrinoConnection connection,
      Cancellation cancellation,
      Consumer<String> writes) {
    this.server = server;
    this.connection = connection;
    this.cancellation = cancellation;
    this.writes = writes;
  }

  public Server server() {
    return server;
  }

  public ZoneId zone() {
    return server.zone();
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** From now on, a failure does not repeat what Trino says about a row. */
  public void hideValues() {
    hidesValues = true;
  }

  public void setProperty(String name, String value) {
    connection.setSessionProperty(name, value);
  }

  /** The catalog and schema of a bare table name, as far as the URL or a USE has set them. */
  public List<String> inUse() {
    try {
      return Stream.of(connection.getCatalog(), connection.getSchema())
          .takeWhile(Objects::nonNull)
          .map(Columns::fold)
          .toList();
    } catch (SQLException closed) {
      throw new IllegalStateException(closed);
    }
  }

  public <T> List<T> list(String doing, String sql, RowMapper<T> mapper) {
    return run(
        doing,
        id -> {},
        statement -> {
          List<T> rows = new ArrayList<>();
          try (ResultSet row = statement.executeQuery(sql)) {
            while (row.next()) {
              rows.add(mapper.map(row));
            }
          }
          return rows;
        });
  }

  /** For a query that always has one row. */
  public <T> T one(String doing, String sql, RowMapper<T> mapper) {
    return list(doing, sql, mapper).get(0);
  }

  public long count(String doing, String sql) {
    return one(doing, sql, row -> row.getLong(1));
  }

  /** The columns that a query gives. It reads no row. */
  public List<Column> columns(String doing, String query) {
    return run(
        doing,
        id -> {},
        statement -> {
          try (ResultSet none = statement.executeQuery("SELECT * FROM (" + query + ") LIMIT 0")) {
            ResultSetMetaData result = none.getMetaData();
            List<Column> columns = new ArrayList<>();
            for (int i = 1; i <= result.getColumnCount(); i++) {
              columns.add(new Column(result.getColumnLabel(i), result.getColumnTypeName(i)));
            }
            // Or Trino would list the query as cancelled.
            boolean unused = none.next();
            return columns;
          }
        });
  }

  /** Runs a statement whose id is not worth keeping. */
  public void tidy(String doing, String sql) {
    run(doing, id -> {}, statement -> toEnd(statement, sql));
  }

  /** Runs a statement to its end, and gives the number of rows that it changed. */
  public long execute(String doing, String sql) {
    return execute(doing, sql, id -> {});
  }

  /**
   * As {@link #execute(String, String)}.
   *
   * @param beforeStart is told the query's id. Trino hands that out first, and starts the query
   *     only when it is asked again, so a query for which this throws never runs
   */
  public long execute(String doing, String sql, Consumer<String> beforeStart) {
    return run(doing, writes.andThen(beforeStart), statement -> toEnd(statement, sql));
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      LOG.debug("Could not close a connection to Trino", e);
    }
  }

  static String words(Throwable failure) {
    return requireNonNullElse(failure.getMessage(), failure.getClass().getSimpleName());
  }

  private static long toEnd(Statement statement, String sql) throws SQLException {
    if (!statement.execute(sql)) {
      return statement.getLargeUpdateCount();
    }
    long rows = 0;
    try (ResultSet result = statement.getResultSet()) {
      while (result.next()) {
        rows++;
      }
    }
    return rows;
  }

  private <T> T run(String doing, Consumer<String> beforeStart, Work<T> work) {
    cancellation.check();
    AtomicBoolean announced = new AtomicBoolean();
    try (TrinoStatement statement = connection.createStatement().unwrap(TrinoStatement.class);
        Cancellation.Registration unused = cancellation.onCancel(() -> cancel(statement))) {
      statement.setProgressMonitor(
          progress -> {
            // Cancelling does nothing to a statement that has no id yet.
            cancellation.check();
            if (!announced.getAndSet(true)) {
              beforeStart.accept(progress.getQueryId());
            }
          });
      return work.run(statement);
    } catch (SQLException e) {
      cancellation.check();
      throw Causes.chain(e).stream()
          .filter(IceliftException.class::isInstance)
          .map(IceliftException.class::cast)
          .findFirst()
          .orElseGet(() -> QueryFailure.of(doing, e, server.address(), hidesValues));
    }
  }

  private static void cancel(Statement statement) {
    try {
      statement.cancel();
    } catch (SQLException e) {
      LOG.debug("The query had ended before it was cancelled", e);
    }
  }
}
