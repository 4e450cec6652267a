package io.icelift.cli.wiring;

import io.icelift.authoring.ConfigEditor;
import io.icelift.authoring.RowChecker;
import io.icelift.config.MainRow;
import io.icelift.engine.Engine;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.KerberosLogin;
import io.icelift.lineage.delivery.Receiver;
import io.icelift.migration.ConfigSchema;
import io.icelift.processors.AgingProcessor;
import io.icelift.processors.CreateTableProcessor;
import io.icelift.processors.DesensitizeProcessor;
import io.icelift.processors.GeneralProcessor;
import io.icelift.receivers.Receivers;
import io.icelift.run.EtlV2MainRunner;
import io.icelift.run.Previews;
import io.icelift.run.ProcessorRegistry;
import io.icelift.run.RunListener;
import io.icelift.settings.Settings;
import io.icelift.settings.TrinoSettings;
import io.icelift.spark.SparkEngine;
import io.icelift.spark.SparkVersion;
import io.icelift.store.ConfigStore;
import io.icelift.store.ConfigVersions;
import io.icelift.store.Ledger;
import io.icelift.trino.TrinoEngine;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One set of settings, and the parts that commands build from it. */
public final class Workspace {
  private final Settings settings;
  private final boolean migratesOnUse;
  private final ClassLoader plugins;

  private Workspace(Settings settings, boolean migratesOnUse) {
    this.settings = settings;
    this.migratesOnUse = migratesOnUse;
    Thread thread = Thread.currentThread();
    if (!settings.jars().isEmpty()) {
      // Never closed: drivers and Spark's shutdown hooks use it until the process ends.
      URL[] jars = settings.jars().stream().map(Workspace::url).toArray(URL[]::new);
      thread.setContextClassLoader(new URLClassLoader(jars, thread.getContextClassLoader()));
    }
    this.plugins = thread.getContextClassLoader();
  }

  /** Also puts the {@code jars} setting on this thread's context class loader. */
  public static Workspace of(Settings settings) {
    return new Workspace(settings, false);
  }

  public static Workspace embedded(Path directory) {
    return new Workspace(Settings.embedded(directory), true);
  }

  public Settings settings() {
    return settings;
  }

  /** Whether this is the embedded default, and its directory has yet to be made. */
  boolean isMissingDefault() {
    return migratesOnUse && Files.notExists(settings.origin());
  }

  /** Sees the {@code jars} setting. */
  public ClassLoader plugins() {
    return plugins;
  }

  /** Logs in to Kerberos for as long as the process lives, if the settings ask for that. */
  public void logIn() {
    if (settings.kerberos() != null) {
      KerberosLogin.start(settings.kerberos());
    }
  }

  public ConfigSchema.Outcome migrate() {
    return ConfigSchema.migrate(settings.configDb(), plugins);
  }

  public ConfigStore openStore() {
    try {
      return ConfigStore.open(settings.configDb(), plugins);
    } catch (IceliftException e) {
      if (!migratesOnUse) {
        throw e;
      }
      // Flyway takes a second to start, so it is asked only now. Any other trouble stops it too.
      migrate();
      return ConfigStore.open(settings.configDb(), plugins);
    }
  }

  /** For a command that only reads: edits made to these tasks in a SQL client become versions. */
  public static void noteEdits(ConfigStore store, List<String> mainCodes) {
    try {
      new ConfigVersions(store).current(mainCodes);
    } catch (IceliftException e) {
      // An account that may only read still gets its answer, and the next run makes the version.
    }
  }

  /** An engine that has not started Spark yet. */
  public SparkEngine newEngine(String purpose) {
    return newEngine(purpose, Map.of());
  }

  /** Takes Spark properties that apply under those of the settings. */
  public SparkEngine newEngine(String purpose, Map<String, String> defaults) {
    SparkVersion.requireTheOneBuiltFor();
    Map<String, String> sparkConf = new HashMap<>(defaults);
    sparkConf.putAll(settings.sparkConf());
    if (settings.spark().needsSubmit()) {
      // Under spark-submit, that names the master. Other commands work on this machine.
      sparkConf.remove("spark.master");
    }
    return new SparkEngine(
        new SparkEngine.Options(
            "icelift " + purpose,
            settings.timezone(),
            settings.catalogs(),
            sparkConf,
            settings.jars()));
  }

  /** The engine that a main task names. It has not started anything yet. */
  public Engine newEngine(ConfigStore store, MainRow main, String purpose) {
    Engine engine = trinoFor(store, main).orElseGet(() -> newEngine(purpose));
    engine.consult(new Ledger(store));
    return engine;
  }

  /** Empty unless the task runs on Trino. */
  public Optional<Engine> trinoFor(ConfigStore store, MainRow main) {
    if (!main.namesTrino()) {
      return Optional.empty();
    }
    TrinoSettings trino = settings.trino();
    if (trino == null) {
      throw new IceliftException(
          Fault.USAGE,
          "Main task %s has engine_type TRINO, and the settings name no Trino. Add trino: {url: \"jdbc:trino://host:8080\", user: etl}."
              .formatted(main.mainCode()));
    }
    return Optional.of(new TrinoEngine(trino, settings.timezone(), new Ledger(store)));
  }

  public EtlV2MainRunner newRunner(ConfigStore store, Engine engine, RunListener listener) {
    engine.consult(new Ledger(store));
    return new EtlV2MainRunner(store, engine, processors(), settings.timezone(), listener)
        .reportingTo(receivers(store));
  }

  public ConfigEditor newEditor(ConfigStore store) {
    return new ConfigEditor(
        store, new RowChecker(settings, engine -> newRunner(store, engine, RunListener.NONE)));
  }

  public Previews newPreviews(Engine engine) {
    return new Previews(engine, processors(), settings.timezone());
  }

  public List<Receiver> receivers(ConfigStore store) {
    return Receivers.of(settings.lineage(), settings.catalogs(), store);
  }

  private ProcessorRegistry processors() {
    return new ProcessorRegistry(
        new GeneralProcessor(),
        Map.of(
            "CreateTable",
            new CreateTableProcessor(),
            "Aging",
            new AgingProcessor(),
            "Desensitize",
            new DesensitizeProcessor()),
        plugins);
  }

  private static URL url(Path jar) {
    try {
      return jar.toUri().toURL();
    } catch (MalformedURLException e) {
      throw new UncheckedIOException(e);
    }
  }
}
