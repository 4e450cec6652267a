package io.icelift.trino.source;

import io.icelift.jdbc.dialect.Dialect;
import io.icelift.jdbc.dialect.OpenWrites;
import io.icelift.load.Columns;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Value;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.Sql;
import io.icelift.watermark.Mark;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A database behind one of Trino's catalogs, which is asked in its own dialect. */
abstract class Database {
  private final Session session;
  private final String catalog;

  Database(Session session, String catalog) {
    this.session = session;
    this.catalog = Columns.fold(catalog);
  }

  abstract SqlSyntax syntax();

  /**
   * The tables of a name, ignoring case.
   *
   * @param schema null for wherever the datasource looks by default
   */
  abstract List<RemoteTable> find(@Nullable String schema, String table);

  /** Takes a row of the dialect's catalog query. */
  abstract RemoteTable.Row describe(ResultSet row) throws SQLException;

  /** Takes a query that gives a row for each column of each table found. */
  List<RemoteTable> tables(String name, String columns) {
    return RemoteTable.of(
        session.list(
            "describe " + name + " in " + catalog,
            "SELECT * FROM " + relation(columns) + " ORDER BY place",
            this::describe));
  }

  /** A test of a column against a bound. */
  String compare(String column, String operator, Mark mark) {
    return column + " " + operator + " " + new Value.Point(mark, ZoneOffset.UTC).literal(syntax());
  }

  /** See {@link Dialect#clock}. */
  abstract String clock();

  /** Takes the table that is being observed, quoted. */
  abstract OpenWrites openTransactions(String table);

  /** A user's condition, as it must go through the database's driver. */
  String escape(String condition) {
    return condition;
  }

  Session session() {
    return session;
  }

  String catalog() {
    return catalog;
  }

  /** The rows of a query in the database's dialect, as a table of Trino's. */
  String relation(String sql) {
    return "TABLE(%s.system.query(query => %s))".formatted(Sql.name(catalog), Sql.text(sql));
  }

  <T> List<T> ask(String doing, String sql, Session.RowMapper<T> mapper) {
    return session.list(doing, "SELECT * FROM " + relation(sql), mapper);
  }
}
