package io.icelift.migration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.icelift.config.MainTask;
import io.icelift.config.SubRow;
import io.icelift.config.SubTaskParser;
import io.icelift.store.ConfigStore;
import io.icelift.store.TaskRows;
import io.icelift.testkit.Server;
import java.util.List;
import org.junit.jupiter.api.Test;

class ConfigSchemaTest {
  @OnConfigServers
  void createsCommentedTablesBesideOthersAndCanBeRepeated(Server server) {
    try (TestDatabase database = new TestDatabase(server)) {
      database.execute("CREATE TABLE other (id INT)");
      assertThatThrownBy(database::open).hasMessageContaining("run icelift init");

      assertThat(database.migrate().migrationsApplied()).isEqualTo(ConfigStore.SCHEMA_VERSION);
      assertThat(database.migrate())
          .isEqualTo(new ConfigSchema.Outcome(ConfigStore.SCHEMA_VERSION, 0, List.of()));

      String comments =
          server == Server.H2
              ? "SELECT remarks FROM information_schema.columns WHERE table_schema = 'public'"
              : "SELECT column_comment FROM information_schema.columns WHERE table_schema = DATABASE()";
      assertThat(
              database.query(
                  comments + " AND table_name LIKE 't_etl%' AND table_name NOT LIKE '%flyway%'"))
          .hasSizeGreaterThan(70)
          .doesNotContain("", "NULL");

      String megabyte = "\uD83D\uDE00" + "x".repeat(1 << 20);
      database.execute(
          "INSERT INTO t_etl_v2_main (main_code) VALUES ('m')",
          "INSERT INTO t_etl_v2_sub (main_code, sub_code, custom_sql) VALUES ('m', 's', '"
              + megabyte
              + "')");
      ConfigStore store = database.open();
      TaskRows rows = store.read("m");
      assertThat(MainTask.parse(rows.main())).isPresent();
      assertThat(database.versionContent("m", store.versionOf(rows)).contains(megabyte)).isTrue();
    }
  }

  @OnConfigServers
  void adoptsHandMadeTablesWithTheirRows(Server server) {
    try (TestDatabase database = new TestDatabase(server)) {
      boolean mysql = server == Server.MYSQL;
      database.execute(
          "CREATE TABLE t_etl_v2_main (id INT PRIMARY KEY, MAIN_CODE CHAR(20), engine_type ENUM('SPARK','TRINO'), task_status "
              + (mysql ? "TINYINT(1)) CHARSET=utf8mb3" : "BOOLEAN)"),
          "CREATE TABLE t_etl_v2_sub (sub_code VARCHAR(64), main_code VARCHAR(64), custom_sql TEXT, task_status "
              + (mysql ? "BIT(1)) CHARSET=latin1" : "DECIMAL(1))"),
          "INSERT INTO t_etl_v2_main VALUES (1, 'ods', 'SPARK', TRUE), (2, 'off', 'SPARK', FALSE), (3, NULL, NULL, NULL), (4, '\u5BA2\u6237', NULL, NULL)",
          "INSERT INTO t_etl_v2_sub VALUES ('a', ' ODS ', 'x > 1', 1), ('b', 'ods', NULL, 0), ('c', '\u00F6ds', NULL, 1), ('d', 'Ods', NULL, NULL), (NULL, NULL, NULL, NULL)");

      assertThat(database.migrate().addedColumns())
          .contains("t_etl_v2_main.options", "t_etl_v2_sub.source_table")
          .doesNotContain("t_etl_v2_main.main_code");

      database.execute(
          "UPDATE t_etl_v2_sub SET source_table = '\u5BA2\u6237' WHERE sub_code = 'a'");
      ConfigStore store = database.open();
      TaskRows rows = store.read("oDs ");
      assertThat(MainTask.parse(rows.main()).orElseThrow().code()).isEqualTo("ods");
      assertThat(MainTask.parse(store.read("off").main())).isEmpty();
      assertThat(store.read("\u5BA2\u6237").subs()).isEmpty();
      assertThat(rows.subs())
          .extracting(
              SubRow::subCode, SubRow::sourceTable, SubRow::customSql, SubTaskParser::isSwitchedOff)
          .containsExactlyInAnyOrder(
              tuple("a", "\u5BA2\u6237", "x > 1", false),
              tuple("b", null, null, true),
              tuple("d", null, null, false));
    }
  }

  @Test
  void leavesATableWithoutItsCodeColumnUntouched() {
    try (TestDatabase database = new TestDatabase(Server.H2)) {
      database.execute(
          "CREATE TABLE t_etl_v2_sub (main_code VARCHAR(9))",
          "INSERT INTO t_etl_v2_sub VALUES ('m')");
      assertThatThrownBy(database::migrate)
          .hasMessageContaining("t_etl_v2_sub has no column sub_code");
      assertThat(database.query("SELECT * FROM t_etl_v2_sub")).containsExactly("m");
    }
  }

  @Test
  void namesAMigrationThatAnotherBuildRanDifferently() {
    try (TestDatabase database = new TestDatabase(Server.H2)) {
      database.migrate();
      database.execute("UPDATE t_etl_v2_flyway_history SET checksum = 1 WHERE version = '1'");
      assertThatThrownBy(database::migrate)
          .hasMessageContainingAll("V1__config_tables.sql differs", "icelift config export")
          .hasMessageNotContaining("may create");
    }
  }

  @OnConfigServers
  void goesOnAfterAFailedMigrationAndRefusesANewerDatabase(Server server) {
    try (TestDatabase database = new TestDatabase(server)) {
      database.execute("CREATE TABLE t_etl_v2_schema (in_the_way INT)");
      assertThatThrownBy(database::migrate).hasMessageContaining("run icelift init again");
      database.execute("DROP TABLE t_etl_v2_schema");
      assertThat(database.migrate().migrationsApplied()).isEqualTo(ConfigStore.SCHEMA_VERSION - 1);

      database.execute(
          "UPDATE t_etl_v2_schema SET version = 99",
          "UPDATE t_etl_v2_flyway_history SET version = '99' WHERE version = '%d'"
              .formatted(ConfigStore.SCHEMA_VERSION));
      assertThatThrownBy(database::open).hasMessageContainingAll("version 99", "Upgrade Icelift");
      assertThatThrownBy(database::migrate)
          .hasMessageContainingAll("version 99", "Upgrade Icelift");
    }
  }
}
