package io.icelift.spark;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.Catalogs;
import io.icelift.lake.LakeFailures;
import io.icelift.settings.SparkRedaction;
import io.icelift.spark.sql.Handles;
import io.icelift.spark.sql.SharedCatalog;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.iceberg.spark.SparkSessionCatalog;
import org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.deploy.SparkHadoopUtil$;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** The application's Spark. Planning needs only its configuration, and a plain copy no session. */
final class SparkRuntime implements AutoCloseable {
  private static final String CATALOG = "spark.sql.catalog.";

  private final ClassLoader loader;
  private final Catalogs catalogs;
  private final Handles.Handle<Catalogs> catalogsHandle;
  private final FutureTask<JavaSparkContext> start;
  private final AtomicBoolean started = new AtomicBoolean();
  private @Nullable SparkSession session;

  SparkRuntime(SparkEngine.Options options, ClassLoader loader) {
    this.loader = loader;
    SparkConf conf = configuration(options);
    Map<String, Map<String, String>> definitions = catalogsIn(conf);
    definitions.putAll(options.catalogs());
    SparkConf forHadoop = conf.clone();
    this.catalogs =
        new Catalogs(
            definitions, () -> SparkHadoopUtil$.MODULE$.newConfiguration(forHadoop), loader);
    this.catalogsHandle = SharedCatalog.CATALOGS.register(catalogs);
    for (String name : definitions.keySet()) {
      if (!conf.get(CATALOG + name, "").equals(SparkSessionCatalog.class.getName())) {
        conf.set(CATALOG + name, SharedCatalog.class.getName())
            .set(CATALOG + name + "." + Handles.OPTION, catalogsHandle.id());
      }
      // A cached table misses the commits of loads, and of other engines.
      conf.set(CATALOG + name + ".cache-enabled", "false");
    }
    this.start =
        new FutureTask<>(() -> JavaSparkContext.fromSparkContext(SparkContext.getOrCreate(conf)));
  }

  Catalogs catalogs() {
    return catalogs;
  }

  void startInBackground() {
    if (started.compareAndSet(false, true)) {
      Thread thread = new Thread(start, "spark-start");
      thread.setContextClassLoader(loader);
      thread.start();
    }
  }

  /** Waits for Spark to start. */
  JavaSparkContext context() {
    startInBackground();
    try {
      return start.get();
    } catch (ExecutionException e) {
      String cause = LakeFailures.of("start Spark", requireNonNull(e.getCause())).getMessage();
      throw new IceliftException(
          Fault.USAGE,
          cause + ". Check the spark settings and spark-submit's options.",
          e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IceliftException(Fault.CANCELLED, "Interrupted while Spark was starting.", e);
    }
  }

  /** The session that those of sub-tasks are made from. */
  synchronized SparkSession session() {
    if (session == null) {
      session = SparkSession.builder().sparkContext(context().sc()).getOrCreate();
    }
    return session;
  }

  @Override
  public void close() {
    try (catalogs;
        catalogsHandle) {
      if (started.get()) {
        context().stop();
      }
    } catch (IceliftException neverStarted) {
      // Whoever needed Spark has been told why it did not start.
    }
  }

  private static SparkConf configuration(SparkEngine.Options options) {
    SparkConf conf = new SparkConf();
    // What spark-submit was given wins over the settings.
    options.sparkConf().forEach(conf::setIfMissing);
    conf.set(
        SparkRedaction.PROPERTY,
        SparkRedaction.covering(Stream.of(conf.getAll()).collect(toMap(Tuple2::_1, Tuple2::_2))));
    // Unless it is given a name, spark-submit takes that of the class or the jar.
    if (conf.get("spark.app.name", "").matches("|io\\.icelift\\..*|.*\\.jar")) {
      conf.setAppName(options.appName());
    }
    conf.setIfMissing("spark.master", "local[*]");
    if (conf.get("spark.master").matches("local(\\[.*])?")) {
      conf.setIfMissing("spark.driver.bindAddress", "127.0.0.1")
          .setIfMissing("spark.driver.host", "127.0.0.1")
          .setIfMissing("spark.ui.enabled", "false")

          // Every job broadcasts its few kilobytes, by default through a fresh 4 MB buffer.
          .setIfMissing("spark.broadcast.blockSize", "64k")
          .setIfMissing("spark.broadcast.compress", "false")
          // Tasks already have them, through the context class loader.
          .remove("spark.jars");
    } else if (!options.jars().isEmpty()) {
      Stream<String> jars = options.jars().stream().map(jar -> jar.toUri().toString());
      conf.set("spark.jars", withMore(conf.get("spark.jars", ""), jars));
    }
    if (!conf.get("spark.sql.catalogImplementation", "").equals("hive")) {
      // Or Spark leaves an empty folder wherever it is started.
      conf.setIfMissing(
          "spark.sql.warehouse.dir",
          Path.of(System.getProperty("java.io.tmpdir")).toUri().toString());
    }
    // Kryo, which a cluster may name as its default, cannot take Java's records and immutable
    // lists.
    return conf.set("spark.serializer", "org.apache.spark.serializer.JavaSerializer")
        .set(
            "spark.sql.extensions",
            withMore(
                conf.get("spark.sql.extensions", ""),
                Stream.of(IcebergSparkSessionExtensions.class.getName())))
        .set("spark.sql.session.timeZone", options.zone().getId())
        .set("spark.sql.variable.substitute", "false")
        // A second attempt would read its split beside the first, past max_connections.
        .set("spark.speculation", "false")
        // The serializer holds on to that many objects, and ours are blocks of a megabyte.
        .setIfMissing("spark.serializer.objectStreamReset", "1")
        // Variables are escaped by the default rules.
        .remove("spark.sql.parser.escapedStringLiterals")
        .remove("spark.sql.ansi.doubleQuotedIdentifiers")
        .setIfMissing("spark.sql.ansi.enabled", "true")
        .setIfMissing("spark.sql.datetime.java8API.enabled", "true")
        .setIfMissing("spark.ui.showConsoleProgress", "false");
  }

  private static String withMore(String list, Stream<String> more) {
    return Stream.concat(Arrays.stream(list.split(",")).map(String::strip), more)
        .filter(item -> !item.isEmpty())
        .distinct()
        .collect(joining(","));
  }

  private static Map<String, Map<String, String>> catalogsIn(SparkConf conf) {
    Set<String> icebergClasses =
        Set.of(
            "org.apache.iceberg.spark.SparkCatalog",
            "org.apache.iceberg.spark.SparkSessionCatalog");
    Map<String, Map<String, String>> catalogs = new HashMap<>();
    for (Tuple2<String, String> catalog : conf.getAllWithPrefix(CATALOG)) {
      if (!catalog._1().contains(".") && icebergClasses.contains(catalog._2())) {
        Map<String, String> properties = new HashMap<>();
        for (Tuple2<String, String> property :
            conf.getAllWithPrefix(CATALOG + catalog._1() + ".")) {
          properties.put(property._1(), property._2());
        }
        catalogs.put(catalog._1(), properties);
      }
    }
    return catalogs;
  }
}
