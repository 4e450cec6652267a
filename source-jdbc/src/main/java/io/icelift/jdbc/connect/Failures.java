package io.icelift.jdbc.connect;

import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Datasource;
import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a driver's exceptions into failures that name cause and remedy and hold no secret. */
public final class Failures {

  private final Endpoint endpoint;

  Failures(Endpoint endpoint) {
    this.endpoint = endpoint;
    // An executor has not parsed the config, and so knows none of its secrets.
    Datasource datasource = endpoint.datasource();
    Optional.ofNullable(datasource.password()).ifPresent(Secrets::register);
    Secrets.registerFromUrl(datasource.jdbcUrl());
    datasource
        .driverProperties()
        .forEach((key, value) -> Secrets.registerFromUrl(key + "=" + value));
  }

  IceliftException connecting(SQLException failure) {
    return explain("connect to " + endpoint.datasource(), failure, "Check its jdbc_url.");
  }

  /** A failed statement that Icelift wrote. */
  public IceliftException reading(String table, SQLException failure) {
    return explain(
        "read " + table,
        failure,
        "Check source_table, and run again if the table has just been altered.");
  }

  /** A failed statement with a user's condition in it. */
  public IceliftException filtering(String table, SQLException failure) {
    return explain(
        "read " + table,
        failure,
        "Check the condition in custom_sql: the source runs it, in its own dialect.");
  }

  static IceliftException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new IceliftException(Fault.CANCELLED, "Interrupted.", e);
  }

  private IceliftException explain(String action, SQLException failure, String configRemedy) {
    List<Throwable> chain = Causes.chain(failure);
    Fault fault = endpoint.dialect().fault(failure).orElseGet(() -> standardFault(failure, chain));
    String remedy =
        switch (fault) {
          case CONFIG -> configRemedy;
          case DATA ->
              "Correct the value in the source, or leave its column out with exclude_columns.";
          case PASSING ->
              chain.stream().anyMatch(SocketTimeoutException.class::isInstance)
                  ? "The server stayed silent too long. If it is only slow, raise the datasource's read_timeout."
                  : "This may pass: check that the server is up and has connections free, or set the option retries.";
          default ->
              "Check the datasource's username and password, what that user may read, and the server's log.";
        };
    String said = firstLine(failure);
    String root = firstLine(chain.get(chain.size() - 1));
    return new IceliftException(
        fault,
        "Cannot "
            + action
            + ": "
            + said
            + (said.contains(root) ? "" : " (" + root + ")")
            + ". "
            + remedy,
        redacted(chain));
  }

  private static Fault standardFault(SQLException failure, List<Throwable> chain) {
    if (failure instanceof SQLTransientException || failure instanceof SQLRecoverableException) {
      return Fault.PASSING;
    }
    String state = requireNonNullElse(failure.getSQLState(), "");
    return switch (state.length() < 2 ? "" : state.substring(0, 2)) {
      // Connection; deadlock or conflict.
      case "08", "40" -> Fault.PASSING;
      // Unsupported; cardinality; data; a write; unknown catalog or schema; syntax.
      case "0A", "21", "22", "25", "3D", "3F", "42" -> Fault.CONFIG;
      // Connector/J gives a stream that breaks off no SQLSTATE of its own.
      default ->
          chain.stream().anyMatch(IOException.class::isInstance) ? Fault.PASSING : Fault.EXTERNAL;
    };
  }

  private static String firstLine(Throwable failure) {
    // Redacted first: a secret may span lines.
    String message = Secrets.redact(requireNonNullElse(failure.getMessage(), failure.toString()));
    return message
        .strip()
        .lines()
        .findFirst()
        .orElse("")
        .replaceFirst("(\\.|; SQL statement:)$", "");
  }

  /** A copy, since drivers quote URLs. It also deserializes where the driver's classes are not. */
  private static @Nullable Throwable redacted(List<Throwable> chain) {
    Throwable copy = null;
    for (int i = chain.size() - 1; i >= 0; i--) {
      Throwable original = chain.get(i);
      String message = Secrets.redact(original.toString());
      copy =
          original instanceof SQLException sql
              ? new SQLException(message, sql.getSQLState(), sql.getErrorCode(), copy)
              : new Exception(message, copy);
      copy.setStackTrace(original.getStackTrace());
    }
    return copy;
  }
}
