package io.icelift.dist.harness;

import io.icelift.testkit.Installed;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;

/**
 * Icelift set up as in production: config tables and the JDBC catalog {@code iceberg} in MySQL,
 * behind an account with a password. Skips the test where MySQL is not running.
 */
public final class Deployment implements AutoCloseable {
  /** The password of {@link #user}, which no output may hold. */
  public static final String PASSWORD = "marker-Zq81-x7Lw";

  private static final String WAREHOUSE = "warehouse";

  private final ScratchDatabase database = Server.MYSQL.newDatabase();
  private final Path directory;
  private final String warehouseLocation;

  private Deployment(Path directory, String warehouseLocation) {
    this.directory = directory;
    this.warehouseLocation = warehouseLocation;
  }

  /** Writes the settings into the directory, and runs {@code init}. */
  public static Deployment create(Path directory) throws IOException, InterruptedException {
    return create(directory, directory.resolve(WAREHOUSE).toString());
  }

  /** With the tables somewhere other than {@link #warehouse}. */
  public static Deployment create(Path directory, String warehouseLocation)
      throws IOException, InterruptedException {
    Deployment deployment = new Deployment(directory, warehouseLocation);
    try {
      deployment.setUp();
      return deployment;
    } catch (Throwable e) {
      deployment.close();
      throw e;
    }
  }

  private void setUp() throws IOException, InterruptedException {
    database.execute(
        "CREATE USER %s IDENTIFIED BY '%s'".formatted(user(), PASSWORD),
        "GRANT ALL ON %s.* TO %s".formatted(database.name(), user()));
    Files.createDirectories(settingsFile().getParent());
    Files.writeString(
        settingsFile(),
        """
        config_db: {url: "%s", user: %s, password: %s}
        timezone: Asia/Shanghai
        catalogs:
          iceberg:
        """
            .formatted(database.url(), user(), PASSWORD));
    for (var property : catalogProperties().entrySet()) {
      addSetting("    %s: \"%s\"".formatted(property.getKey(), property.getValue()));
    }
    icelift("init").run().assertStatus(0);
  }

  /** Holds the config tables and the catalog. The account may also read sources in it. */
  public ScratchDatabase database() {
    return database;
  }

  public String user() {
    return database.name().substring(0, 32);
  }

  public Path warehouse() {
    return directory.resolve(WAREHOUSE);
  }

  /** Not where commands would find it by themselves. */
  public Path settingsFile() {
    return directory.resolve("conf/icelift.yaml");
  }

  public void addSetting(String line) throws IOException {
    Files.writeString(settingsFile(), line + "\n", StandardOpenOption.APPEND);
  }

  public Map<String, String> catalogProperties() {
    return Map.of(
        "type",
        "jdbc",
        "uri",
        database.url() + "?nullDatabaseMeansCurrent=true",
        "jdbc.user",
        user(),
        "jdbc.password",
        PASSWORD,
        "warehouse",
        warehouseLocation);
  }

  public Lake lake() {
    return new Lake(catalogProperties());
  }

  public void addDatasource(String name, ScratchDatabase source) {
    addDatasource(name, source.url(), source.user(), "");
  }

  public void addDatasource(String name, String url, String user, String password) {
    database.execute(
        """
        INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username, password)
        VALUES ('%s', '%s', '%s', '%s')"""
            .formatted(name, url, user, password));
  }

  public void addMainTask(String code, String sourceDb) {
    database.execute(
        """
        INSERT INTO t_etl_v2_main (main_code, engine_type, source_db, task_status)
        VALUES ('%s', 'SPARK', '%s', 1)"""
            .formatted(code, sourceDb));
  }

  /** {@code bin/icelift} with these arguments. */
  public Command icelift(Object... arguments) {
    return Command.of(directory, Artifacts.launcher())
        .with(arguments)
        .withVariable("ICELIFT_CONFIG", settingsFile());
  }

  /** A real spark-submit. Add Spark's options, then {@link Artifacts#appJar} and its arguments. */
  public Command sparkSubmit(String master, Path... moreJars) {
    return sparkSubmit(Installed.sparkHome(), "2.13", master, moreJars);
  }

  /** The same, of another Spark. */
  public Command sparkSubmit(Path home, String scala, String master, Path... moreJars) {
    StringBuilder jars = new StringBuilder(Artifacts.mysqlDriver().toString());
    for (Path jar : moreJars) {
      jars.append(',').append(jar);
    }
    return Command.of(directory, home.resolve("bin/spark-submit"))
        .withVariable("SPARK_HOME", home)
        .withVariable("SPARK_LOCAL_IP", "127.0.0.1")
        .withVariable("SPARK_SCALA_VERSION", scala)
        .withVariable("SPARK_LOCAL_DIRS", directory.resolve("spark"))
        .withVariable("SPARK_WORKER_DIR", directory.resolve("spark"))
        .with("--master", master, "--jars", jars, "--files", settingsFile())
        .with("--conf", "spark.ui.enabled=false");
  }

  @Override
  public void close() {
    try (database) {
      database.execute("DROP USER IF EXISTS " + user());
    }
  }
}
