package io.icelift.migration;

import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.store.LeaseTiming;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A scratch config database. */
public final class TestDatabase implements AutoCloseable {
  public static final ClassLoader LOADER = TestDatabase.class.getClassLoader();

  /** A change is noticed soon, and yet a pause of a busy machine loses no lease. */
  private static final LeaseTiming QUICK_LEASES =
      new LeaseTiming(Duration.ofMillis(100), LeaseTiming.DEFAULT.term());

  private final ScratchDatabase scratch;
  private final List<ConfigStore> stores = new CopyOnWriteArrayList<>();

  public TestDatabase(Server server) {
    scratch = server.newDatabase();
  }

  public static TestDatabase migrated(Server server) {
    TestDatabase database = new TestDatabase(server);
    database.migrate();
    return database;
  }

  public ConfigSchema.Outcome migrate() {
    return ConfigSchema.migrate(settings(""), LOADER);
  }

  public ConfigStore open() {
    return open("", QUICK_LEASES);
  }

  public ConfigStore open(String urlSuffix, LeaseTiming timing) {
    ConfigStore store = ConfigStore.open(settings(urlSuffix), LOADER, timing);
    stores.add(store);
    return store;
  }

  public String name() {
    return scratch.name();
  }

  public void execute(String... statements) {
    scratch.execute(statements);
  }

  public List<String> query(String sql) {
    return scratch.query(sql);
  }

  /** The rows of a config version, as JSON. */
  public String versionContent(String mainKey, long version) {
    return query(
            "SELECT content FROM t_etl_v2_config_version WHERE main_key = '%s' AND version = %d"
                .formatted(mainKey, version))
        .get(0);
  }

  @Override
  public void close() {
    stores.forEach(ConfigStore::close);
    scratch.close();
  }

  private Settings.ConfigDb settings(String urlSuffix) {
    return new Settings.ConfigDb(scratch.url() + urlSuffix, scratch.user(), "");
  }
}
