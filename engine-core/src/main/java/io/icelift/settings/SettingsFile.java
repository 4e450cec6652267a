package io.icelift.settings;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.icelift.config.Cells;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.error.Suggestions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds and reads {@code icelift.yaml}. Every failure is a {@link Fault#USAGE}. */
public final class SettingsFile {
  public static final String NAME = "icelift.yaml";
  public static final String VARIABLE = "ICELIFT_CONFIG";

  private static final String MISSPELT_NAME = "icelift.yml";
  private static final List<String> CATALOG_TYPES =
      List.of("jdbc", "hive", "rest", "hadoop", "glue", "nessie", "bigquery");

  private SettingsFile() {}

  /**
   * The file named by {@code --config}, else by {@code $ICELIFT_CONFIG}, else {@code
   * ./icelift.yaml}.
   */
  public static Optional<Path> find(@Nullable Path option) {
    return find(option, System.getenv(), Path.of(""));
  }

  /** A file that is named but missing is an error; only the default one may be absent. */
  public static Optional<Path> find(
      @Nullable Path option, Map<String, String> environment, Path workingDirectory) {
    if (option != null) {
      return Optional.of(existing(workingDirectory.resolve(option), "--config"));
    }
    String named = Cells.text(environment.get(VARIABLE));
    if (named != null) {
      return Optional.of(existing(workingDirectory.resolve(named), "$" + VARIABLE));
    }
    Optional<Path> local = Optional.of(workingDirectory.resolve(NAME)).filter(Files::exists);
    if (local.isEmpty() && Files.exists(workingDirectory.resolve(MISSPELT_NAME))) {
      throw new IceliftException(
          Fault.USAGE,
          "Found %s, but the settings are read from %s. Rename it, or name it with --config."
              .formatted(MISSPELT_NAME, NAME));
    }
    return local;
  }

  /** Reads a file, and has the secrets in it masked in all later output. */
  public static Settings parse(Path file) {
    return parse(
        file,
        (section, refusal) -> {
          throw refusal;
        });
  }

  /**
   * Goes on past the sections that are wrong, as if they were not there.
   *
   * @param refused is told each one's key, and its first mistake
   */
  public static Settings parse(Path file, BiConsumer<String, IceliftException> refused) {
    Setting root =
        Setting.read(file)
            .allowing(
                "config_db",
                "timezone",
                "catalogs",
                "spark",
                "jars",
                "trino",
                "kerberos",
                "watch",
                "alerts",
                "lineage",
                "server");
    Path base = requireNonNull(file.toAbsolutePath().getParent());
    Sections sections = new Sections(root, refused);
    return new Settings(
        file.toAbsolutePath(),
        sections.read(
            "config_db", SettingsFile::configDb, unused -> new Settings.ConfigDb("", null, null)),
        sections.read("timezone", SettingsFile::zone),
        sections.read("catalogs", SettingsFile::catalogs),
        sections.read(
            "spark", it -> spark(it.allowing("home", "master", "deploy_mode", "conf"), base)),
        sections.read("jars", it -> jars(it, base)),
        sections.<@Nullable TrinoSettings>read("trino", TrinoSettings::parse),
        sections.<Settings.@Nullable Kerberos>read(
            "kerberos", it -> kerberos(it.allowing("principal", "keytab"), base)),
        sections.read("watch", it -> WatchSettings.parse(it, base)),
        sections.<@Nullable URI>read(
            "alerts", it -> webhook(it.allowing("webhook").get("webhook"))),
        sections.read("server", ServerSettings::parse),
        sections.read("lineage", it -> LineageSettings.parse(it, base)));
  }

  private record Sections(Setting root, BiConsumer<String, IceliftException> refused) {
    <T extends @Nullable Object> T read(String name, Function<Setting, T> parser) {
      return read(name, parser, parser);
    }

    <T extends @Nullable Object> T read(
        String name, Function<Setting, T> parser, Function<Setting, T> ofNothing) {
      try {
        return parser.apply(root.get(name));
      } catch (IceliftException e) {
        refused.accept(name, e);
        return ofNothing.apply(root.get("no such section"));
      }
    }
  }

  private static Path existing(Path file, String namedBy) {
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new IceliftException(
          Fault.USAGE,
          namedBy + " names " + file + ", which is not a file. Give the path of an " + NAME + ".");
    }
    return file;
  }

  private static Settings.ConfigDb configDb(Setting database) {
    database.allowing("url", "user", "password");
    String url = Cells.text(database.get("url").text());
    if (url == null || !url.startsWith("jdbc:")) {
      throw database.get("url").refusal("give a JDBC URL, such as jdbc:mysql://host:3306/etl.");
    }
    return new Settings.ConfigDb(
        url, Cells.text(database.get("user").text()), database.get("password").secret());
  }

  private static Settings.Spark spark(Setting spark, Path base) {
    Path home = spark.get("home").parsed(base::resolve);
    Setting deployMode = spark.get("deploy_mode");
    String mode = requireNonNullElse(Cells.text(deployMode.text()), "client");
    boolean inCluster = mode.equalsIgnoreCase("cluster");
    if (!inCluster && !mode.equalsIgnoreCase("client")) {
      throw deployMode.refusal("write client or cluster.");
    }
    if (inCluster && home == null) {
      throw deployMode.refusal("cluster mode needs your cluster's Spark. Set spark.home.");
    }
    Map<String, String> conf = properties(spark.get("conf"));
    String master = Cells.text(spark.get("master").text());
    return new Settings.Spark(
        home, master == null ? conf.get("spark.master") : master, inCluster, conf);
  }

  private static Settings.@Nullable Kerberos kerberos(Setting kerberos, Path base) {
    if (kerberos.entries().isEmpty()) {
      return null;
    }
    String principal = Cells.text(kerberos.get("principal").text());
    Path keytab = kerberos.get("keytab").parsed(base::resolve);
    if (principal == null || keytab == null) {
      throw kerberos.refusal("give both a principal, such as etl@CORP, and a keytab file.");
    }
    return new Settings.Kerberos(principal, keytab);
  }

  /** All of it is a secret, as chat services put the token in the path. */
  private static @Nullable URI webhook(Setting setting) {
    String url = Cells.text(setting.secret());
    return url == null ? null : httpUrl(setting, url);
  }

  static URI httpUrl(Setting setting, String url) {
    String remedy = "give a URL such as https://host/path, with no user@ and no spaces.";
    try {
      URI uri = new URI(url);
      if (!url.matches("(?i)https?://.*") || uri.getHost() == null || uri.getUserInfo() != null) {
        throw setting.refusal(remedy);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw setting.refusal(remedy);
    }
  }

  private static ZoneId zone(Setting setting) {
    String name = Cells.text(setting.text());
    try {
      return name == null ? ZoneOffset.UTC : ZoneId.of(name);
    } catch (DateTimeException e) {
      throw setting.refusal(
          "'"
              + name
              + "' is not a time zone such as Asia/Shanghai, UTC or +08:00. "
              + Suggestions.forName(requireNonNull(name), ZoneId.getAvailableZoneIds()));
    }
  }

  private static Map<String, Map<String, String>> catalogs(Setting section) {
    Map<String, Map<String, String>> catalogs = new LinkedHashMap<>();
    section.entries().forEach((name, catalog) -> catalogs.put(name, catalog(name, catalog)));
    return catalogs;
  }

  private static Map<String, String> catalog(String name, Setting catalog) {
    if (!name.matches("[\\p{L}\\p{Nd}_-]+")) {
      throw catalog.refusal("a catalog's name holds only letters, digits, _ and -. Rename it.");
    }
    Map<String, String> properties = properties(catalog);
    if (properties.isEmpty()) {
      throw catalog.refusal("give the catalog's properties, like {type: hive, uri: ...}.");
    }
    String type = properties.get("type");
    if ((type != null) == properties.containsKey("catalog-impl")) {
      throw catalog.refusal(
          "give either a type (" + String.join(", ", CATALOG_TYPES) + ") or a catalog-impl.");
    }
    if (type != null && CATALOG_TYPES.stream().noneMatch(type::equalsIgnoreCase)) {
      throw catalog
          .get("type")
          .refusal(
              "'" + type + "' is not a catalog type. " + Suggestions.forName(type, CATALOG_TYPES));
    }
    return properties;
  }

  static Map<String, String> properties(Setting map) {
    Map<String, String> properties = new LinkedHashMap<>();
    map.flattened()
        .forEach(
            (key, value) ->
                properties.put(
                    key,
                    requireNonNullElse(
                        Secrets.isSecretKey(key) ? value.secret() : value.text(), "")));
    return properties;
  }

  private static List<Path> jars(Setting patterns, Path base) {
    Set<Path> jars = new LinkedHashSet<>();
    for (Setting entry : patterns.elements()) {
      String pattern = requireNonNullElse(Cells.text(entry.text()), "");
      List<Path> found;
      try {
        found = Globs.files(base, pattern);
      } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
        throw entry.refusal(
            "cannot look for '"
                + pattern
                + "' ("
                + e
                + "). Correct the pattern or the permissions.");
      }
      if (found.isEmpty()) {
        throw entry.refusal(
            "no file matches '"
                + pattern
                + "'. Correct or remove it; a relative path starts at "
                + base
                + ".");
      }
      jars.addAll(found);
    }
    return List.copyOf(jars);
  }
}
