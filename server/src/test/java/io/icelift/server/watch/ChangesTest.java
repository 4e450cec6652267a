package io.icelift.server.watch;

import static io.icelift.server.watch.Site.CREATE;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.config.SubRow;
import io.icelift.error.Problem;
import io.icelift.run.RunListener.SubTaskProblem;
import io.icelift.server.launch.RowProblems;
import io.icelift.server.launch.ScheduleProcessingException;
import io.icelift.server.watch.RootReport.Scan;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** From files to rows. */
class ChangesTest {
  private static final String SQL = "create/sql/sql.yaml";
  private static final String A_AND_B = "- {name: a, sql: CALL a()}\n- {name: b, sql: CALL b()}\n";

  @TempDir Path directory;

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void eachChangeIsOneVersionAndOneRun(Server server) throws IOException {
    try (Site site = site(server)) {
      site.write(SQL, A_AND_B);
      assertThat(site.scan().configVersion()).isEqualTo(1);
      assertThat(
              site.database.query(
                  "SELECT main_code, task_status, concurrency, schedule_cron FROM t_etl_v2_main"))
          .containsExactly(CREATE + "|1|1|NULL");

      assertThat(site.scan().scan()).as("after a restart").isEqualTo(Scan.UNCHANGED);
      site.write(SQL, A_AND_B);
      assertThat(site.scan().scan()).as("after a touch").isEqualTo(Scan.UNCHANGED);
      assertThat(site.launcher.launched()).containsExactly(CREATE);

      site.database.execute(
          "INSERT INTO t_etl_v2_sub (main_code, sub_code, custom_sql) VALUES ('"
              + CREATE
              + "', 'own', 'CALL o()')",
          "UPDATE t_etl_v2_main SET task_status = 0");
      site.write(SQL, "- {name: b, sql: CALL b2()}\n- {name: c, sql: CALL c()}\n");
      assertThat(site.scan().configVersion())
          .as("after the version of the edit in SQL")
          .isEqualTo(3);
      assertThat(site.subs())
          .containsExactly("a|0|CALL a()", "b|1|CALL b2()", "c|1|CALL c()", "own|1|CALL o()");
      assertThat(site.launcher.checks.get(1).subs())
          .extracting(row -> row.subCode() + row.taskStatus())
          .containsExactlyInAnyOrder("a0", "b1", "c1", "own1");
      assertThat(site.database.query("SELECT task_status FROM t_etl_v2_main")).containsExactly("0");

      assertThat(site.launcher.launches).as("while paused").hasSize(1);
      site.database.execute("UPDATE t_etl_v2_main SET task_status = 1");
      site.scan();
      assertThat(site.launcher.launches).as("once back on").hasSize(2);

      site.write(SQL, A_AND_B);
      site.scan();
      assertThat(site.subs())
          .containsExactly("a|1|CALL a()", "b|1|CALL b()", "c|0|CALL c()", "own|1|CALL o()");
      assertThat(
              site.database.query(
                  "SELECT version, author FROM t_etl_v2_config_version ORDER BY version"))
          .containsExactly("1|watcher", "2|NULL", "3|watcher", "4|NULL", "5|watcher");
      assertThat(site.launcher.launched()).hasSize(3);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void aChangeThatFailsHalfwayLeavesNothing(Server server) throws IOException {
    try (Site site = site(server)) {
      site.database.execute("ALTER TABLE t_etl_v2_sub ADD CONSTRAINT no_b CHECK (sub_code <> 'b')");
      site.write(SQL, A_AND_B);

      assertThat(site.scan().scan()).isEqualTo(Scan.SKIPPED);
      for (String table : List.of("main", "sub", "watch", "watch_sub", "config_version")) {
        assertThat(site.database.query("SELECT 1 FROM t_etl_v2_" + table)).as(table).isEmpty();
      }
      site.database.execute("ALTER TABLE t_etl_v2_sub DROP CONSTRAINT no_b");
      assertThat(site.scan().scan()).isEqualTo(Scan.CHANGED);
    }
  }

  @Test
  void aFileWithItsOldTimeAndSizeIsNotRead() throws IOException {
    try (Site site = site(Server.H2)) {
      Path file = site.write(SQL, A_AND_B);
      site.scan();
      FileTime time = Files.getLastModifiedTime(file);
      Files.setLastModifiedTime(Files.writeString(file, "?".repeat(A_AND_B.length())), time);
      assertThat(site.scan().scan()).isEqualTo(Scan.UNCHANGED);
    }
  }

  @Test
  void rowsThatTheRunnerRefusesChangeNothingAndAreReportedOnce() throws IOException {
    try (Site site = site(Server.H2)) {
      site.write(SQL, A_AND_B);
      site.scan();
      site.launcher.problems =
          rows ->
              new RowProblems(
                  null,
                  List.of(
                      new SubTaskProblem("other", new Problem("processor", "x", "not ours.")),
                      new SubTaskProblem("c", new Problem("custom_sql", "CALL", "cut short."))));
      site.write(SQL, "tasks:\n  - name: c\n    sql: CALL\n");

      try (Watcher watcher = site.newWatcher()) {
        watcher.scanNow();
        assertThat(watcher.scanNow().get(0).errors())
            .containsExactly(
                "file:"
                    + directory.resolve(SQL)
                    + ", line 3: tasks.sql: c: custom_sql 'CALL': cut short.");
      }
      assertThat(site.subs()).containsExactly("a|1|CALL a()", "b|1|CALL b()");
      assertThat(site.launcher.checks).hasSize(2);
      assertThat(site.launcher.launches).hasSize(1);
      assertThat(site.webhook.bodies())
          .singleElement()
          .asString()
          .contains("file_refused", "line 3");
    }
  }

  @Test
  void switchingEverythingOffNeedsNoSpark() throws IOException {
    try (Site site = site(Server.H2)) {
      site.write(SQL, A_AND_B);
      site.scan();
      site.launcher.problems =
          rows -> {
            throw new ScheduleProcessingException("Spark does not start.", null);
          };
      site.write(SQL, "tasks: []");
      site.scan();
      assertThat(site.subs()).containsExactly("a|0|CALL a()", "b|0|CALL b()");
    }
  }

  @Test
  void otherPeoplesRowsAreNeverTakenOver() throws IOException {
    try (Site site = site(Server.H2)) {
      site.database.execute(
          "INSERT INTO t_etl_v2_main (main_code, concurrency) VALUES ('" + CREATE + "', 7)",
          "INSERT INTO t_etl_v2_sub (main_code, sub_code) VALUES ('" + CREATE + "', 'B ')");
      site.write(SQL, A_AND_B);
      assertThat(site.scan().errors())
          .singleElement()
          .asString()
          .contains("line 2", "did not write");

      site.write(SQL, "schedule_cron: 0 1 * * *\ntasks: [CALL a()]");
      assertThat(site.scan().scan()).isEqualTo(Scan.CHANGED);
      assertThat(site.subs()).containsExactly("B |1|NULL", "statement_1|1|CALL a()");
      assertThat(site.database.query("SELECT concurrency, schedule_cron FROM t_etl_v2_main"))
          .containsExactly("7|NULL");
    }
  }

  @Test
  void theConfigFilesAreRenderedUsedAndNeverOverwritten() throws IOException {
    try (Site site = site(Server.H2)) {
      site.write(SQL, A_AND_B);
      site.scan();
      Path app = directory.resolve("create/app-config.yaml");
      assertThat(app).content().contains("app_name: " + CREATE).doesNotContain("${", "hush");
      assertThat(app.getParent().toFile().list())
          .containsExactlyInAnyOrder("sql", "app-config.yaml", "config.yaml");
      assertThat(site.launcher.launches.get(0).sparkConf())
          .containsEntry("spark.driver.memory", "2g")
          .as("which the settings give")
          .doesNotContainKey("spark.executor.memory");

      site.write("create/app-config.yaml", "app_name: my ddl\nexecutor_cores: 3\n");
      assertThat(site.scan().scan()).isEqualTo(Scan.UNCHANGED);
      site.write("create/config.yaml", "main_code: ddl\nconcurrency: 3\noptions:\n  timeout: 1h\n");
      assertThat(site.scan().mainCode()).isEqualTo("ddl");

      assertThat(app).hasContent("app_name: my ddl\nexecutor_cores: 3\n");
      assertThat(site.launcher.launched()).containsExactly(CREATE, "ddl");
      assertThat(site.launcher.launches.get(1).sparkConf())
          .isEqualTo(Map.of("spark.app.name", "my ddl", "spark.executor.cores", "3"));
      assertThat(
              site.database.query(
                  "SELECT concurrency, options FROM t_etl_v2_main WHERE main_code = 'ddl'"))
          .containsExactly("3|timeout: 1h");
      assertThat(site.database.query("SELECT DISTINCT main_code, task_status FROM t_etl_v2_sub"))
          .containsExactlyInAnyOrder(CREATE + "|0", "ddl|1");
      assertThat(site.launcher.checks.get(1).subs())
          .extracting(SubRow::mainCode)
          .containsOnly("ddl");

      site.write(SQL, "");
      site.scan();
      assertThat(site.webhook.bodies())
          .singleElement()
          .asString()
          .contains("\"main_code\":\"ddl\"");
    }
  }

  @Test
  void aBrokenConfigFileIsReportedByLine() throws IOException {
    try (Site site = site(Server.H2)) {
      site.write(SQL, A_AND_B);
      site.write("create/config.yaml", "main_code: ddl\nconcurrency: many\n");
      assertThat(site.scan().errors()).singleElement().asString().contains("/config.yaml, line 2");
      site.write("create/app-config.yaml", "app_name: a\ndriver_memory: 2g -Dx=y\n");
      assertThat(site.scan().errors())
          .singleElement()
          .asString()
          .contains("app-config.yaml, line 2");
      assertThat(site.subs()).isEmpty();
    }
  }

  @Test
  void aMissingDirectoryIsNoErrorAndIsNotCreated() throws IOException {
    try (Site site = site(Server.H2)) {
      RootReport report = site.scan();
      assertThat(report.scan()).isEqualTo(Scan.MISSING);
      assertThat(report.errors()).isEmpty();
      assertThat(directory.resolve("create")).doesNotExist();
    }
  }

  private Site site(Server server) throws IOException {
    return new Site(server, directory, "create_table_dir: create");
  }
}
