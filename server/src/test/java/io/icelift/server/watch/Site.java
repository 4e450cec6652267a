package io.icelift.server.watch;

import io.icelift.migration.ConfigSchema;
import io.icelift.settings.Settings;
import io.icelift.settings.SettingsFile;
import io.icelift.store.ConfigStore;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import io.icelift.testkit.Webhook;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A config database, a webhook and settings, for as many watchers as a test wants. */
final class Site implements AutoCloseable {
  static final String CREATE = "icebergCreateTableTask";
  static final String AGING = "icebergAgingTask";

  final FakeLauncher launcher = new FakeLauncher();
  final ScratchDatabase database;
  final Webhook webhook;
  private final Path directory;
  private final Settings settings;
  private final List<ConfigStore> stores = new CopyOnWriteArrayList<>();
  private Instant fileTime = Instant.now().minusSeconds(3600);

  /** {@code watch} is what goes between the braces of that setting. */
  Site(Server server, Path directory, String watch) throws IOException {
    this.directory = directory;
    database = server.newDatabase();
    webhook = new Webhook();
    settings =
        SettingsFile.parse(
            Files.writeString(
                directory.resolve("icelift.yaml"),
                """
                config_db: {url: "%s", user: %s}
                spark: {conf: {spark.executor.memory: 9g, spark.hadoop.fs.s3a.secret.key: hush-hush}}
                alerts: {webhook: "%s"}
                watch: {%s}
                """
                    .formatted(database.url(), database.user(), webhook.uri(), watch)));
    ConfigSchema.migrate(settings.configDb(), getClass().getClassLoader());
  }

  /** With a store of its own, as another process would have. */
  Watcher newWatcher() {
    return new Watcher(settings, newStore(), launcher);
  }

  ConfigStore newStore() {
    ConfigStore store = ConfigStore.open(settings.configDb(), getClass().getClassLoader());
    stores.add(store);
    return store;
  }

  /** The first root's report, from a watcher that has just started. */
  RootReport scan() throws IOException {
    try (Stream<Path> files = Files.walk(directory)) {
      // Or the scan would wait for them to settle.
      for (Path file : files.filter(it -> it.toString().endsWith("config.yaml")).toList()) {
        Files.setLastModifiedTime(file, FileTime.from(fileTime));
      }
    }
    try (Watcher watcher = newWatcher()) {
      return watcher.scanNow().get(0);
    }
  }

  /** Writes a local file, with a later time than any before. */
  Path write(String name, String text) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    fileTime = fileTime.plusSeconds(1);
    return Files.setLastModifiedTime(Files.writeString(file, text), FileTime.from(fileTime));
  }

  List<String> subs() {
    return database.query(
        "SELECT sub_code, task_status, custom_sql FROM t_etl_v2_sub ORDER BY sub_code");
  }

  List<String> versions() {
    return database.query("SELECT version FROM t_etl_v2_config_version ORDER BY main_key, version");
  }

  @Override
  public void close() {
    webhook.close();
    stores.forEach(ConfigStore::close);
    database.close();
  }
}
