package io.icelift.settings;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code icelift.yaml} says, with its references resolved.
 *
 * @param origin the file, or the embedded default's directory: what {@code --config} takes to give
 *     another process these settings
 * @param timezone the business zone
 * @param catalogs Iceberg's catalog properties, by catalog name
 * @param jars existing files with more drivers and processors
 * @param alertWebhook where failures are posted
 */
public record Settings(
    Path origin,
    ConfigDb configDb,
    ZoneId timezone,
    Map<String, Map<String, String>> catalogs,
    Spark spark,
    List<Path> jars,
    @Nullable TrinoSettings trino,
    @Nullable Kerberos kerberos,
    WatchSettings watch,
    @Nullable URI alertWebhook,
    ServerSettings server,
    LineageSettings lineage) {
  /** Where the embedded default keeps its files, within the working directory. */
  public static final String EMBEDDED_DIRECTORY = ".icelift";

  static {
    // With AUTO_SERVER, H2 would serve its file on every interface. It reads this only once.
    System.getProperties().putIfAbsent("h2.bindAddress", "127.0.0.1");
  }

  public Settings {
    Map<String, Map<String, String>> copies = new LinkedHashMap<>();
    catalogs.forEach((name, properties) -> copies.put(name, Map.copyOf(properties)));
    catalogs = Collections.unmodifiableMap(copies);
    jars = List.copyOf(jars);
  }

  /** The database that holds the config tables and the history. */
  public record ConfigDb(String url, @Nullable String user, @Nullable String password) {
    @Override
    public String toString() {
      return Secrets.redact(url);
    }
  }

  /** The account with which Icelift logs in to a secured Hadoop. */
  public record Kerberos(String principal, Path keytab) {}

  /**
   * How Icelift starts Spark.
   *
   * @param home the Spark that launched runs are submitted to; null for the embedded one
   * @param master null unless the settings name one
   * @param inCluster whether the driver of a launched run is in the cluster
   */
  public record Spark(
      @Nullable Path home, @Nullable String master, boolean inCluster, Map<String, String> conf) {
    public Spark {
      conf = Map.copyOf(conf);
    }

    /** Whether runs must go through spark-submit: the embedded Spark lacks the cluster's client. */
    public boolean needsSubmit() {
      return inCluster || (master != null && master.matches("yarn|k8s://.*"));
    }

    @Override
    public String toString() {
      return "Spark[master=" + master + ", conf=" + conf.keySet() + "]";
    }
  }

  /**
   * One H2 database for the config tables and the catalog {@code iceberg}, and a warehouse beside
   * it.
   *
   * <p>The first process to open the database serves it to the others.
   *
   * @param directory holds these files directly; usually {@link #EMBEDDED_DIRECTORY}
   */
  public static Settings embedded(Path directory) {
    Path home = directory.toAbsolutePath().normalize();
    if (home.toString().contains(";")) {
      throw new IceliftException(
          Fault.USAGE,
          "The embedded database cannot live in "
              + home
              + ", as H2 takes no ';' in a path. Work in another directory.");
    }
    requireWritable(home);
    // With H2's default write delay, kill -9 loses commits that were already acknowledged.
    String url =
        "jdbc:h2:file:"
            + home.resolve("icelift")
            + ";AUTO_SERVER=TRUE;DATABASE_TO_LOWER=TRUE;WRITE_DELAY=0;LOCK_TIMEOUT=10000;TRACE_LEVEL_FILE=0";
    Map<String, String> catalog =
        Map.of(
            "type",
            "jdbc",
            "uri",
            url,
            "jdbc.user",
            "sa",
            "jdbc.password",
            "",
            "jdbc.schema-version",
            "V1",
            "warehouse",
            "file:" + home.resolve("warehouse"));
    return new Settings(
        home,
        new ConfigDb(url, "sa", ""),
        ZoneOffset.UTC,
        Map.of("iceberg", catalog),
        new Spark(null, null, false, Map.of()),
        List.of(),
        null,
        null,
        WatchSettings.NONE,
        null,
        ServerSettings.DEFAULT,
        LineageSettings.NONE);
  }

  private static void requireWritable(Path home) {
    Path nearest =
        Stream.iterate(home, Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElse(home);
    if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
      throw new IceliftException(
          Fault.USAGE,
          "The embedded database cannot live in %s, as %s is not a directory that you may write. Work in a directory of your own."
              .formatted(home, nearest));
    }
  }

  /** All that the settings tell Spark, as its properties. */
  public Map<String, String> sparkConf() {
    Map<String, String> conf = new HashMap<>(spark.conf());
    if (spark.master() != null) {
      conf.put("spark.master", spark.master());
    }
    if (kerberos != null) {
      conf.put("spark.kerberos.principal", kerberos.principal());
      conf.put("spark.kerberos.keytab", kerberos.keytab().toString());
    }
    return conf;
  }

  /** Leaves out the catalogs' properties, which may hold credentials. */
  @Override
  public String toString() {
    return "Settings[configDb=%s, timezone=%s, catalogs=%s, spark=%s, jars=%s]"
        .formatted(configDb, timezone, catalogs.keySet(), spark, jars);
  }
}
