package io.icelift.trino;

import io.icelift.EtlSubTaskConfig;
import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.Datasources;
import io.icelift.config.MainTask;
import io.icelift.config.SecretReferences;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.engine.EngineTask;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Problem;
import io.icelift.load.Columns;
import io.icelift.settings.TrinoSettings;
import io.icelift.sql.SqlSyntax;
import io.icelift.sql.Statement;
import io.icelift.store.Codes;
import io.icelift.store.Ledger;
import io.icelift.trino.source.DatabaseSource;
import io.icelift.trino.sql.QueryFailure;
import io.icelift.trino.sql.Server;
import io.icelift.trino.sql.Session;
import io.icelift.trino.sql.TableMention;
import io.icelift.trino.sql.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Runs sub-tasks as queries of one Trino. */
public final class TrinoEngine implements Engine {
  /** The history keeps the last ones of a sub-task. */
  private static final int MOST_QUERY_IDS = 100;

  private final Server server;
  private final Ledger ledger;
  private final Map<TaskKey, List<String>> queryIds = new ConcurrentHashMap<>();

  /**
   * Connects when it is first asked something.
   *
   * @param zone the business zone, which becomes that of Trino's sessions
   */
  public TrinoEngine(TrinoSettings settings, ZoneId zone, Ledger ledger) {
    this.server = new Server(settings, zone, "icelift");
    this.ledger = ledger;
  }

  @Override
  public MainTask.EngineType type() {
    return MainTask.EngineType.TRINO;
  }

  @Override
  public String identifier() {
    return server.address();
  }

  /** The ids of its statements that may write. */
  @Override
  public Optional<String> identifier(TaskKey task) {
    return Optional.ofNullable(queryIds.get(task)).map(ids -> String.join(" ", ids));
  }

  @Override
  public Set<String> catalogs() {
    return server.lakeCatalogs();
  }

  /**
   * Trino's MySQL and PostgreSQL catalogs. The URL of a row of the same name tells which database
   * is meant where none is named, and that the tables are those that Spark has loaded.
   */
  @Override
  public Datasources datasources(List<DatasourceRow> rows) {
    List<DatasourceRow> catalogs = new ArrayList<>();
    server
        .connectors()
        .forEach(
            (catalog, connector) -> {
              String scheme = DatabaseSource.CONNECTORS.get(connector);
              if (scheme != null) {
                Optional<DatasourceRow> row =
                    rows.stream()
                        .filter(it -> Codes.fold(it.sourceDb()).equals(catalog))
                        .findFirst();
                String url =
                    row.map(it -> Cells.text(it.jdbcUrl()))
                        .flatMap(TrinoEngine::resolved)
                        .filter(it -> SqlSyntax.ofJdbcUrl(it) == SqlSyntax.ofJdbcUrl(scheme))
                        .orElse(scheme + "//" + catalog);
                // A limit on the rate must not get lost. The other options are the driver's.
                String options =
                    row.map(DatasourceRow::options)
                        .filter(it -> it.contains("max_rows_per_second"))
                        .orElse(null);
                catalogs.add(
                    new DatasourceRow(
                        row.map(DatasourceRow::sourceDb).orElse(catalog),
                        url,
                        null,
                        null,
                        null,
                        options));
              }
            });
    return new Datasources(catalogs);
  }

  @Override
  public List<Problem> problems(EtlSubTaskConfig config) {
    return Limits.of(config);
  }

  @Override
  public TableUse tablesOf(List<String> statements) {
    Set<TableName> reads = new HashSet<>();
    Set<TableName> writes = new HashSet<>();
    List<String> inUse = List.of();
    for (String sql : statements) {
      Statement outline = Statement.of(sql, SqlSyntax.TRINO);
      // Aging's calls are Icelift's to read.
      if (!(outline instanceof Statement.Call || outline instanceof Statement.Delete)) {
        requireValid(TrinoTask.inTrinosWords(sql));
      }
      if (outline instanceof Statement.Use use) {
        inUse =
            Stream.concat(
                    inUse.stream().limit(Math.max(0, 2 - use.name().size())),
                    use.name().stream().map(Columns::fold))
                .toList();
      }
      for (TableMention table : TableMention.in(Words.of(sql))) {
        List<String> name =
            Stream.concat(
                    inUse.stream().limit(Math.max(0, 3 - table.name().size())),
                    table.name().stream())
                .toList();
        if (name.size() == 3 && catalogs().contains(name.get(0))) {
          (table.written() ? writes : reads).add(TableName.of(name));
        }
      }
    }
    return new TableUse(reads, writes);
  }

  @Override
  public Set<TableName> tablesDeclaredIn(String yaml) {
    throw Limits.noDeclarations();
  }

  @Override
  public EngineTask open(TaskKey task, Datasources datasources, Cancellation cancellation) {
    queryIds.remove(task);
    Consumer<String> record =
        id ->
            queryIds.merge(
                task,
                List.of(id),
                (earlier, last) ->
                    Stream.concat(
                            earlier.stream().skip(earlier.size() < MOST_QUERY_IDS ? 0 : 1),
                            last.stream())
                        .toList());
    return new TrinoTask(
        task, server.session("icelift " + task, cancellation, record), ledger, datasources);
  }

  @Override
  public void close() {
    server.close();
  }

  /** Preparing parses a statement, and needs none of its tables. */
  private void requireValid(String sql) {
    try (Session session = server.session()) {
      session.tidy("parse the SQL", "PREPARE icelift FROM " + sql);
    } catch (QueryFailure e) {
      if (e.isSyntaxError()) {
        throw new IceliftException(
            Fault.CONFIG, e.getMessage() + " With engine_type TRINO, write Trino's SQL.", e);
      }
    }
  }

  /** Trino needs none of a row's secrets, so they need not be at hand. */
  private static Optional<String> resolved(String url) {
    try {
      return Optional.of(SecretReferences.resolve(url)).filter(it -> it.startsWith("jdbc:"));
    } catch (IllegalArgumentException unavailable) {
      return Optional.empty();
    }
  }
}
