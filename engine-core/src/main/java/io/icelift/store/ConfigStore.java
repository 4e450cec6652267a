package io.icelift.store;

import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.settings.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The config database, at the schema version that this build knows. Thread-safe. */
public final class ConfigStore implements AutoCloseable {
  /** What the last migration writes to {@code t_etl_v2_schema}. */
  public static final int SCHEMA_VERSION = 7;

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

  static TaskRows read(ConfigMapper mapper, String mainCode) {
    MainRow main = only(Cells.trim(mainCode), mapper.mains());
    return new TaskRows(main, subsOf(mapper, mainCode), mapper.datasources());
  }

  static List<SubRow> subsOf(ConfigMapper mapper, String mainCode) {
    String key = Codes.fold(mainCode);
    return mapper.mainCodesOfSubs().stream()
        .distinct()
        .filter(spelling -> Codes.fold(spelling).equals(key))
        .flatMap(
            spelling ->
                mapper.subs(spelling).stream().filter(sub -> sub.mainCode().equals(spelling)))
        .toList();
  }

  /** The number of the config version with these rows: the latest if it matches, else a new one. */
  public long versionOf(TaskRows rows) {
    return sessions.call(ConfigMapper.class, mapper -> versionOf(mapper, rows));
  }

  static long versionOf(ConfigMapper mapper, TaskRows rows) {
    String key = Codes.fold(rows.main().mainCode());
    ConfigSnapshot snapshot = ConfigSnapshot.of(rows);
    Optional<ConfigMapper.Version> latest = mapper.latestVersion(key);
    long number = latest.map(ConfigMapper.Version::version).orElse(0L);
    if (latest.isPresent() && latest.get().digest().equals(snapshot.digest())) {
      return number;
    }
    mapper.insertVersion(key, number + 1, Instant.now(), snapshot.digest(), snapshot.content());
    return number + 1;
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

  private static MainRow only(String code, List<MainRow> mains) {
    List<MainRow> matches =
        mains.stream().filter(row -> Codes.fold(row.mainCode()).equals(Codes.fold(code))).toList();
    if (matches.isEmpty()) {
      throw new IceliftException(
          Fault.USAGE,
          "t_etl_v2_main has no main task '"
              + code
              + "'. "
              + Suggestions.forName(code, codesOf(mains)));
    }
    if (matches.size() > 1) {
      throw new IceliftException(
          Fault.USAGE,
          "t_etl_v2_main has "
              + matches.size()
              + " rows for '"
              + code
              + "', as case and outer spaces do not count. Rename or delete all but one.");
    }
    return matches.get(0);
  }

  private static List<String> codesOf(List<MainRow> mains) {
    return mains.stream().map(row -> Cells.trim(row.mainCode())).distinct().sorted().toList();
  }
}
