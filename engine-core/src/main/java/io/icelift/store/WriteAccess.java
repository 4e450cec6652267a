package io.icelift.store;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.sql.Grantee;
import io.icelift.sql.SqlSyntax;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Tries the writes of a run on the config database, with statements that touch no row. */
public final class WriteAccess {
  private static final List<String> WRITTEN_BY_RUNS =
      Stream.of(
              "lease",
              "run",
              "sub_run",
              "config_version",
              "submission",
              "lineage",
              "lineage_outbox",
              "trino_state")
          .map(name -> "t_etl_v2_" + name)
          .toList();

  // MySQL's for a table and for a column, and H2's.
  private static final Set<Integer> DENIED = Set.of(1142, 1143, 90096);

  private WriteAccess() {}

  /**
   * The GRANT statements that the user lacks.
   *
   * @throws IceliftException if something else stands in the way, such as a read-only server
   */
  public static List<String> missingGrants(Settings.ConfigDb settings, ClassLoader drivers) {
    SqlSyntax syntax = SqlSyntax.ofJdbcUrl(settings.url());
    try (ConfigDatabase database = ConfigDatabase.open(settings, drivers);
        Connection connection = database.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      Grantee grantee;
      try (ResultSet user = statement.executeQuery(Grantee.QUERY)) {
        user.next();
        grantee = new Grantee(syntax, user.getString(1));
      }
      String schema = syntax == SqlSyntax.MYSQL ? connection.getCatalog() : connection.getSchema();
      List<String> grants = new ArrayList<>();
      for (String table : WRITTEN_BY_RUNS) {
        if (!mayWrite(statement, table)) {
          grants.add(
              grantee.grant(
                  "SELECT, INSERT, UPDATE, DELETE ON " + syntax.quoteName(schema) + "." + table));
        }
      }
      return grants;
    } catch (SQLException e) {
      throw new IceliftException(
          Fault.EXTERNAL,
          "Cannot write to the config database %s (%s). Point config_db.url at a server that takes writes."
              .formatted(settings, SqlErrors.describe(e)),
          e);
    }
  }

  private static boolean mayWrite(Statement statement, String table) throws SQLException {
    String noRows = "SELECT * FROM " + table + " WHERE 1 = 0";
    try {
      String column;
      try (ResultSet none = statement.executeQuery(noRows)) {
        column = none.getMetaData().getColumnName(1);
      }
      statement.execute("INSERT INTO " + table + " " + noRows);
      statement.execute("UPDATE " + table + " SET " + column + " = " + column + " WHERE 1 = 0");
      statement.execute("DELETE FROM " + table + " WHERE 1 = 0");
      return true;
    } catch (SQLException e) {
      if (DENIED.contains(e.getErrorCode())) {
        return false;
      }
      throw e;
    }
  }
}
