package io.icelift.cli.doctor;

import io.icelift.engine.Cancellation;
import io.icelift.error.IceliftException;
import io.icelift.lake.CatalogSurvey;
import io.icelift.server.watch.RootSurvey;
import io.icelift.settings.Settings;
import io.icelift.settings.TrinoSettings;
import io.icelift.settings.WatchSettings;
import io.icelift.store.ConfigStore;
import io.icelift.store.WriteAccess;
import io.icelift.trino.sql.Server;
import java.time.ZoneId;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;

/** Checks the services that the settings name. What a check throws is a failure of its subject. */
public final class ServiceChecks {
  public static final String CONFIG_DB = "config database";
  public static final String TRINO = "trino";

  private ServiceChecks() {}

  /** For a database that has been opened. */
  public static Finding configDb(Settings.ConfigDb database, ClassLoader drivers) {
    List<String> grants = WriteAccess.missingGrants(database, drivers);
    return grants.isEmpty()
        ? Finding.ok(
            CONFIG_DB,
            "%s is at schema version %d, and takes writes."
                .formatted(database, ConfigStore.SCHEMA_VERSION))
        : Finding.failed(
                CONFIG_DB,
                "Runs cannot keep their leases and history in %s. As its administrator, run:"
                    .formatted(database))
            .mendedBy(grants);
  }

  public static Finding catalog(String subject, CatalogSurvey survey) {
    try {
      OptionalInt namespaces = survey.namespaces();
      return namespaces.isPresent()
          ? Finding.ok(subject, "It opens. Namespaces: " + namespaces.getAsInt() + ".")
          : Finding.ok(
              subject,
              "Its database answers. The first run creates the catalog's two tables there, which takes the CREATE privilege.");
    } catch (IceliftException e) {
      return failure(subject, e, "Check its properties in the settings, and that it is up.");
    }
  }

  public static Finding warehouse(String subject, CatalogSurvey survey, String warehouse) {
    try {
      survey.tryWriting(warehouse);
      return Finding.ok(subject, warehouse + " takes writes.");
    } catch (IceliftException e) {
      return failure(
          subject,
          e,
          "Correct the catalog's warehouse, or let this user create and delete files there.");
    }
  }

  public static Finding trino(TrinoSettings settings, ZoneId zone) {
    try (Server server = new Server(settings, zone, "icelift doctor")) {
      Set<String> catalogs = new TreeSet<>(server.lakeCatalogs());
      return catalogs.isEmpty()
          ? Finding.failed(
                  TRINO,
                  server.address()
                      + " shows this user no Iceberg catalog. Add one in Trino's etc/catalog, or allow the user to see it.")
              .mendedBy(List.of("connector.name=iceberg"))
          : Finding.ok(
              TRINO,
              "%s answers. Iceberg catalogs: %s."
                  .formatted(server.address(), String.join(", ", catalogs)));
    }
  }

  public static Finding watched(
      String subject, WatchSettings.Root root, Settings settings, Cancellation stop) {
    return RootSurvey.missing(root, settings, stop)
        .map(
            path ->
                Finding.warning(
                    subject,
                    "There is no %s, so the watcher has nothing to do. Create it, or correct the setting."
                        .formatted(path)))
        .orElseGet(() -> Finding.ok(subject, root.directory() + " can be read."));
  }

  /** The lake's own messages name no remedy, unless they are about the settings. */
  private static Finding failure(String subject, IceliftException failure, String remedy) {
    String words = Probe.words(failure);
    return Finding.failed(
        subject,
        Probe.lacksClass(failure) || failure.getCause() == null
            ? words
            : words.replaceFirst("\\.?$", ". ") + remedy);
  }
}
