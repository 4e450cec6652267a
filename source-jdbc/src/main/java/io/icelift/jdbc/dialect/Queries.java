package io.icelift.jdbc.dialect;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Short statements on a connection, which a cancellation breaks off. */
public interface Queries {
  <T> List<T> list(String sql, RowMapper<T> mapper) throws SQLException;

  /** For a query that always has one row. */
  default <T> T one(String sql, RowMapper<T> mapper) throws SQLException {
    return list(sql, mapper).get(0);
  }

  void execute(String sql) throws SQLException;

  void pause(Duration duration);

  Connection connection();

  interface RowMapper<T> {
    T map(ResultSet row) throws SQLException;
  }
}
