package io.icelift.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A real Trino, which the first test that asks for it starts and {@code scripts/servers} stops. Its
 * catalog {@code shop} is the MySQL server, and {@code pg} the {@link #database}.
 */
public final class Trino {
  private static final int MOST_ATTEMPTS = 240;

  private static @Nullable String url;

  private Trino() {}

  public static synchronized String url() {
    if (url == null) {
      var unused = database();
      try {
        Process start =
            new ProcessBuilder(servers().resolve("start-trino").toString())
                .redirectErrorStream(true)
                .start();
        List<String> said = start.inputReader(UTF_8).lines().toList();
        if (start.waitFor() != 0) {
          throw new IllegalStateException("Trino did not start: " + String.join("\n", said));
        }
        String started = "jdbc:trino://127.0.0.1:" + said.get(said.size() - 1);
        awaitCatalogs(started);
        url = started;
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }
    return url;
  }

  /** In PostgreSQL. It also holds the catalog {@code iceberg}, and must not be closed. */
  public static ScratchDatabase database() {
    return Server.POSTGRESQL.keptDatabase("icelift_trino");
  }

  /** Iceberg's properties for Trino's catalog {@code iceberg}. Opening it so creates its tables. */
  public static Map<String, String> catalog() {
    ScratchDatabase database = database();
    return Map.of(
        "type",
        "jdbc",
        "uri",
        database.url(),
        "jdbc.user",
        database.user(),
        "warehouse",
        "file:" + warehouse());
  }

  public static Path warehouse() {
    return servers().resolve("trino/warehouse");
  }

  /** It takes queries a few seconds before its node has announced its catalogs. */
  private static void awaitCatalogs(String started) throws InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try (Connection connection = DriverManager.getConnection(started, "etl", null);
          Statement statement = connection.createStatement();
          ResultSet rows =
              statement.executeQuery("SELECT * FROM TABLE(pg.system.query('SELECT 1 AS one'))")) {
        if (rows.next()) {
          return;
        }
      } catch (SQLException e) {
        if (attempt >= MOST_ATTEMPTS) {
          throw new IllegalStateException("Trino runs no query", e);
        }
      }
      Thread.sleep(500);
    }
  }

  private static Path servers() {
    return Path.of(Installed.variable("ICELIFT_TEST_SERVERS"));
  }
}
