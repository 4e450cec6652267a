package io.icelift.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;

/** A pool of connections to the config database, whatever tables it holds. */
public final class ConfigDatabase implements AutoCloseable {
  // One each for the heartbeat, the history and the run itself, and one to spare.
  private static final int MOST_CONNECTIONS = 4;
  private static final Duration CONNECTION_WAIT = Duration.ofSeconds(10);
  private static final Duration VALIDATION_WAIT = Duration.ofSeconds(2);

  private final Settings.ConfigDb settings;
  private final ConfigDialect dialect;
  private final HikariDataSource pool;

  private ConfigDatabase(Settings.ConfigDb settings, ConfigDialect dialect, HikariDataSource pool) {
    this.settings = settings;
    this.dialect = dialect;
    this.pool = pool;
  }

  /**
   * Connects.
   *
   * @param drivers sees the JDBC driver
   * @throws IceliftException of {@link Fault#USAGE} if that fails
   */
  public static ConfigDatabase open(Settings.ConfigDb settings, ClassLoader drivers) {
    ConfigDialect dialect = ConfigDialect.ofUrl(settings.url());
    Properties properties = dialect.driverDefaults(settings.url());
    Optional.ofNullable(settings.user()).ifPresent(user -> properties.setProperty("user", user));
    Optional.ofNullable(settings.password())
        .ifPresent(password -> properties.setProperty("password", password));
    HikariConfig config = new HikariConfig();
    config.setPoolName("icelift-config");
    config.setMaximumPoolSize(MOST_CONNECTIONS);
    config.setMinimumIdle(1);
    config.setConnectionTimeout(CONNECTION_WAIT.toMillis());
    config.setValidationTimeout(VALIDATION_WAIT.toMillis());
    try {
      config.setDataSource(
          new DriverDataSource(
              Drivers.forUrl(settings.url(), drivers), settings.url(), properties));
      return new ConfigDatabase(settings, dialect, new HikariDataSource(config));
    } catch (IceliftException e) {
      throw new IceliftException(
          Fault.USAGE, "Cannot open the config database. " + e.getMessage(), e);
    } catch (HikariPool.PoolInitializationException e) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot connect to the config database "
              + settings
              + " ("
              + SqlErrors.describe(e)
              + "). "
              + remedy(e),
          e);
    }
  }

  private static String remedy(Throwable failure) {
    if (SqlErrors.isRefusedLogin(failure)) {
      return "Check config_db.user and config_db.password in the settings.";
    }
    if (SqlErrors.isRefusedDatabase(failure)) {
      return "Check the database's name in config_db.url. If it is right, create that database and grant the user all privileges on it: icelift init makes only the tables.";
    }
    return "Check config_db in the settings, and that the server is up.";
  }

  public DataSource dataSource() {
    return pool;
  }

  public ConfigDialect dialect() {
    return dialect;
  }

  /** After one connection broke: the pool would not check those that were used a moment ago. */
  void discardConnections() {
    pool.getHikariPoolMXBean().softEvictConnections();
  }

  @Override
  public void close() {
    pool.close();
  }

  /** Its URL, without credentials. */
  @Override
  public String toString() {
    return settings.toString();
  }
}
