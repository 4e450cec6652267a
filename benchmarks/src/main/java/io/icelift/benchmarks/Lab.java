package io.icelift.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.lake.ForklessLocalFileSystem;
import io.icelift.testkit.Installed;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.spark.SparkCatalog;

/**
 * A config database, a JDBC catalog on MySQL and a local warehouse, and processes that use them.
 */
final class Lab implements AutoCloseable {
  private final Path home;
  private final Path folder;
  private final ScratchDatabase control = Server.MYSQL.newDatabase();
  private final List<String> jvmOptions;

  /** Takes the checkout, and JVM options for every timed process. */
  Lab(Path home, List<String> jvmOptions) throws IOException {
    this.home = home;
    this.jvmOptions = jvmOptions;
    this.folder = Files.createTempDirectory("icelift-benchmark");
    String catalog =
        catalogProperties().entrySet().stream()
            .map(property -> property.getKey() + ": \"" + property.getValue() + "\"")
            .collect(joining(", "));
    Files.writeString(
        folder.resolve("icelift.yaml"),
        "config_db: {url: \""
            + control.url()
            + "\", user: root}\ncatalogs: {iceberg: {"
            + catalog
            + "}}\nspark: {master: \"local[2]\"}\njars: [\""
            + benchmarksJar()
            + "\"]\n");
    // Or the first command would make the cache in the background, beside a timed run.
    launcher("4g", List.of(), "--cache-classes");
    launcher("4g", List.of(), "init");
  }

  ScratchDatabase control() {
    return control;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  Path appJar() {
    return home.resolve("dist/target/icelift-app.jar");
  }

  Path benchmarksJar() {
    return home.resolve("benchmarks/target/benchmarks.jar");
  }

  /** The same catalog for stock Spark. */
  Map<String, String> stockSparkConf() {
    Map<String, String> conf = new TreeMap<>();
    conf.put(
        "spark.sql.extensions",
        "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");
    conf.put("spark.sql.catalog.iceberg", SparkCatalog.class.getName());
    // What Icelift does for a local warehouse would gain it nothing on HDFS, so both get it.
    conf.put("spark.hadoop.fs.file.impl", ForklessLocalFileSystem.class.getName());
    conf.put("spark.hadoop.file.bytes-per-checksum", "8192");
    catalogProperties()
        .forEach((key, value) -> conf.put("spark.sql.catalog.iceberg." + key, value));
    return conf;
  }

  /** Runs spark-submit with the flags that all contenders share. Gives the seconds that it took. */
  double submit(
      String heap, List<String> moreJvmOptions, List<Class<?>> libraries, List<String> arguments) {
    List<String> command =
        new ArrayList<>(List.of(Installed.sparkHome().resolve("bin/spark-submit").toString()));
    command.addAll(
        List.of(
            "--master",
            "local[2]",
            "--driver-memory",
            heap,
            "--conf",
            "spark.ui.enabled=false",
            "--conf",
            "spark.driver.host=127.0.0.1"));
    String classpath =
        Stream.concat(
                Stream.of(com.mysql.cj.jdbc.Driver.class, org.postgresql.Driver.class),
                libraries.stream())
            .map(Lab::jarOf)
            .collect(joining(":"));
    command.addAll(
        List.of(
            "--driver-class-path", classpath, "--driver-java-options", options(moreJvmOptions)));
    command.addAll(arguments);
    return time(new ProcessBuilder(command));
  }

  /** Runs bin/icelift. Gives the seconds that it took. */
  double launcher(String heap, List<String> moreJvmOptions, String... arguments) {
    ProcessBuilder process =
        new ProcessBuilder(
            Stream.concat(Stream.of(home.resolve("bin/icelift").toString()), Stream.of(arguments))
                .toList());
    process.environment().put("ICELIFT_JAVA_OPTS", "-Xmx" + heap + " " + options(moreJvmOptions));
    return time(process);
  }

  /** Takes what {@code serve --json} prints. */
  interface Client {
    void use(JsonNode listening) throws IOException, InterruptedException;
  }

  /** Runs {@code icelift serve} for as long as the client needs it. */
  void serve(Client client) {
    ObjectMapper json = new ObjectMapper();
    try {
      Process server =
          new ProcessBuilder(
                  home.resolve("bin/icelift").toString(),
                  "serve",
                  "--port=0",
                  "--json",
                  "--config=" + file("icelift.yaml"))
              .redirectError(file("serve.log").toFile())
              .start();
      try {
        String line = server.inputReader(UTF_8).readLine();
        if (line == null || !json.readTree(line).has("url")) {
          throw new IllegalStateException(
              "serve did not start: " + Files.readString(file("serve.log")));
        }
        client.use(json.readTree(line));
      } finally {
        server.destroy();
        server.waitFor();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  /** Remembers which tables a namespace has, at which version, and gives the way back there. */
  Runnable checkpoint(String namespace) {
    String copy = "saved_" + UUID.randomUUID().toString().replace("-", "");
    String rows = " FROM iceberg_tables WHERE table_namespace = '" + namespace + "'";
    control.execute("CREATE TABLE " + copy + " AS SELECT *" + rows);
    return () ->
        control.execute("DELETE" + rows, "INSERT INTO iceberg_tables SELECT * FROM " + copy);
  }

  @Override
  public void close() throws IOException {
    control.close();
    FileUtils.deleteDirectory(folder.toFile());
  }

  private Map<String, String> catalogProperties() {
    return Map.of(
        "type",
        "jdbc",
        "uri",
        control.url() + "?nullDatabaseMeansCurrent=true",
        "jdbc.user",
        "root",
        "warehouse",
        folder.resolve("warehouse").toString());
  }

  private String options(List<String> more) {
    return Stream.of(List.of("-Duser.timezone=UTC"), jvmOptions, more)
        .flatMap(List::stream)
        .collect(joining(" "));
  }

  private double time(ProcessBuilder process) {
    Path log = file("process.log");
    process.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    process
        .environment()
        .putAll(
            Map.of("SPARK_HOME", Installed.sparkHome().toString(), "SPARK_LOCAL_IP", "127.0.0.1"));
    try {
      long start = System.nanoTime();
      int status = process.start().waitFor();
      double seconds = (System.nanoTime() - start) / 1e9;
      if (status != 0) {
        throw new IllegalStateException(
            process.command() + " exited with " + status + ":\n" + Files.readString(log));
      }
      return seconds;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }

  private static String jarOf(Class<?> type) {
    return Path.of(URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()))
        .toString();
  }
}
