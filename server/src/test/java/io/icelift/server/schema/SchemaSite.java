package io.icelift.server.schema;

import io.icelift.config.TaskKey;
import io.icelift.engine.Cancellation;
import io.icelift.lake.Catalogs;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.lake.row.Row;
import io.icelift.lake.schema.Backfill;
import io.icelift.lake.write.Destination;
import io.icelift.lake.write.RowWriter;
import io.icelift.lake.write.TaskFiles;
import io.icelift.load.Columns;
import io.icelift.migration.ConfigSchema;
import io.icelift.server.launch.Launch;
import io.icelift.server.launch.Launcher;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.launch.RunOutcome;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.store.SchemaStore;
import io.icelift.store.TaskRows;
import io.icelift.testkit.FaultyProxy;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * A config database and a JDBC catalog, each behind a proxy that can fail, and a service on them.
 */
public final class SchemaSite implements AutoCloseable {
  static final Caller CI = new Caller("ci", "commit 1a2b");

  final ScratchDatabase database = Server.MYSQL.newDatabase();
  final FaultyProxy catalogProxy = new FaultyProxy(Server.MYSQL);
  final List<Launch> launches = new CopyOnWriteArrayList<>();
  final Catalogs catalogs;

  /** Stands in for the launched process, which is tested in {@code dist}. */
  volatile Function<Launch, RunOutcome> child = this::backfillHere;

  private final FaultyProxy configProxy = new FaultyProxy(Server.MYSQL);
  private final Settings settings;
  private final ConfigStore store;
  private final SchemaService service;

  /** Takes more lines for the settings. */
  public SchemaSite(Path directory, String more) throws IOException {
    settings =
        SettingsFile.parse(
            Files.writeString(
                directory.resolve("icelift.yaml"),
                """
                config_db: {url: "%s", user: root}
                catalogs:
                  lake: {type: jdbc, uri: "%s?sslMode=DISABLED", jdbc.user: root, warehouse: "%s"}
                %s
                """
                    .formatted(
                        configProxy.url(database), catalogProxy.url(database), directory, more)));
    ClassLoader loader = getClass().getClassLoader();
    ConfigSchema.migrate(settings.configDb(), loader);
    store = ConfigStore.open(settings.configDb(), loader);
    catalogs = new Catalogs(settings.catalogs(), () -> new Configuration(false), loader);
    service = newService();
  }

  /** Takes the columns in YAML's brace style. */
  public static String table(String name, String columns) {
    return "table_name: " + name + "\nschema:\n  columns: [" + columns + "]\n";
  }

  static List<TableFile> files(String... documents) {
    return List.of(new TableFile("t.yaml", String.join("---\n", documents)));
  }

  public Settings settings() {
    return settings;
  }

  public ConfigStore store() {
    return store;
  }

  public SchemaService service() {
    return service;
  }

  public void stopConfigDatabase() throws IOException {
    configProxy.close();
  }

  /** As another process would have. */
  SchemaService newService() {
    Launcher launcher =
        new Launcher() {
          @Override
          public RunOutcome run(Launch launch, Cancellation cancellation) {
            launches.add(launch);
            return child.apply(launch);
          }

          @Override
          public RowProblems check(TaskRows rows, Cancellation cancellation) {
            throw new UnsupportedOperationException();
          }
        };
    return new SchemaService(settings, store, launcher, new Cancellation(), line -> {});
  }

  SchemaReply apply(String... documents) {
    return service.apply(files(documents), CI);
  }

  SchemaReply validate(String... documents) {
    return service.validate(files(documents));
  }

  boolean has(String table) {
    return catalogs.get("lake").tableExists(TableIdentifier.parse(table));
  }

  Table load(String table) {
    return catalogs.get("lake").loadTable(TableIdentifier.parse(table));
  }

  List<String> columns(String table) {
    return Columns.names(load(table).schema());
  }

  /** Adds a row to a table whose first column is the long {@code id}. */
  void append(String name, long id) {
    Table table = load(name);
    Row row = new Row(1);
    row.set(0, id);
    var append = table.newAppend();
    try (RowWriter writer =
        new RowWriter(
            new TaskFiles(
                Destination.of(table, List.of("id"), new TaskKey("main", "sub")), 0, 0))) {
      writer.write(row);
      writer.finish().addedData().forEach(append::appendFile);
    }
    append.commit();
  }

  RunOutcome backfillHere(Launch launch) {
    Steps.backfill(
        new SchemaStore(store),
        launch.arguments().get(0),
        Integer.parseInt(launch.arguments().get(1)),
        new TableYaml(catalogs.names(), settings.timezone()),
        catalogs::get,
        jobs -> jobs.stream().map(Backfill.Job::run).toList());
    return new RunOutcome(true, null, null, true);
  }

  @Override
  public void close() throws IOException {
    try (database;
        configProxy;
        catalogProxy;
        store;
        catalogs) {
      service.close();
    }
  }
}
