package io.icelift.config;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.error.Secrets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The datasources of a run. A bad row is reported only to the sub-tasks that use it. */
public final class Datasources {
  private static final int DEFAULT_MAX_CONNECTIONS = 8;
  private static final Duration DEFAULT_READ_TIMEOUT = Duration.ofMinutes(10);
  public static final Set<String> OPTION_KEYS =
      Set.of("driver", "properties", "read_timeout", "max_rows_per_second");

  private final Map<String, DatasourceRow> rows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<DatasourceRow, Datasource> parsed = new ConcurrentHashMap<>();

  public Datasources(List<DatasourceRow> rows) {
    rows.forEach(row -> this.rows.put(Cells.trim(row.sourceDb()), row));
  }

  public Set<String> names() {
    return Collections.unmodifiableSet(rows.keySet());
  }

  /**
   * Finds a datasource by name, ignoring case.
   *
   * @throws IceliftException if its row is bad
   */
  public Optional<Datasource> find(String name) {
    return Optional.ofNullable(rows.get(name))
        .map(row -> parsed.computeIfAbsent(row, Datasources::parse));
  }

  private static Datasource parse(DatasourceRow row) {
    String name = Cells.trim(row.sourceDb());
    Cells cells = new Cells();
    String url = cells.parse("jdbc_url", row.jdbcUrl(), Datasources::url);
    if (Cells.text(row.jdbcUrl()) == null) {
      cells.refuse("jdbc_url", null, "give one such as jdbc:mysql://host:3306/db.");
    }
    String username = cells.parse("username", row.username(), SecretReferences::resolve);
    String password = null;
    try {
      // Not trimmed, and never shown in a problem.
      if (row.password() != null && !row.password().isEmpty()) {
        password = SecretReferences.resolveSecret(row.password());
      }
    } catch (IllegalArgumentException e) {
      cells.refuse("password", Secrets.MASK, String.valueOf(e.getMessage()));
    }
    Integer maxConnections =
        cells.parse(
            "max_connections", row.maxConnections(), text -> Cells.integer(text, 1, 10_000));
    OptionValues options = OptionValues.parse(row.options(), cells);
    options.refuseUnknown(OPTION_KEYS);
    Map<String, String> properties = options.map("properties", SecretReferences::resolve);
    properties.forEach((key, value) -> Secrets.registerFromUrl(key + "=" + value));
    String driver = options.scalar("driver", Function.identity());
    Duration readTimeout = options.scalar("read_timeout", Durations::parsePositive);
    int maxRowsPerSecond =
        options.scalar("max_rows_per_second", text -> Cells.integer(text, 1, Integer.MAX_VALUE), 0);
    if (url == null || !cells.problems().isEmpty()) {
      throw new IceliftException(
          Fault.CONFIG,
          "its row in t_etl_v2_datasource is bad. "
              + cells.problems().stream().map(Problem::toString).collect(joining(" ")));
    }
    return new Datasource(
        name,
        url,
        username,
        password,
        Objects.requireNonNullElse(maxConnections, DEFAULT_MAX_CONNECTIONS),
        driver,
        properties,
        Objects.requireNonNullElse(readTimeout, DEFAULT_READ_TIMEOUT),
        maxRowsPerSecond);
  }

  private static String url(String text) {
    String url = SecretReferences.resolve(text);
    Secrets.registerFromUrl(url);
    if (!url.startsWith("jdbc:")) {
      throw new IllegalArgumentException(
          "not a JDBC URL. Write it like jdbc:mysql://host:3306/db.");
    }
    return url;
  }
}
