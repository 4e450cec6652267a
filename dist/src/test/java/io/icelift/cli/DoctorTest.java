package io.icelift.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icelift.cli.output.Console;
import io.icelift.cli.wiring.Host;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  private static final String PASSWORD = "not-for-the-screen";

  @TempDir Path directory;

  private record Report(int status, List<JsonNode> findings) {
    /** Leaves out what depends on the machine. */
    List<String> troubles() {
      return findings.stream()
          .filter(it -> !it.get("status").asText().equals("ok"))
          .map(it -> it.get("status").asText() + " " + it.get("subject").asText())
          .filter(line -> !line.matches("warning (java|spark)"))
          .toList();
    }

    String message(String subject) {
      return String.join("\n", about(subject).map(it -> it.get("message").asText()).toList());
    }

    String[] fixes(String subjects) {
      List<String> lines = new ArrayList<>();
      about(subjects).forEach(it -> it.get("fix").forEach(line -> lines.add(line.asText())));
      return lines.toArray(String[]::new);
    }

    private Stream<JsonNode> about(String subjects) {
      return findings.stream().filter(it -> it.get("subject").asText().matches(subjects));
    }
  }

  @Test
  void theStatementsThatItSuggestsMendARestrictedUser() throws IOException {
    try (ScratchDatabase mysql = Server.MYSQL.newDatabase();
        ScratchDatabase postgres = Server.POSTGRESQL.newDatabase()) {
      String user = mysql.name().substring(0, 20);
      write("config_db: {url: '%s', user: root}".formatted(mysql.url()));
      migrate();
      mysql.execute(
          "CREATE USER %s IDENTIFIED BY '%s'".formatted(user, PASSWORD),
          "CREATE TABLE hidden (id INT)",
          "CREATE TABLE partly (id INT, salary INT)",
          "GRANT SELECT (id) ON partly TO " + user,
          """
          INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, username, password)
          VALUES ('my', '%s', '%3$s', '%4$s'), ('pg', '%s', '%3$s', '%4$s')"""
              .formatted(mysql.url(), postgres.url(), user, PASSWORD),
          "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('m', 'my'), ('p', 'pg')",
          """
          INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, options, task_status) VALUES
            ('m', 'hidden', 'hidden', NULL, 1), ('m', 'off', 'gone', NULL, 0), ('m', 'partly', 'partly', NULL, 1),
            ('p', 'closed', 'closed.t', NULL, 1), ('p', 'denied', 'DENIED', NULL, 1),
            ('p', 'partly', 'partly', '{exclude_columns: [salary]}', 1), ('p', 'shards', 'part_[0-1]', NULL, 1)""");
      for (String table : List.of("schema", "main", "sub", "datasource")) {
        mysql.execute("GRANT SELECT ON t_etl_v2_%s TO %s".formatted(table, user));
      }
      postgres.execute(
          """
          CREATE USER %1$s; CREATE SCHEMA closed; CREATE TABLE closed.t (id INT); CREATE TABLE denied (id INT);
          CREATE TABLE partly (id INT, salary INT); GRANT SELECT (id) ON partly TO %1$s;
          CREATE TABLE part_0 (id INT); CREATE TABLE part_1 (id INT); GRANT SELECT ON part_0 TO %1$s"""
              .formatted(user));
      write(
          """
          config_db: {url: '%s', user: %s, password: %s}
          spark: {master: one-that-cannot-start}
          catalogs:
            files: {type: hadoop, warehouse: '%4$s/lake/files'}
            iceberg: {type: jdbc, uri: '%5$s', jdbc.user: postgres, warehouse: '%4$s/lake/jdbc'}
          """
              .formatted(mysql.url(), user, PASSWORD, directory, postgres.url()));
      try {
        Report before = doctor();

        assertThat(before.status()).isEqualTo(1);
        assertThat(before.troubles())
            .containsExactlyInAnyOrder(
                "failed config database",
                "warning datasource my",
                "warning datasource pg",
                "failed task m/hidden",
                "warning task m/partly",
                "failed task p/closed",
                "failed task p/denied",
                "failed task p/shards");
        assertThat(before.fixes("datasource my"))
            .containsExactly("GRANT PROCESS ON *.* TO '" + user + "'@'%';");

        mysql.execute(before.fixes("config database|datasource my|task m/.*"));
        postgres.execute(before.fixes("datasource pg|task p/.*"));
        Report after = doctor();

        assertThat(after.troubles()).isEmpty();
        assertThat(after.status()).isZero();
        assertThat(after.message("task p")).endsWith("4 of 4.");
        assertThat(doctor("p").message("datasource my|task m")).isEmpty();
        assertThat(doctor("typo").status()).isEqualTo(2);
        assertThat(directory.toFile().list()).containsExactly("icelift.yaml");
        assertThat(postgres.query("SELECT 1 FROM pg_tables WHERE tablename LIKE 'iceberg%'"))
            .isEmpty();
        assertThat(mysql.query("SELECT 1 FROM t_etl_v2_config_version")).isEmpty();
      } finally {
        mysql.execute("DROP USER " + user);
        postgres.execute("DROP OWNED BY " + user, "DROP USER " + user);
      }
    }
  }

  @Test
  void noFailureHidesAnother() throws IOException {
    try (ScratchDatabase config = Server.H2.newDatabase();
        ServerSocket silent = new ServerSocket(0, 9, InetAddress.getLoopbackAddress())) {
      Files.createDirectories(directory.resolve("spark/jars/spark-core_2.11-2.4.8.jar"));
      Files.createDirectories(directory.resolve("spark/bin/spark-submit"));
      write(
          """
          config_db: {url: '%s', user: sa}
          catalogs:
            blocked: {type: hadoop, warehouse: '%s/icelift.yaml/lake'}
            unloadable: {catalog-impl: org.example.Catalog}
          spark: {home: spark}
          kerberos: {principal: etl@CORP, keytab: etl.keytab}
          watch: {aging_dir: aging}
          """
              .formatted(config.url(), directory));
      migrate();
      config.execute(
          """
          INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, password) VALUES
            ('driverless', 'jdbc:nothing:x?password=%s', NULL), ('mistyped', 'jdbc:h2:%s/shop', NULL),
            ('unset', 'jdbc:h2:mem:x', '${env:ICELIFT_UNSET}')"""
              .formatted(PASSWORD, directory),
          """
          INSERT INTO t_etl_v2_main (main_code, source_db, engine_type)
          VALUES ('m', 'unset', 'SPARK'), ('t', NULL, 'TRINO')""",
          """
          INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, source_db)
          VALUES ('m', 'a', 'a', NULL), ('m', 'b', 'b', 'nowhere')""");

      Report report = doctor();

      assertThat(report.status()).isEqualTo(1);
      assertThat(report.troubles())
          .contains(
              "failed spark",
              "failed kerberos",
              "failed warehouse of blocked",
              "failed catalog unloadable",
              "warning watch.aging_dir",
              "failed datasource mistyped",
              "failed task m/b",
              "skipped task m",
              "failed task t");
      assertThat(report.message("spark")).contains("has Spark 2.4 (Scala 2.11), but the app jar");
      assertThat(report.message("datasource driverless")).contains("no JDBC driver");
      assertThat(report.message("datasource unset")).contains("ICELIFT_UNSET is not set");
      assertThat(directory.toFile().list()).containsExactlyInAnyOrder("icelift.yaml", "spark");

      config.execute(
          "UPDATE t_etl_v2_datasource SET password = NULL, jdbc_url = 'jdbc:mysql://127.0.0.1:%d/x'"
              .formatted(silent.getLocalPort()));

      assertThat(doctor("m", "--timeout=2s").message("datasource unset"))
          .contains("No answer within 2 s");
    }
  }

  @Test
  void aTaskMayNameACatalogOfSparksDefaults() throws IOException {
    try (ScratchDatabase config = Server.H2.newDatabase()) {
      Files.writeString(
          Files.createDirectories(directory.resolve("spark/conf")).resolve("spark-defaults.conf"),
          "spark.sql.catalog.theirs  org.apache.iceberg.spark.SparkCatalog \n");
      write("config_db: {url: '%s', user: sa}\nspark: {home: spark}".formatted(config.url()));
      migrate();
      config.execute(
          "INSERT INTO t_etl_v2_main (main_code) VALUES ('m')",
          """
          INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table)
          VALUES ('m', 'known', 'theirs.a.s', 'theirs.a.t'), ('m', 'typo', 'theirs.a.s', 'thiers.a.t')""");

      assertThat(doctor().troubles())
          .contains("warning catalog theirs", "failed task m/typo")
          .doesNotContain("failed task m/known");
    }
  }

  @Test
  void brokenSettingsHideOnlyWhatNeedsThem() throws IOException {
    write(
        """
        config_db: {url: 'jdbc:h2:mem:x', password: '${env:ICELIFT_UNSET}'}
        jars: missing.jar
        catalogs: {files: {type: hadoop, warehouse: '%s'}}
        """
            .formatted(directory));

    Report report = doctor();

    assertThat(report.status()).isEqualTo(2);
    assertThat(report.message("settings"))
        .contains("line 1: config_db.password", "is not set", "line 2: jars");
    assertThat(report.message("warehouse of files")).endsWith("takes writes.");

    write("config_db: [");
    Report unparsed = doctor();

    assertThat(unparsed.status()).isEqualTo(2);
    assertThat(unparsed.message("java")).contains(Runtime.version().toString());
  }

  private void write(String settings) throws IOException {
    Files.writeString(directory.resolve("icelift.yaml"), settings);
  }

  private void migrate() {
    Host.STANDALONE.open(directory.resolve("icelift.yaml")).migrate();
  }

  private Report doctor(String... arguments) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Stream<String> always =
        Stream.of("doctor", "--json", "--config=" + directory.resolve("icelift.yaml"));
    int status =
        Icelift.run(
            new Console(out, err),
            Stream.concat(always, Stream.of(arguments)).toArray(String[]::new));
    assertThat(out.toString(UTF_8) + err.toString(UTF_8)).doesNotContain(PASSWORD);
    List<JsonNode> findings = new ArrayList<>();
    new ObjectMapper().readTree(out.toByteArray()).required("findings").forEach(findings::add);
    return new Report(status, findings);
  }
}
