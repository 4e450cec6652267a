package io.icelift.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Datasources;
import io.icelift.config.SecretReferences;
import io.icelift.engine.Cancellation;
import io.icelift.lake.declared.TableFile;
import io.icelift.run.RunListener;
import io.icelift.run.RunRequest;
import io.icelift.run.RunResult;
import io.icelift.server.launch.Launcher;
import io.icelift.server.schema.SchemaService;
import io.icelift.server.watch.InProcessScan;
import io.icelift.server.watch.RootReport;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A site that stores nothing about the machine it is on. Its files are at {@code viewfs://site},
 * which Hadoop maps to a folder, and the source's port is a URL parameter, which no fingerprint
 * covers.
 */
final class StoredSite implements AutoCloseable {
  static final Path FIXTURES = Path.of("src/test/resources/stored");
  static final String MAIN = "shop";
  static final String SOURCE_URL =
      "jdbc:mysql://127.0.0.1/icelift_stored_shop?port=${env:ICELIFT_TEST_MYSQL_PORT}";
  static final String MASK_KEY = "${env:STORED_MASK_KEY}";

  final ScratchDatabase source;
  final ScratchDatabase config;
  final Path files;
  final Workspace workspace;
  ConfigStore store;
  private SparkEngine engine;

  StoredSite(Path directory) throws IOException {
    // A killed test may have left it behind.
    Server.MYSQL.keptDatabase("icelift_stored_shop").close();
    source = Server.MYSQL.keptDatabase("icelift_stored_shop");
    config = Server.MYSQL.newDatabase();
    files = Files.createDirectory(directory.resolve("files"));
    SecretReferences.supply(MASK_KEY, "the key of the stored site");
    String settings =
        """
        config_db: {url: '%1$s', user: %2$s}
        timezone: Asia/Shanghai
        catalogs:
          iceberg: {type: jdbc, uri: '%1$s', jdbc.user: %2$s, jdbc.password: '', warehouse: 'viewfs://site/data/lake'}
        watch: {aging_dir: 'viewfs://site/data/aging'}
        spark:
          master: local[2]
          conf:
            spark.sql.shuffle.partitions: 2
            spark.hadoop.fs.viewfs.mounttable.site.link./data: '%3$s'
            spark.hadoop.fs.viewfs.impl.disable.cache: true
        """
            .formatted(config.url(), config.user(), files.toUri());
    workspace =
        Host.STANDALONE.open(Files.writeString(directory.resolve("icelift.yaml"), settings));
  }

  /** What {@code icelift init} does, and then opens the site. */
  void init() {
    workspace.migrate();
    store = workspace.openStore();
    engine = workspace.newEngine("tests");
  }

  /** Forced, as a snapshot of a past day has to be. */
  RunResult load(int dayOfMay) {
    LocalDate day = LocalDate.of(2024, 5, dayOfMay);
    return run(
        new RunRequest(
            MAIN, List.of(), day, Map.of(), false, false, null, null, false, false, true,
            "analyst"));
  }

  RootReport watch() {
    return InProcessScan.of(workspace.settings(), store, main -> run(RunRequest.of(main)));
  }

  SchemaService schemas() {
    return new SchemaService(
        workspace.settings(),
        store,
        Launcher.of(workspace.settings()),
        new Cancellation(),
        line -> {});
  }

  List<TableFile> declaration() throws IOException {
    return List.of(
        new TableFile("customers.yaml", Files.readString(files.resolve("customers.yaml"))));
  }

  /** As stock Iceberg reads them, sorted. */
  List<String> rows(String columns, String table) {
    List<String> lines = new ArrayList<>();
    engine.query(
        "SELECT " + columns + " FROM iceberg.ods." + table,
        new Datasources(List.of()),
        new Cancellation(),
        (names, rows) ->
            rows.forEachRemaining(
                row -> lines.add(row.stream().map(String::valueOf).collect(joining("|")))));
    return lines.stream().sorted().toList();
  }

  @Override
  public void close() {
    try (source;
        config) {
      if (engine != null) {
        engine.close();
        store.close();
      }
    }
  }

  private RunResult run(RunRequest request) {
    RunResult result =
        workspace.newRunner(store, engine, RunListener.NONE).run(request, new Cancellation());
    assertThat(result.exitStatus()).as(result.explanation()).isZero();
    return result;
  }
}
