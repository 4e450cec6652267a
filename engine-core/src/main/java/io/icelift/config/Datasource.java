package io.icelift.config;

import io.icelift.sql.SqlSyntax;
import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A database that sub-tasks read, with its secrets resolved.
 *
 * @param driverClass null to find the driver by its URL
 * @param driverProperties passed to the driver beside the user and password
 * @param readTimeout how long the server may stay silent before a read fails
 * @param maxRowsPerSecond over all readings of a run; zero for no limit
 */
public record Datasource(
    String name,
    String jdbcUrl,
    @Nullable String username,
    @Nullable String password,
    int maxConnections,
    @Nullable String driverClass,
    Map<String, String> driverProperties,
    Duration readTimeout,
    int maxRowsPerSecond)
    implements Serializable {
  public Datasource {
    driverProperties = Map.copyOf(driverProperties);
  }

  /** How SQL text is quoted and commented in this database. */
  public SqlSyntax syntax() {
    return SqlSyntax.ofJdbcUrl(jdbcUrl);
  }

  @Override
  public String toString() {
    return "datasource " + name;
  }
}
