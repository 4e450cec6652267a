package io.icelift.jdbc.connect;

import static java.util.stream.Collectors.joining;

import io.icelift.config.Datasource;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Threads;
import io.icelift.jdbc.dialect.Dialect;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.LoggerFactory;

/** All that another JVM needs in order to connect in the same way. */
public record Endpoint(Datasource datasource, Dialect dialect) implements Serializable {
  private static final Duration LONGEST_CONNECT = Duration.ofSeconds(30);

  /** Connects on another thread, because no driver lets a connection attempt be broken off. */
  Connection connect(Cancellation cancellation) throws SQLException {
    Driver driver = DatasourceDriver.find(datasource);
    CompletableFuture<Connection> attempt = new CompletableFuture<>();
    Threads.start(
        "icelift-connect",
        () -> {
          try {
            Connection connection = open(driver);
            if (!attempt.complete(connection)) {
              connection.close();
            }
          } catch (SQLException | RuntimeException | LinkageError e) {
            attempt.completeExceptionally(e);
          }
        });
    long limit = Math.min(LONGEST_CONNECT.toMillis(), datasource.readTimeout().toMillis());
    try (var unused =
        cancellation.onCancel(() -> attempt.completeExceptionally(new SQLException("Cancelled")))) {
      return attempt.orTimeout(limit, TimeUnit.MILLISECONDS).get();
    } catch (InterruptedException e) {
      if (!attempt.cancel(false) && !attempt.isCompletedExceptionally()) {
        attempt.join().close();
      }
      throw Failures.interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof TimeoutException) {
        throw new SQLException("No answer within " + limit + " ms", "08001", e);
      }
      throw e.getCause() instanceof SQLException failure ? failure : new SQLException(e.getCause());
    }
  }

  private Connection open(Driver driver) throws SQLException {
    Connection connection = driver.connect(url(), properties());
    if (connection == null) {
      throw new SQLException(
          driver.getClass().getName() + " does not accept the jdbc_url", "3D000");
    }
    try {
      connection.setNetworkTimeout(
          Runnable::run, (int) Math.min(Integer.MAX_VALUE, datasource.readTimeout().toMillis()));
    } catch (SQLFeatureNotSupportedException | AbstractMethodError e) {
      LoggerFactory.getLogger(Endpoint.class)
          .warn("The driver of {} has no read time-out.", datasource);
    }
    return connection;
  }

  /** Without the fixed properties: some drivers let the URL win. */
  private String url() {
    String[] parts = datasource.jdbcUrl().split("\\?", 2);
    if (parts.length == 1 || dialect.fixedProperties().isEmpty()) {
      return datasource.jdbcUrl();
    }
    String kept =
        Arrays.stream(parts[1].split("&"))
            .filter(pair -> !isFixed(pair.split("=", 2)[0]))
            .collect(joining("&"));
    return kept.isEmpty() ? parts[0] : parts[0] + "?" + kept;
  }

  private Properties properties() {
    Map<String, String> all = new HashMap<>(datasource.driverProperties());
    all.keySet().removeIf(this::isFixed);
    dialect
        .fixedProperties()
        .forEach((key, value) -> all.compute(key, (same, old) -> value.isEmpty() ? null : value));
    Optional.ofNullable(datasource.username()).ifPresent(user -> all.put("user", user));
    Optional.ofNullable(datasource.password()).ifPresent(password -> all.put("password", password));
    Properties properties = new Properties();
    all.forEach(properties::setProperty);
    return properties;
  }

  private boolean isFixed(String key) {
    return dialect.fixedProperties().keySet().stream().anyMatch(key.strip()::equalsIgnoreCase);
  }
}
