package io.icelift.cli;

import io.icelift.cli.doctor.DatasourceCheck;
import io.icelift.cli.doctor.Finding;
import io.icelift.cli.doctor.Probe;
import io.icelift.cli.doctor.ServiceChecks;
import io.icelift.cli.doctor.TaskCheck;
import io.icelift.cli.wiring.Workspace;
import io.icelift.config.Cells;
import io.icelift.config.DatasourceRow;
import io.icelift.config.MainTask;
import io.icelift.engine.Engine;
import io.icelift.error.IceliftException;
import io.icelift.lake.CatalogSurvey;
import io.icelift.lake.Catalogs;
import io.icelift.server.launch.SparkDefaults;
import io.icelift.settings.Settings;
import io.icelift.settings.TrinoSettings;
import io.icelift.settings.WatchSettings;
import io.icelift.spark.SparkEngine;
import io.icelift.store.ConfigStore;
import io.icelift.store.H2Urls;
import io.icelift.store.TaskRows;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts the checks of a workspace in order. Those that do not need each other run together. */
final class Examination {
  private static final String SPARK_CATALOG = "spark.sql.catalog.";

  private final Workspace workspace;
  private final Settings settings;
  private final Set<String> brokenSections;
  private final Duration patience;
  private final List<Finding> findings = new ArrayList<>();
  private volatile @Nullable ConfigStore opened;
  private boolean lacksTask;

  /** Takes the sections of the settings that could not be read. What needs them is skipped. */
  Examination(Workspace workspace, Set<String> brokenSections, Duration patience) {
    this.brokenSections = brokenSections;
    this.workspace = workspace;
    this.settings = workspace.settings();
    this.patience = patience;
  }

  /** Takes null for all main tasks that are switched on, and all datasources. */
  List<Finding> findings(@Nullable String mainCode) {
    Probe configDb = start(ServiceChecks.CONFIG_DB, this::openConfigDb);
    TrinoSettings trino = settings.trino();
    Probe trinoProbe =
        trino == null
            ? null
            : start(ServiceChecks.TRINO, () -> ServiceChecks.trino(trino, settings.timezone()));
    Settings.Kerberos kerberos = settings.kerberos();
    if (kerberos != null) {
      await(start("kerberos", () -> logIn(kerberos)));
    }
    await(configDb);
    try (ConfigStore store = opened;
        SparkEngine spark = workspace.newEngine("doctor", catalogsOfSparkDefaults())) {
      List<Probe> lake = lakeProbes(spark.lake());
      List<TaskRows> tasks = List.of();
      Map<String, Probe> sources = Map.of();
      try {
        if (store != null) {
          tasks = tasks(store, mainCode);
          sources = datasourceProbes(store, tasks, mainCode == null);
        }
      } catch (IceliftException e) {
        findings.add(Finding.failed(ServiceChecks.CONFIG_DB, e.getMessage()));
        tasks = List.of();
      }
      lake.forEach(this::await);
      boolean trinoIsDown =
          trinoProbe == null ? brokenSections.contains("trino") : !await(trinoProbe);
      Set<String> down = new HashSet<>();
      sources.forEach(
          (name, probe) -> {
            if (!await(probe)) {
              down.add(name);
            }
          });
      if (store == null) {
        findings.add(Finding.skipped("datasources and tasks", "They are in the config database."));
        return findings;
      }
      for (TaskRows rows : tasks) {
        if (rows.main().namesTrino()
            ? trinoIsDown
            : brokenSections.contains("catalogs") || brokenSections.contains("spark")) {
          findings.add(
              Finding.skipped(TaskCheck.subject(rows), "Its engine's catalogs are not known."));
        } else {
          checkTask(store, rows, spark, down);
        }
      }
    }
    return findings;
  }

  /** Whether the main task that was asked for is not there. */
  boolean lacksTask() {
    return lacksTask;
  }

  private Finding openConfigDb() {
    if (brokenSections.contains("config_db")) {
      return Finding.skipped(ServiceChecks.CONFIG_DB, "Its settings cannot be read.");
    }
    Settings.ConfigDb named = settings.configDb();
    // Not through the workspace, which would migrate the embedded default.
    opened =
        ConfigStore.open(
            new Settings.ConfigDb(H2Urls.existingOnly(named.url()), named.user(), named.password()),
            workspace.plugins());
    return ServiceChecks.configDb(named, workspace.plugins());
  }

  private Finding logIn(Settings.Kerberos account) {
    workspace.logIn();
    return Finding.ok(
        "kerberos", "Logged in as " + account.principal() + " from " + account.keytab() + ".");
  }

  /** A run through spark-submit has these too, so a task may name them. */
  private Map<String, String> catalogsOfSparkDefaults() {
    Optional<Path> home =
        Optional.ofNullable(settings.spark().home())
            .or(() -> Optional.ofNullable(Cells.text(System.getenv("SPARK_HOME"))).map(Path::of));
    try {
      Map<String, String> conf =
          new HashMap<>(home.isEmpty() ? Map.of() : SparkDefaults.of(home.get()));
      conf.keySet().removeIf(key -> !key.startsWith(SPARK_CATALOG));
      return conf;
    } catch (IOException e) {
      findings.add(
          Finding.warning(
              "spark",
              "spark-defaults.conf cannot be read (%s). Let this user read it, and save it as UTF-8."
                  .formatted(e)));
      return Map.of();
    }
  }

  private List<Probe> lakeProbes(Catalogs catalogs) {
    List<Probe> probes = new ArrayList<>();
    for (String name : new TreeSet<>(catalogs.names())) {
      String catalog = "catalog " + name;
      if (!settings.catalogs().containsKey(name)
          && !settings.spark().conf().containsKey(SPARK_CATALOG + name)) {
        // Not tried: its client may be among that Spark's jars only.
        findings.add(
            Finding.warning(
                catalog,
                "It is defined only in spark-defaults.conf, so only runs through spark-submit see it. For doctor, plan and the other commands, repeat it under catalogs in the settings."));
        continue;
      }
      CatalogSurvey survey = new CatalogSurvey(catalogs, name);
      String warehouse = "warehouse of " + name;
      probes.add(start(catalog, () -> ServiceChecks.catalog(catalog, survey)));
      survey
          .warehouse()
          .map(path -> start(warehouse, () -> ServiceChecks.warehouse(warehouse, survey, path)))
          .ifPresent(probes::add);
    }
    watch("watch.create_table_dir", settings.watch().createTable(), probes);
    watch("watch.aging_dir", settings.watch().aging(), probes);
    return probes;
  }

  private void watch(String subject, WatchSettings.@Nullable Root root, List<Probe> probes) {
    if (root != null) {
      probes.add(
          new Probe(
              subject,
              patience,
              stop -> List.of(ServiceChecks.watched(subject, root, settings, stop))));
    }
  }

  private List<TaskRows> tasks(ConfigStore store, @Nullable String mainCode) {
    List<TaskRows> tasks = new ArrayList<>();
    for (String code : mainCode == null ? store.mainCodes() : List.of(mainCode)) {
      try {
        TaskRows rows = store.read(code);
        if (mainCode != null || MainTask.parse(rows.main()).isPresent()) {
          tasks.add(rows);
        }
      } catch (IceliftException e) {
        lacksTask = mainCode != null;
        findings.add(Finding.failed("task " + code, e.getMessage()));
      }
    }
    return tasks;
  }

  /** Not those that only Trino reads: it has connections of its own. */
  private Map<String, Probe> datasourceProbes(
      ConfigStore store, List<TaskRows> tasks, boolean unusedToo) {
    Map<String, Probe> probes = new LinkedHashMap<>();
    for (DatasourceRow row : store.datasources()) {
      DatasourceCheck check = new DatasourceCheck(row, settings.timezone());
      List<TaskRows> users =
          tasks.stream()
              .filter(rows -> TaskCheck.enabled(rows).stream().anyMatch(rows.usersOf(check.name())))
              .toList();
      if (users.isEmpty()
          ? unusedToo
          : users.stream().anyMatch(rows -> !rows.main().namesTrino())) {
        probes.put(check.name(), new Probe(check.subject(), patience, check));
      }
    }
    return probes;
  }

  private void checkTask(ConfigStore store, TaskRows rows, SparkEngine spark, Set<String> down) {
    try (Engine trino = workspace.trinoFor(store, rows.main()).orElse(null)) {
      findings.addAll(
          new TaskCheck(rows, trino == null ? spark : trino, settings.timezone())
              .findings(trino == null ? down : Set.of(), patience));
    } catch (IceliftException e) {
      findings.add(Finding.failed(TaskCheck.subject(rows), e.getMessage()));
    }
  }

  private Probe start(String subject, Supplier<Finding> check) {
    return new Probe(subject, patience, stop -> List.of(check.get()));
  }

  /** Whether it passed. */
  private boolean await(Probe probe) {
    List<Finding> found = probe.findings();
    findings.addAll(found);
    return found.stream().noneMatch(Finding::isFailure);
  }
}
