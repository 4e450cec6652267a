package io.icelift.migration;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigDatabase;
import io.icelift.store.ConfigDialect;
import io.icelift.store.ConfigStore;
import io.icelift.store.SqlErrors;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationInfoService;
import org.flywaydb.core.api.MigrationState;

/** What {@code icelift init} does. */
public final class ConfigSchema {
  static final String LOCATION = "io/icelift/migration";

  /**
   * What a migration did; nothing, if the database was up to date.
   *
   * @param addedColumns as {@code table.column}, to config tables that already existed
   */
  public record Outcome(int version, int migrationsApplied, List<String> addedColumns) {
    public Outcome {
      addedColumns = List.copyOf(addedColumns);
    }
  }

  private ConfigSchema() {}

  /**
   * Creates or migrates the tables. Can be repeated, also after a failure, and leaves rows and
   * other tables alone.
   *
   * @param drivers sees the JDBC driver
   * @throws IceliftException of {@link Fault#USAGE}
   */
  public static Outcome migrate(Settings.ConfigDb settings, ClassLoader drivers) {
    try (ConfigDatabase database = ConfigDatabase.open(settings, drivers)) {
      Map<String, String> placeholders = placeholders(database.dialect());
      Flyway flyway =
          Flyway.configure(ConfigSchema.class.getClassLoader())
              .dataSource(database.dataSource())
              .locations("classpath:" + LOCATION)
              .failOnMissingLocations(true)
              .loggers("slf4j")
              .table("t_etl_v2_flyway_history")
              // A database that holds other tables still needs every migration.
              .baselineOnMigrate(true)
              .baselineVersion("0")
              .placeholderPrefix("{{")
              .placeholderSuffix("}}")
              .placeholders(placeholders)
              .load();
      MigrationInfoService history = flyway.info();
      MigrationInfo current = history.current();
      int version = current == null ? 0 : current.getVersion().getMajor().intValueExact();
      if (version > ConfigStore.SCHEMA_VERSION) {
        ConfigStore.requireCurrent(database, version);
      }
      refuseOtherMigrations(history, settings);
      if (current != null && current.getState().isFailed()) {
        flyway.repair();
      }
      List<String> added = ExistingTables.adopt(database, placeholders);
      return new Outcome(ConfigStore.SCHEMA_VERSION, flyway.migrate().migrationsExecuted, added);
    } catch (FlywayException | SQLException e) {
      throw new IceliftException(
          Fault.USAGE,
          "Cannot create the config tables in "
              + settings
              + " ("
              + SqlErrors.describe(e)
              + "). Check that the URL names a database in which its user may create and alter tables, then run icelift init again.",
          e);
    }
  }

  /** Before any repair, which would pass the difference off as none. */
  private static void refuseOtherMigrations(
      MigrationInfoService history, Settings.ConfigDb settings) {
    for (MigrationInfo applied : history.applied()) {
      if (applied.getState() == MigrationState.SUCCESS && !applied.isChecksumMatching()) {
        throw new IceliftException(
            Fault.USAGE,
            "The config tables in %s were made by a build of Icelift whose %s differs from this one's. Go on with that build, or move the tasks to an empty database: icelift config export with that build, then icelift init and icelift config import with this one."
                .formatted(settings, applied.getScript()));
      }
    }
  }

  private static Map<String, String> placeholders(ConfigDialect dialect) {
    return switch (dialect) {
      case H2 ->
          Map.of(
              "name",
              "VARCHAR(255)",
              "text",
              "VARCHAR",
              "time",
              "TIMESTAMP(3)",
              "config_table",
              "",
              "own_table",
              "");
      case MYSQL ->
          Map.of(
              "name",
              "VARCHAR(255)",
              "text",
              "LONGTEXT",
              "time",
              "DATETIME(3)",
              "config_table",
              "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4",
              "own_table",
              "ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_bin");
    };
  }
}
