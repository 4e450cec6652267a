package io.icelift.authoring;

import io.icelift.migration.ConfigSchema;
import io.icelift.processors.GeneralProcessor;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.ProcessorRegistry;
import io.icelift.run.RunListener;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.store.Signature;
import io.icelift.store.VersionEntry;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A scratch config database, with the services that edit it. */
public final class Desk implements AutoCloseable {
  public static final Signature SIGNED = new Signature("analyst", "because");

  public final ScratchDatabase database;
  public final ConfigStore store;
  public final ConfigEditor editor;
  public final ConfigHistory history;

  public Desk(Server server, String... statements) {
    database = server.newDatabase();
    ClassLoader loader = Desk.class.getClassLoader();
    String yaml =
        "{config_db: {url: '%s', user: %s}, catalogs: {iceberg: {type: hadoop, warehouse: /unused}}}";
    Settings settings;
    try {
      Path file =
          Files.writeString(
              Files.createTempFile("icelift", ".yaml"),
              yaml.formatted(database.url(), database.user()));
      settings = SettingsFile.parse(file);
      Files.delete(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    ConfigSchema.migrate(settings.configDb(), loader);
    database.execute(statements);
    store = ConfigStore.open(settings.configDb(), loader);
    ProcessorRegistry registry = new ProcessorRegistry(new GeneralProcessor(), Map.of(), loader);
    editor =
        new ConfigEditor(
            store,
            new RowChecker(
                settings,
                engine ->
                    new EtlV2MainRunner(
                        store, engine, registry, ZoneOffset.UTC, RunListener.NONE)));
    history = new ConfigHistory(store, editor);
  }

  /** The task's versions, oldest first, as version, author, summary and reason. */
  public List<String> versions(String mainCode) {
    return history.list(mainCode, 100).versions().stream()
        .sorted(Comparator.comparingLong(VersionEntry::version))
        .map(it -> it.version() + "|" + it.author() + "|" + it.summary() + "|" + it.reason())
        .toList();
  }

  /** Every row of the three tables that people edit. */
  public List<String> dump() {
    return Stream.of("datasource", "main", "sub")
        .flatMap(table -> database.query("SELECT * FROM t_etl_v2_" + table).stream().sorted())
        .toList();
  }

  @Override
  public void close() {
    store.close();
    database.close();
  }
}
