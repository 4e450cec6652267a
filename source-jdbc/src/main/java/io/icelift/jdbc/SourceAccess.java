package io.icelift.jdbc;

import io.icelift.config.Datasource;
import io.icelift.engine.Cancellation;
import io.icelift.engine.RowCursor;
import io.icelift.error.IceliftException;
import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.jdbc.dialect.Queries;
import io.icelift.sql.Grantee;
import io.icelift.sql.SqlSyntax;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.expressions.Expressions;

/** Finds what a datasource's user may not do, and the statements that would allow it. */
public final class SourceAccess implements AutoCloseable {
  // MySQL's for a table and for a column, and H2's.
  private static final Set<Integer> DENIED_CODES = Set.of(1142, 1143, 90096);
  private static final String DENIED_ON_POSTGRES = "42501";

  private final Datasource datasource;
  private final JdbcSource source;
  private final Dialect dialect;
  private final Cancellation cancellation;

  /**
   * What answered.
   *
   * @param statements remove the look's obstacle
   */
  public record Server(String product, OpenWrites look, List<String> statements) {}

  public SourceAccess(Datasource datasource, ZoneId zone, Cancellation cancellation) {
    this.datasource = datasource;
    this.source = new JdbcSource(datasource, zone);
    this.dialect = source.pool().dialect();
    this.cancellation = cancellation;
  }

  /** Sends the SELECT of a load, but for no row. */
  public static void tryReading(JdbcTable table, List<String> columns) {
    ScanRequest nothing =
        new ScanRequest(columns, Expressions.alwaysFalse(), Expressions.alwaysTrue(), null, false);
    try (JdbcScan scan = table.scan(nothing, 1);
        RowCursor rows = scan.splits().get(0).open()) {
      boolean unused = rows.next();
    }
  }

  /** Connects, and looks at the open transactions as a load does. */
  public Server server() {
    return source.plan(
        "the open transactions of " + datasource,
        cancellation,
        queries -> {
          OpenWrites look = dialect.openWrites(queries);
          return new Server(
              SourceSurvey.product(queries),
              look,
              look.obstacle() == OpenWrites.Obstacle.PRIVILEGE
                  ? grantsToSeeAll(queries)
                  : List.of());
        });
  }

  /** None unless the server denies a SELECT of all of the table's columns. */
  public List<String> grantsToRead(List<String> typed) {
    List<String> name = spelling(typed);
    SqlSyntax syntax = datasource.syntax();
    return source.plan(
        TableLookup.label(datasource, name),
        cancellation,
        queries -> {
          Grantee grantee = grantee(queries);
          List<String> full = new ArrayList<>(name);
          if (full.size() == 1 && syntax == SqlSyntax.MYSQL) {
            full.add(0, queries.connection().getCatalog());
          }
          if (!isDenied(queries, "SELECT * FROM " + syntax.quoteName(full) + " WHERE 1 = 0")) {
            return List.of();
          }
          String select = grantee.grant("SELECT ON " + syntax.quoteName(full));
          return isPostgres() && full.size() == 2
              ? List.of(grantee.grant("USAGE ON SCHEMA " + syntax.quoteName(full.get(0))), select)
              : List.of(select);
        });
  }

  @Override
  public void close() {
    source.close();
  }

  /** As the database spells the table, if it lets the user see that. */
  private List<String> spelling(List<String> typed) {
    TableLookup lookup = new TableLookup(dialect.catalog(), datasource, typed);
    try {
      return source.plan(lookup.label(), cancellation, lookup::find).name();
    } catch (IceliftException hidden) {
      return typed;
    }
  }

  private List<String> grantsToSeeAll(Queries queries) throws SQLException {
    if (datasource.syntax() == SqlSyntax.MYSQL) {
      return List.of(grantee(queries).grant("PROCESS ON *.*"));
    }
    return isPostgres() ? List.of(grantee(queries).grant("pg_read_all_stats")) : List.of();
  }

  private Grantee grantee(Queries queries) throws SQLException {
    return new Grantee(datasource.syntax(), queries.one(Grantee.QUERY, row -> row.getString(1)));
  }

  private boolean isPostgres() {
    return datasource.jdbcUrl().startsWith("jdbc:postgresql:");
  }

  private static boolean isDenied(Queries queries, String sql) {
    try {
      queries.execute(sql);
      return false;
    } catch (SQLException e) {
      return DENIED_CODES.contains(e.getErrorCode()) || DENIED_ON_POSTGRES.equals(e.getSQLState());
    }
  }
}
