package io.icelift.jdbc.dialect;

import io.icelift.watermark.Mark;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.ZoneOffset;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Any other database, by what JDBC promises of every driver. */
record StandardDialect() implements Dialect {
  private static final Logger LOG = LoggerFactory.getLogger(StandardDialect.class);

  @Override
  public Catalog catalog() {
    return new StandardCatalog();
  }

  @Override
  public void prepare(Queries queries) throws SQLException {
    Connection connection = queries.connection();
    if (connection.getTransactionIsolation() == Connection.TRANSACTION_READ_UNCOMMITTED
        && connection
            .getMetaData()
            .supportsTransactionIsolationLevel(Connection.TRANSACTION_READ_COMMITTED)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
    }
    try {
      connection.setReadOnly(true);
    } catch (SQLException e) {
      LOG.debug("The driver cannot make a connection read-only: SQLSTATE {}", e.getSQLState());
    }
  }

  /** JDBC's escapes, which the driver translates. There is none for an instant. */
  @Override
  public Optional<String> literal(Mark value) {
    return TimeText.within(1, 9999, value, ZoneOffset.UTC)
        .map(
            text ->
                switch (value.kind()) {
                  case DATE -> "{d '" + text + "'}";
                  case LOCAL_TIME -> "{ts '" + text + "'}";
                  default -> TimeText.typed(value.kind(), text, "");
                });
  }
}
