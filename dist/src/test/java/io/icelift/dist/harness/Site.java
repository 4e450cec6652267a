package io.icelift.dist.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.cli.wiring.Host;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Datasources;
import io.icelift.engine.Cancellation;
import io.icelift.lake.Catalogs;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.RunListener;
import io.icelift.run.RunRequest;
import io.icelift.run.RunResult;
import io.icelift.server.undo.UndoRequest;
import io.icelift.server.undo.UndoResult;
import io.icelift.server.undo.UndoService;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The product's own wiring in this process: one Spark, config database and lake for a test class,
 * and for each test a MySQL database, whose name its datasource, main task and namespace take.
 */
public final class Site
    implements BeforeAllCallback, AfterAllCallback, BeforeEachCallback, AfterEachCallback {
  public ScratchDatabase config;
  public ScratchDatabase source;
  public Workspace workspace;
  public ConfigStore store;
  public SparkEngine engine;
  public Catalogs catalogs;
  public String main;
  public Path directory;

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    directory = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "site");
    config = Server.H2.newDatabase();
    String settings =
        """
        config_db: {url: '%1$s', user: sa}
        catalogs: {iceberg: {type: jdbc, uri: '%1$s', jdbc.user: sa, jdbc.password: '', warehouse: '%2$s'}}
        spark: {master: 'local[2]', conf: {spark.sql.shuffle.partitions: '2', spark.icelift.merge.partSize: 64k}}
        """
            .formatted(config.url(), directory);
    workspace =
        Host.STANDALONE.open(Files.writeString(directory.resolve("icelift.yaml"), settings));
    workspace.migrate();
    store = workspace.openStore();
    engine = workspace.newEngine("tests");
    catalogs = Catalogs.of(workspace.settings(), workspace.plugins());
  }

  @Override
  public void afterAll(ExtensionContext context) {
    engine.close();
    catalogs.close();
    store.close();
    config.close();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    source = Server.MYSQL.newDatabase();
    main = source.name();
    config.execute(
        "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username) VALUES ('%s', '%s', '%s')"
            .formatted(main, source.url(), source.user()));
    addMain(main);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (source != null) {
      source.close();
    }
  }

  public void addMain(String code) {
    config.execute(
        "INSERT INTO t_etl_v2_main (main_code, source_db, options) VALUES ('%s', '%s', 'lookback: 0s')"
            .formatted(code, main));
  }

  /**
   * Copies the table of its name to the table of its name, unless these columns and values say
   * otherwise.
   */
  public void addSub(String code, String... cells) {
    config.execute(
        "INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table) VALUES ('%s', '%s', '%s', '%s')"
            .formatted(main, code, code, name(code)));
    set(code, cells);
  }

  public void set(String code, String... cells) {
    for (int i = 0; i < cells.length; i += 2) {
      String value = cells[i + 1] == null ? "NULL" : "'" + cells[i + 1].replace("'", "''") + "'";
      config.execute(
          "UPDATE t_etl_v2_sub SET %s = %s WHERE sub_code = '%s' AND main_code LIKE '%s%%'"
              .formatted(cells[i], value, code, main));
    }
  }

  public String name(String table) {
    return "iceberg." + main + "." + table;
  }

  public Table table(String table) {
    return catalogs.get("iceberg").loadTable(TableIdentifier.of(main, table));
  }

  public EtlV2MainRunner runner() {
    return workspace.newRunner(store, engine, new RunListener() {});
  }

  public RunResult run() {
    return run(RunRequest.of(main));
  }

  public RunResult run(RunRequest request) {
    RunResult result = runner().run(request, new Cancellation());
    assertThat(result.subTasks()).allSatisfy(sub -> assertThat(sub.error()).isNull());
    return result;
  }

  public UndoResult undo(UndoRequest request) {
    return new UndoService(store, catalogs, ZoneOffset.UTC, message -> {})
        .undo(request, new Cancellation());
  }

  public UndoResult undo(String runId, String... subCodes) {
    return undo(
        new UndoRequest(runId, null, false, List.of(subCodes), false, false, false, "analyst"));
  }

  /** A lake table's rows as stock Iceberg reads them, sorted. */
  public List<String> rows(String columns, String table) {
    return sql("SELECT " + columns + " FROM " + name(table)).stream().sorted().toList();
  }

  public List<String> sql(String statement) {
    List<String> lines = new ArrayList<>();
    engine.query(
        statement,
        new Datasources(List.of()),
        new Cancellation(),
        (columns, rows) ->
            rows.forEachRemaining(
                row -> lines.add(row.stream().map(String::valueOf).collect(joining("|")))));
    return lines;
  }
}
