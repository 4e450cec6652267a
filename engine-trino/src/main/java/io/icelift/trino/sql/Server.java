package io.icelift.trino.sql;

import static java.util.stream.Collectors.toSet;
import static java.util.stream.Collectors.toUnmodifiableMap;

import io.icelift.engine.Cancellation;
import io.icelift.error.Causes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.load.Columns;
import io.icelift.settings.TrinoSettings;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoDriver;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One Trino, and what a run asks it only once. Thread-safe. */
public final class Server implements AutoCloseable {
  private final TrinoSettings settings;
  private final ZoneId zone;
  private final String tag;
  private final TrinoDriver driver = new TrinoDriver();
  private @Nullable Map<String, String> connectors;
  private @Nullable Functions functions;

  /**
   * Functions by name, in lower case.
   *
   * @param combining aggregates and window functions
   * @param random those that may answer differently each time
   */
  public record Functions(Set<String> combining, Set<String> random) {}

  /** Connects when it is first asked something. */
  public Server(TrinoSettings settings, ZoneId zone, String tag) {
    this.settings = settings;
    this.zone = zone;
    this.tag = tag;
  }

  public TrinoSettings settings() {
    return settings;
  }

  /** The business zone, which is that of every session. */
  public ZoneId zone() {
    return zone;
  }

  /** Its host and port. */
  public String address() {
    return settings.url().replaceFirst("^jdbc:(trino://[^/?]*).*", "$1");
  }

  /** For work that must go on after a cancellation, or is too short to need one. */
  public Session session() {
    return session(tag, new Cancellation(), id -> {});
  }

  /**
   * A session that Trino lists with this source.
   *
   * @param writes is told the id of each statement that may write
   */
  public Session session(String source, Cancellation cancellation, Consumer<String> writes) {
    Properties properties = new Properties();
    properties.putAll(settings.properties());
    try {
      TrinoConnection connection =
          driver.connect(settings.url(), properties).unwrap(TrinoConnection.class);
      connection.setTimeZoneId(Sql.zoneName(zone));
      connection.setLocale(Locale.US);
      // Headers hold only ASCII.
      connection.setClientInfo("ApplicationName", source.replaceAll("[^ -~]", "?"));
      return new Session(this, connection, cancellation, writes);
    } catch (SQLException e) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot use Trino at %s: %s. Correct the setting trino."
              .formatted(address(), Causes.describe(e, Session::words)),
          e);
    }
  }

  /** The connector of each catalog. */
  public synchronized Map<String, String> connectors() {
    if (connectors == null) {
      try (Session session = session()) {
        connectors =
            session
                .list(
                    "list Trino's catalogs",
                    "SELECT catalog_name, connector_name FROM system.metadata.catalogs",
                    row -> Map.entry(row.getString(1), row.getString(2)))
                .stream()
                .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
      }
    }
    return connectors;
  }

  public Set<String> lakeCatalogs() {
    return connectors().keySet().stream()
        .filter(catalog -> "iceberg".equals(connectors().get(catalog)))
        .collect(toSet());
  }

  public synchronized Functions functions() {
    if (functions == null) {
      Functions found = new Functions(new HashSet<>(), new HashSet<>());
      try (Session session = session()) {
        session.list(
            "list Trino's functions",
            "SHOW FUNCTIONS",
            row -> {
              String name = Columns.fold(row.getString("Function"));
              return Set.of("aggregate", "window").contains(row.getString("Function Type"))
                  ? found.combining().add(name)
                  : !row.getBoolean("Deterministic") && found.random().add(name);
            });
      }
      functions = found;
    }
    return functions;
  }

  @Override
  public void close() {
    try {
      driver.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
