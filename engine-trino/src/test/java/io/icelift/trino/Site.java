package io.icelift.trino;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.Datasources;
import io.icelift.config.MainTask.EngineType;
import io.icelift.engine.AppliedTable;
import io.icelift.engine.Cancellation;
import io.icelift.engine.Engine;
import io.icelift.lineage.Edge;
import io.icelift.load.Loader;
import io.icelift.load.Preflight;
import io.icelift.load.RunContext;
import io.icelift.migration.ConfigSchema;
import io.icelift.processors.AgingProcessor;
import io.icelift.processors.CreateTableProcessor;
import io.icelift.processors.DesensitizeProcessor;
import io.icelift.processors.GeneralProcessor;
import io.icelift.run.ConfiguredSubTask;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.Previews;
import io.icelift.run.ProcessorRegistry;
import io.icelift.run.RunListener;
import io.icelift.run.RunRequest;
import io.icelift.run.SubTaskResult;
import io.icelift.settings.Settings;
import io.icelift.settings.TrinoSettings;
import io.icelift.spark.SparkEngine;
import io.icelift.sql.SqlSyntax;
import io.icelift.store.ConfigStore;
import io.icelift.store.Ledger;
import io.icelift.store.LineageStore;
import io.icelift.store.Status;
import io.icelift.store.ThisProcess;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import io.icelift.testkit.Trino;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * One test's MySQL database, config tables and namespace, with a main task {@code m} that runs on
 * either engine. Spark and Trino share the catalog {@code iceberg}.
 */
final class Site implements AutoCloseable {
  static final ZoneId ZONE = ZoneId.of("Asia/Shanghai");

  private static final ClassLoader LOADER = Site.class.getClassLoader();
  private static @Nullable SparkEngine sharedSpark;

  final ScratchDatabase source = Server.MYSQL.newDatabase();
  final ScratchDatabase config = Server.H2.newDatabase();
  final String namespace = "iceberg." + source.name();
  final ConfigStore store;

  private final SparkEngine spark = spark();
  private final TrinoEngine trino;
  private final Map<String, Runnable> hooks = new ConcurrentHashMap<>();
  private int rows;

  Site(EngineType engine) {
    Settings.ConfigDb settings = new Settings.ConfigDb(config.url(), config.user(), "");
    ConfigSchema.migrate(settings, LOADER);
    store = ConfigStore.open(settings, LOADER);
    spark.consult(new Ledger(store));
    trino =
        new TrinoEngine(
            new TrinoSettings(
                Trino.url(),
                Map.of("user", "etl"),
                TrinoSettings.DEFAULT_SCRATCH_SCHEMA,
                List.of("shop", source.name())),
            ZONE,
            new Ledger(store));
    config.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username) VALUES ('shop', '%s', 'root'), ('pg', '%s', 'postgres')"
            .formatted(source.url(), Trino.database().url()),
        "INSERT INTO t_etl_v2_main (main_code, source_db, options) VALUES ('m', 'shop', 'retries: 0')");
    use(engine);
  }

  private static synchronized SparkEngine spark() {
    if (sharedSpark == null) {
      sharedSpark =
          new SparkEngine(
              new SparkEngine.Options(
                  "contract",
                  ZONE,
                  Map.of("iceberg", Trino.catalog()),
                  Map.of("spark.master", "local[2]", "spark.sql.shuffle.partitions", "2"),
                  List.of()));
      // Trino does not create the catalog's tables.
      var unused = sharedSpark.catalog("iceberg").tableExists(TableIdentifier.of("any", "table"));
    }
    return sharedSpark;
  }

  Site use(EngineType engine) {
    config.execute("UPDATE t_etl_v2_main SET engine_type = '" + engine + "'");
    return this;
  }

  /** Adds a sub-task whose target has its name. Takes pairs of a column and its value. */
  Site sub(String code, String... cells) {
    config.execute(
        "INSERT INTO t_etl_v2_sub (main_code, sub_code, target_table, sort_order) VALUES ('m', '%s', '%s.%s', %d)"
            .formatted(code, namespace, code, ++rows));
    return set(code, cells);
  }

  Site set(String code, String... cells) {
    for (int i = 0; i < cells.length; i += 2) {
      String value =
          cells[i + 1] == null
              ? "NULL"
              : SqlSyntax.STANDARD.quoteText(cells[i + 1].replace("~", namespace));
      config.execute(
          "UPDATE t_etl_v2_sub SET %s = %s WHERE sub_code = '%s'".formatted(cells[i], value, code));
    }
    return this;
  }

  /** Runs once, between the next load's checks and its commit. */
  void beforePublishing(Runnable action) {
    hooks.put("publishing", action);
  }

  /** Runs one sub-task, which must succeed. */
  SubTaskResult run(String code) {
    return succeeded(attempt(code, false, new Cancellation()));
  }

  SubTaskResult fullRefresh(String code) {
    return succeeded(attempt(code, true, new Cancellation()));
  }

  /** Runs one sub-task, which must fail, and gives its message. */
  String failure(String code) {
    SubTaskResult result = attempt(code, false, new Cancellation());
    assertThat(result.status()).isEqualTo(Status.FAILED);
    assertThat(result.stackTrace()).isNull();
    return result.error();
  }

  SubTaskResult attempt(String code, boolean fullRefresh, Cancellation cancellation) {
    return runner().run(request(code, fullRefresh), cancellation).subTasks().get(0);
  }

  static RunRequest request(String code, boolean fullRefresh) {
    return new RunRequest(
        "m",
        List.of(code),
        null,
        Map.of("label", "it's \\ \"x\""),
        false,
        fullRefresh,
        null,
        null,
        false,
        false,
        false,
        ThisProcess.user());
  }

  /**
   * Runs a sub-task without its lease, as the successor of a run that still thinks that it has it.
   */
  void runBesideItself(String code) {
    ConfiguredSubTask sub = runner().subTask("m", code);
    RunContext run =
        new RunContext(
            "successor", 1, ZONE, LocalDate.now(ZONE), Map.of(), false, null, null, false, false);
    Loader.Supervisor nobody =
        new Loader.Supervisor() {
          @Override
          public void progress(String activity) {}

          @Override
          public void beforeWrite() {}

          @Override
          public void record(AppliedTable table) {}
        };
    try (Loader loader =
        new Loader(
            engine(),
            sub.config().key(),
            sub.datasources(),
            new Preflight(run, List.of(sub.config())),
            new Cancellation(),
            nobody)) {
      new GeneralProcessor().execute(loader, sub.config());
    }
  }

  EtlV2MainRunner runner() {
    RunListener listener =
        new RunListener() {
          @Override
          public void subTaskActivity(String subCode, String activity) {
            Optional.ofNullable(hooks.remove(activity)).ifPresent(Runnable::run);
          }
        };
    return new EtlV2MainRunner(store, engine(), processors(), ZONE, listener);
  }

  Previews previews() {
    return new Previews(engine(), processors(), ZONE);
  }

  private static ProcessorRegistry processors() {
    return new ProcessorRegistry(
        new GeneralProcessor(),
        Map.of(
            "CreateTable",
            new CreateTableProcessor(),
            "Aging",
            new AgingProcessor(),
            "Desensitize",
            new DesensitizeProcessor()),
        LOADER);
  }

  Engine engine() {
    return config.query("SELECT engine_type FROM t_etl_v2_main").contains("TRINO") ? trino : spark;
  }

  /** The stored lineage, as "source > target", in which ~ is the namespace. */
  List<String> edges() {
    return new LineageStore(store)
        .edgesOfExistingRows().stream()
            .sorted(Comparator.comparing(Edge::target).thenComparing(Edge::source))
            .map(
                it ->
                    (it.source() + " > " + it.target())
                        .replace(namespace, "~")
                        .replace("." + source.name(), ""))
            .toList();
  }

  Table table(String name) {
    return spark.catalog("iceberg").loadTable(TableIdentifier.of(source.name(), name));
  }

  boolean exists(String name) {
    return spark.catalog("iceberg").tableExists(TableIdentifier.of(source.name(), name));
  }

  /** A target's rows as Spark reads them, with "|" between cells. */
  List<String> rows(String table, String columns) {
    return sql("SELECT " + columns + " FROM ~." + table);
  }

  void assertHolds(String table, String columns, String sourceRows) {
    assertThat(rows(table, columns))
        .containsExactlyInAnyOrderElementsOf(
            source.query("SELECT " + columns + " FROM " + sourceRows));
  }

  /** Spark SQL, in which ~ is the namespace. */
  List<String> sql(String statement) {
    List<String> lines = new ArrayList<>();
    spark.query(
        statement.replace("~", namespace),
        new Datasources(List.of()),
        new Cancellation(),
        (columns, found) ->
            found.forEachRemaining(
                row ->
                    lines.add(
                        row.stream()
                            .map(cell -> Objects.toString(cell, "NULL"))
                            .collect(joining("|")))));
    return lines;
  }

  /** The first column of a query of Trino's. */
  static List<String> askTrino(String query) {
    try (Connection connection = DriverManager.getConnection(Trino.url(), "etl", null);
        Statement statement = connection.createStatement();
        ResultSet row = statement.executeQuery(query)) {
      List<String> values = new ArrayList<>();
      while (row.next()) {
        values.add(row.getString(1));
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    trino.close();
    store.close();
    config.close();
    source.close();
  }

  private static SubTaskResult succeeded(SubTaskResult result) {
    assertThat(result.status())
        .as("%s %s", result.error(), result.stackTrace())
        .isEqualTo(Status.SUCCEEDED);
    return result;
  }
}
