package io.icelift.authoring;

import static io.icelift.authoring.Desk.SIGNED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.config.ConfigTable;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.store.ConfigEdit;
import io.icelift.store.ConfigVersions;
import io.icelift.store.EditConflict;
import io.icelift.store.RunRow;
import io.icelift.store.RunSummary;
import io.icelift.store.TaskRows;
import io.icelift.store.TaskVersion;
import io.icelift.testkit.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ConfigHistoryTest {
  private static final String[] ROWS = {
    "INSERT INTO t_etl_v2_datasource (source_db, jdbc_url, password) VALUES ('crm', 'jdbc:mysql://h/a?password=hunter1', 'hunter1')",
    "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('ods', 'crm'), ('other', 'crm')",
    """
    INSERT INTO t_etl_v2_sub (main_code, sub_code, source_table, target_table, custom_sql) VALUES
      ('ods', 'a', 'a', 'iceberg.ods.a', 'x > 1\nAND y /***/ = 2\nAND z'), ('ODS', 'b', 'b', 'iceberg.ods.b', NULL)"""
  };

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void anEditInASqlClientIsListedComparedAndRolledBack(Server server) {
    try (Desk desk = new Desk(server, ROWS)) {
      List<String> original = desk.dump();
      desk.editor.current("ods");
      desk.database.execute(
          "UPDATE t_etl_v2_sub SET custom_sql = 'x > 1\nAND y /***/ = 3\nAND z' WHERE sub_code = 'a'",
          "UPDATE t_etl_v2_sub SET sub_code = 'c' WHERE sub_code = 'b'");

      ConfigHistory.Diff diff = desk.history.diff(" ODS", null, null);
      assertThat(diff.changes())
          .extracting(row -> row.kind() + " " + row.code())
          .containsExactly("CHANGED a", "REMOVED b", "ADDED c");
      assertThat(diff.changes().get(0).cells().get(0).lines())
          .extracting(line -> line.kind() + " " + line.text())
          .containsExactly(
              "SAME x > 1", "REMOVED AND y /***/ = 2", "ADDED AND y /***/ = 3", "SAME AND z");

      assertThat(desk.history.rollBack(rollback(1, false), null).changes()).hasSize(3);
      assertThat(
              desk.history
                  .rollBack(new ConfigHistory.Rollback("ods", 1, List.of("A"), false, 2L), SIGNED)
                  .versions())
          .isEqualTo(Map.of("ods", 3L));
      desk.history.rollBack(rollback(1, false), SIGNED);
      assertThat(desk.dump()).isEqualTo(original);
      assertThat(desk.history.rollBack(rollback(1, false), SIGNED).saved()).isFalse();
      assertThat(desk.versions("ods"))
          .containsExactly(
              "1|null|first version, with 2 sub-tasks|null",
              "2|null|a: custom_sql; removed b; added c|null",
              "3|analyst|a: custom_sql|Rolled A back to version 1: because",
              "4|analyst|added b; removed c|Rolled back to version 1: because");

      desk.database.execute(
          "DELETE FROM t_etl_v2_main WHERE main_code = 'ods'",
          "DELETE FROM t_etl_v2_sub WHERE sub_code = 'a'");
      assertThat(desk.history.list("ods", 1).deleted()).isTrue();
      desk.history.rollBack(rollback(4, false), SIGNED);
      assertThat(desk.dump()).isEqualTo(original);
      assertThatThrownBy(() -> desk.history.diff("ods", 9L, null))
          .hasMessageContaining("no config version 9. Its latest is 5");
      assertThatThrownBy(() -> desk.history.list("odz", 1))
          .hasMessageContaining("Did you mean 'ods'?");
    }
  }

  @Test
  void aRollbackNeverWritesAMask() {
    try (Desk desk = new Desk(Server.H2, ROWS)) {
      String setSql =
          "UPDATE t_etl_v2_sub SET custom_sql = 'u = ''https://%s'' AND n = %d' WHERE sub_code = 'a'";
      desk.database.execute(setSql.formatted("h/?token=hunter1", 1));
      desk.editor.current("ods");
      desk.database.execute(
          setSql.formatted("h/?token=hunter2", 2),
          "UPDATE t_etl_v2_datasource SET username = 'new', password = 'hunter2', jdbc_url = 'jdbc:mysql://h/a?password=hunter2'");

      EditResult result = desk.history.rollBack(rollback(1, false), SIGNED);
      assertThat(result.warnings())
          .singleElement()
          .asString()
          .contains("datasource crm", "username", "--with-datasources");
      assertThat(result.toString()).doesNotContain("hunter");
      assertThat(desk.dump().toString()).contains("token=hunter2' AND n = 1", "|new|");

      assertThat(desk.history.rollBack(rollback(1, true), SIGNED).versions())
          .containsOnlyKeys("ods", "other");
      assertThat(desk.dump()).contains("crm|jdbc:mysql://h/a?password=hunter2|NULL|hunter2|8|NULL");

      desk.database.execute(
          setSql.formatted("elsewhere/?token=hunter3", 3),
          "UPDATE t_etl_v2_datasource SET password = '${env:PW}'");
      List<String> before = desk.dump();
      assertThat(desk.history.rollBack(rollback(1, true), SIGNED).errors())
          .extracting(error -> error.row() + " " + error.column())
          .containsExactly("datasource crm password", "ods/a custom_sql");
      assertThat(desk.dump()).isEqualTo(before);
      assertThat(desk.database.query("SELECT content FROM t_etl_v2_config_version").toString())
          .doesNotContain("hunter");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void ofEditorsOfOneVersionOnlyOneSaves(Server server) throws Exception {
    try (Desk desk = new Desk(server, ROWS)) {
      TaskVersion seen = desk.editor.current("ods");
      ConfigVersions versions = new ConfigVersions(desk.store);
      CyclicBarrier start = new CyclicBarrier(3);
      List<Callable<String>> editors = new ArrayList<>();
      for (String name : List.of("one", "two", "three")) {
        editors.add(
            () -> {
              start.await();
              try {
                versions.save(new ConfigEdit(described(seen, name).tasks(), List.of()), SIGNED);
                return name;
              } catch (EditConflict e) {
                return "";
              }
            });
      }
      ExecutorService pool = Executors.newCachedThreadPool();
      StringBuilder winners = new StringBuilder();
      for (Future<String> editor : pool.invokeAll(editors)) {
        winners.append(editor.get());
      }
      pool.shutdown();
      TaskVersion second = desk.editor.current("ods");
      assertThat(second.main().description()).isEqualTo(winners.toString());
      assertThat(second.version()).isEqualTo(2);

      desk.database.execute("UPDATE t_etl_v2_sub SET sort_order = 5");
      assertThatThrownBy(() -> desk.editor.save(described(second, "late"), SIGNED))
          .isInstanceOf(EditConflict.class)
          .hasMessageContaining("is at config version 3, but this edit is of version 2");
    }
  }

  @Test
  void onlyNewProblemsHoldAnEditUp() {
    try (Desk desk = new Desk(Server.H2, ROWS)) {
      desk.database.execute(
          "UPDATE t_etl_v2_sub SET write_mode = 'upsrt' WHERE sub_code = 'b'",
          "UPDATE t_etl_v2_datasource SET password = '${env:NOT_SET_HERE}'");
      TaskVersion seen = desk.editor.current("ods");
      SubRow added =
          ConfigTable.SUB.inserted(
              Map.of(
                  "sub_code",
                  "n",
                  "main_code",
                  "ods",
                  "source_table",
                  "n",
                  "target_table",
                  "iceberg.ods.n",
                  "custom_sql",
                  "r = ${region}",
                  "task_status",
                  "yes"));
      SubRow bad =
          ConfigTable.SUB.with(
              ConfigTable.SUB.with(added, "options", "{retrys: 1}"),
              "target_table",
              "icebreg.ods.n");

      EditResult refused = desk.editor.save(adding(seen, bad), SIGNED);
      assertThat(refused.errors())
          .extracting(Finding::column)
          .containsExactlyInAnyOrder("target_table", "options");
      EditResult saved = desk.editor.save(adding(seen, added), SIGNED);
      assertThat(saved.warnings())
          .extracting(it -> it.row() + " " + it.column())
          .containsExactly("ods/b write_mode", "ods/n custom_sql");
      assertThat(
              desk.database.query(
                  "SELECT task_status, custom_sql FROM t_etl_v2_sub WHERE sub_code = 'n'"))
          .containsExactly("1|r = ${region}");
    }
  }

  @Test
  void aTrinoTaskMayNameCatalogsThatOnlyTrinoKnows() {
    try (Desk desk = new Desk(Server.H2)) {
      MainRow main =
          ConfigTable.MAIN.inserted(
              Map.of("main_code", "t", "engine_type", "trino", "source_db", "pg"));
      SubRow sub =
          ConfigTable.SUB.inserted(
              Map.of(
                  "sub_code",
                  "a",
                  "main_code",
                  "t",
                  "source_table",
                  "s.a",
                  "target_table",
                  "lake.ods.a",
                  "options",
                  "checks: [{sql: 'SELECT * FROM ${target} WHERE id < 0'}]"));

      assertThat(
              desk.editor.save(Draft.of(new ConfigEdit.Task(0, main, List.of(sub))), null).errors())
          .isEmpty();
      assertThat(
              desk.editor
                  .save(
                      Draft.of(
                          new ConfigEdit.Task(
                              0, ConfigTable.MAIN.with(main, "engine_type", null), List.of(sub))),
                      null)
                  .errors())
          .extracting(Finding::column)
          .containsExactly("source_db", "target_table");
    }
  }

  @Test
  void aTableThatChangesAValueSavesNothing() {
    try (Desk desk = new Desk(Server.MYSQL, ROWS)) {
      desk.database.execute(
          "CREATE TRIGGER cut BEFORE UPDATE ON t_etl_v2_main FOR EACH ROW SET NEW.description = LEFT(NEW.description, 3)");
      List<String> before = desk.dump();

      assertThatThrownBy(
              () -> desk.editor.save(described(desk.editor.current("ods"), "too long"), SIGNED))
          .hasMessageContaining("did not keep description of 'ods'");
      assertThat(desk.dump()).isEqualTo(before);
      assertThat(desk.versions("ods")).hasSize(1);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void runsAreTiedToTheirVersions(Server server) {
    try (Desk desk = new Desk(server, ROWS)) {
      TaskRows readByARun = desk.store.read("ods");
      desk.editor.save(described(desk.editor.current("ods"), "saved meanwhile"), SIGNED);
      assertThat(desk.store.versionOf(readByARun)).isEqualTo(1);

      // Run 3 is a dry run.
      for (String run :
          List.of("1, 1, FALSE", "2, 1, FALSE", "3, 2, TRUE", "4, 2, FALSE", "5, 2, FALSE")) {
        desk.database.execute(
            """
            INSERT INTO t_etl_v2_run (run_id, run_number, config_version, dry_run, main_code, main_key,
              biz_date, parameters, sub_codes, full_refresh, started_at, status)
            VALUES ('r%s', %s, 'ods', 'ods', '2024-01-01', '{}', '[]', FALSE, '2024-01-01 00:00:00', 'SUCCEEDED')"""
                .formatted(run.charAt(0), run));
      }
      assertThat(
              desk.store.history().latestOf("ods", 9).stream()
                  .map(RunSummary::run)
                  .filter(new ConfigVersions(desk.store)::isFirstAfterChange))
          .extracting(RunRow::runId)
          .containsExactly("r4");
      assertThat(desk.history.list("ods", 9).versions())
          .extracting(it -> it.version() + " " + it.runs() + " " + it.firstRunId())
          .containsExactly("2 2 r4", "1 2 r1");
    }
  }

  private static ConfigHistory.Rollback rollback(long version, boolean withDatasources) {
    return new ConfigHistory.Rollback("ods", version, List.of(), withDatasources, null);
  }

  private static Draft described(TaskVersion seen, String description) {
    return Draft.of(
        new ConfigEdit.Task(
            seen.version(),
            ConfigTable.MAIN.with(seen.main(), "description", description),
            seen.subs()));
  }

  private static Draft adding(TaskVersion seen, SubRow row) {
    return Draft.of(
        new ConfigEdit.Task(
            seen.version(),
            seen.main(),
            Stream.concat(seen.subs().stream(), Stream.of(row)).toList()));
  }
}
