package io.icelift.jdbc;

import io.icelift.engine.Cancellation;
import io.icelift.jdbc.connect.ConnectionPool;
import io.icelift.jdbc.connect.SourceConnection;
import io.icelift.sql.SqlSyntax;
import java.sql.SQLException;

/** A PostgreSQL snapshot that other connections can read from, for as long as it is held open. */
record SharedSnapshot(SourceConnection holder, String id) implements AutoCloseable {
  static SharedSnapshot export(ConnectionPool pool, String table, Cancellation cancellation) {
    SourceConnection holder = pool.borrow(cancellation);
    try {
      holder.connection().setAutoCommit(false);
      return new SharedSnapshot(
          holder, holder.one("SELECT pg_export_snapshot()", row -> row.getString(1)));
    } catch (SQLException | RuntimeException e) {
      holder.close();
      cancellation.check();
      throw e instanceof SQLException failure
          ? pool.failures().reading(table, failure)
          : (RuntimeException) e;
    }
  }

  /** Must be the first statement of a transaction. */
  String importSql() {
    return "SET TRANSACTION SNAPSHOT " + SqlSyntax.STANDARD.quoteText(id);
  }

  @Override
  public void close() {
    holder.close();
  }
}
