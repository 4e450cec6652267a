package io.icelift.jdbc;

import io.icelift.config.Datasource;
import io.icelift.engine.Cancellation;
import io.icelift.jdbc.connect.ConnectionPool;
import io.icelift.jdbc.connect.Endpoint;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.Outlines;
import io.icelift.jdbc.dialect.Queries;
import io.icelift.jdbc.dialect.TableOutline;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at a datasource as a whole, over one connection. */
public final class SourceSurvey {
  private SourceSurvey() {}

  /**
   * What answered.
   *
   * @param tables those and the views where the connection finds unqualified names
   * @param seesOpenTransactions if not, only {@code lookback} protects against late commits
   */
  public record Server(String product, int tables, boolean seesOpenTransactions) {}

  public static Server probe(Datasource datasource, ZoneId zone) {
    Dialect dialect = Dialect.of(datasource.jdbcUrl(), zone);
    return ask(
        datasource,
        dialect,
        queries ->
            new Server(
                product(queries),
                dialect.catalog().list(queries, null).size(),
                dialect.openWrites(queries).oldest() != null));
  }

  static String product(Queries queries) throws SQLException {
    DatabaseMetaData metadata = queries.connection().getMetaData();
    return metadata.getDatabaseProductName() + " " + metadata.getDatabaseProductVersion();
  }

  /** See {@link Outlines#of}. */
  public static List<TableOutline> tables(
      Datasource datasource, ZoneId zone, @Nullable String schema, Predicate<String> wanted) {
    Dialect dialect = Dialect.of(datasource.jdbcUrl(), zone);
    return ask(datasource, dialect, queries -> Outlines.of(dialect, queries, schema, wanted));
  }

  private static <T> T ask(Datasource datasource, Dialect dialect, ConnectionPool.Work<T> work) {
    try (ConnectionPool pool = ConnectionPool.open(new Endpoint(datasource, dialect))) {
      return pool.use("the tables of " + datasource, new Cancellation(), work);
    }
  }
}
