package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import java.util.List;

/** The config database, at the schema version that this build knows. Thread-safe. */
public final class ConfigStore implements AutoCloseable {
  /** What the last migration writes to {@code t_etl_v2_schema}. */
  public static final int SCHEMA_VERSION = 8;

  private final ConfigDatabase database;
  private final Sessions sessions;
  private final Leases leases;
  private final RunHistory history;

  private ConfigStore(ConfigDatabase database, LeaseTiming timing) {
    this.database = database;
    this.sessions = new Sessions(database);
    this.leases = new Leases(sessions, timing);
    this.history = new RunHistory(sessions);
  }

  /**
   * Connects and checks the schema's version.
   *
   * @param drivers sees the JDBC driver
   * @throws IceliftException of {@link Fault#USAGE} if the database is out of reach, needs {@code
   *     icelift init}, or is newer than this build
   */
  public static ConfigStore open(Settings.ConfigDb settings, ClassLoader drivers) {
    return open(settings, drivers, LeaseTiming.DEFAULT);
  }

  public static ConfigStore open(
      Settings.ConfigDb settings, ClassLoader drivers, LeaseTiming timing) {
    ConfigDatabase database = ConfigDatabase.open(settings, drivers);
    try {
      ConfigStore store = new ConfigStore(database, timing);
      requireCurrent(
          database, store.sessions.call(ConfigMapper.class, ConfigMapper::schemaVersion));
      return store;
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Refuses a database whose schema is not the one that this build knows. */
  public static void requireCurrent(ConfigDatabase database, int version) {
    if (version != SCHEMA_VERSION) {
      throw new IceliftException(
          Fault.USAGE,
          "The config database %s is at schema version %d, %s"
              .formatted(
                  database,
                  version,
                  version < SCHEMA_VERSION
                      ? "and this Icelift needs "
                          + SCHEMA_VERSION
                          + ". To migrate it, run icelift init."
                      : "newer than this Icelift's " + SCHEMA_VERSION + ". Upgrade Icelift."));
    }
  }

  /** The codes of all main tasks, sorted. */
  public List<String> mainCodes() {
    return codesOf(sessions.call(ConfigMapper.class, ConfigMapper::mains));
  }

  /** The rows of all datasources. */
  public List<DatasourceRow> datasources() {
    return sessions.call(ConfigMapper.class, ConfigMapper::datasources);
  }

  /**
   * Reads a main task's rows in one transaction. Case and outer spaces of codes do not matter.
   *
   * @throws IceliftException of {@link Fault#USAGE} unless exactly one main task has this code
   */
  public TaskRows read(String mainCode) {
    return sessions.snapshot(mappers -> read(mappers.of(ConfigMapper.class), mainCode));
  }

  private static TaskRows read(ConfigMapper mapper, String mainCode) {
    return new StoredRows(mapper)
        .find(mainCode)
        .orElseThrow(() -> ConfigVersions.noSuchTask(mainCode, codesOf(mapper.mains())));
  }

  /** The number of the config version with these rows, which is made if they have none. */
  public long versionOf(TaskRows rows) {
    return new ConfigVersions(this).numberOf(rows);
  }

  public RunHistory history() {
    return history;
  }

  Sessions sessions() {
    return sessions;
  }

  public Leases leases() {
    return leases;
  }

  @Override
  public void close() {
    database.close();
  }

  private static List<String> codesOf(List<MainRow> mains) {
    return mains.stream().map(row -> Cells.trim(row.mainCode())).distinct().sorted().toList();
  }
}
