package io.icelift.testkit;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A database that exists for one test and is dropped on close. Its user has no password. */
public final class ScratchDatabase implements AutoCloseable {
  private final Server server;
  private final String name;

  ScratchDatabase(Server server, String name) {
    this.server = server;
    this.name = name;
    if (server != Server.H2 && !exists()) {
      administer("CREATE DATABASE " + name);
    }
  }

  public Server server() {
    return server;
  }

  public String name() {
    return name;
  }

  public String url() {
    return server.url(name);
  }

  public String user() {
    return server.administrator();
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(), user(), "");
  }

  /** Runs the statements in order on one connection. */
  public void execute(String... statements) {
    execute(url(), statements);
  }

  /** The rows of a query as the driver's text, with "NULL" for null and "|" between cells. */
  public List<String> query(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (results.next()) {
        List<String> cells = new ArrayList<>();
        for (int i = 1; i <= results.getMetaData().getColumnCount(); i++) {
          cells.add(Objects.requireNonNullElse(results.getString(i), "NULL"));
        }
        rows.add(String.join("|", cells));
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  @Override
  public void close() {
    switch (server) {
      case H2 -> execute("SHUTDOWN");
      case MYSQL -> administer("DROP DATABASE " + name);
      case POSTGRESQL -> administer("DROP DATABASE " + name + " WITH (FORCE)");
    }
  }

  private boolean exists() {
    try {
      connect().close();
      return true;
    } catch (SQLException missing) {
      return false;
    }
  }

  private void administer(String sql) {
    execute(server.url(server == Server.MYSQL ? "" : "postgres"), new String[] {sql});
  }

  private void execute(String url, String[] statements) {
    try (Connection connection = DriverManager.getConnection(url, user(), "");
        Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
