package io.icelift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.maintain.MaintenanceLog;
import io.icelift.maintain.MaintenanceResult;
import io.icelift.migration.OnConfigServers;
import io.icelift.migration.TestDatabase;
import io.icelift.settings.Settings;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ConfigStoreTest {
  @OnConfigServers
  void makesAVersionWheneverTheRowsDiffer(Server server) throws Exception {
    try (TestDatabase database = TestDatabase.migrated(server)) {
      database.execute(
          "INSERT INTO t_etl_v2_main (main_code, source_db) VALUES ('ods', 'crm')",
          "INSERT INTO t_etl_v2_sub (main_code, sub_code) VALUES ('ods', 'a')",
          "INSERT INTO t_etl_v2_datasource (source_db, password) VALUES ('crm', 'pw'), ('erp', 'pw')");
      ConfigStore store = database.open();
      Callable<Long> version = () -> store.versionOf(store.read("ods"));
      ExecutorService racers = Executors.newFixedThreadPool(4);
      for (Future<Long> racer : racers.invokeAll(Collections.nCopies(8, version))) {
        assertThat(racer.get()).isEqualTo(1);
      }
      racers.shutdown();

      database.execute("UPDATE t_etl_v2_datasource SET username = 'u' WHERE source_db = 'erp'");
      assertThat(version.call()).isEqualTo(1);
      database.execute("UPDATE t_etl_v2_sub SET custom_sql = 'x > 1'");
      assertThat(version.call()).isEqualTo(2);
      database.execute("UPDATE t_etl_v2_sub SET custom_sql = NULL");
      assertThat(version.call()).isEqualTo(3);
      assertThat(database.versionContent("ods", 2))
          .contains("\"custom_sql\":\"x > 1\"")
          .doesNotContain("pw", "erp");

      assertThatThrownBy(() -> store.read("odz")).hasMessageContaining("Did you mean 'ods'?");
      database.execute("INSERT INTO t_etl_v2_main (main_code) VALUES (' ODS')");
      assertThatThrownBy(() -> store.read("ods")).hasMessageContaining("has 2 rows for 'ods'");
    }
  }

  @OnConfigServers
  void historyReadsBackUnchangedInAnyZone(Server server) {
    TimeZone original = TimeZone.getDefault();
    try (TestDatabase database = TestDatabase.migrated(server)) {
      // This hour does not exist in Berlin.
      Instant start = Instant.parse("2024-03-31T02:30:00.123Z");
      RunRow run =
          new RunRow(
              "r1",
              "Ods",
              1,
              RunKind.REPAIR,
              3,
              LocalDate.of(2024, 3, 30),
              Map.of("k", "a\"b"),
              List.of("x"),
              true,
              true,
              "1",
              null,
              null,
              "analyst",
              start,
              start.plusSeconds(2),
              Status.FAILED,
              "app-1",
              "why");
      SubRunRow sub =
          new SubRunRow(
              "r1",
              1,
              "x",
              "c.n.t",
              Status.FAILED,
              start,
              5L,
              "upsert",
              "id >= 1",
              4,
              3,
              2,
              1,
              Long.MAX_VALUE,
              "9",
              "app-1",
              7,
              800,
              new MaintenanceLog(
                  List.of(
                      new MaintenanceResult(
                          "c.n.t",
                          MaintenanceResult.Action.COMPACT,
                          true,
                          1,
                          2,
                          3,
                          4,
                          5,
                          6,
                          List.of("f"),
                          "n"))),
              List.of("a\nnote"),
              List.of("a warning"),
              "why");
      TimeZone.setDefault(TimeZone.getTimeZone("Europe/Berlin"));
      database
          .open(
              server == Server.H2
                  ? ";TIME ZONE=Asia/Tokyo"
                  : "?sessionVariables=time_zone='%2B09:00'",
              LeaseTiming.DEFAULT)
          .history()
          .start(run, List.of(sub))
          .close();
      TimeZone.setDefault(TimeZone.getTimeZone("America/Denver"));
      RunHistory history = database.open().history();

      assertThat(history.find("r1")).contains(new RunDetail(run, List.of(sub)));
      assertThat(history.latestOf(" ODS", 5))
          .isEqualTo(history.latest(5))
          .containsExactly(new RunSummary(run, new RunSummary.Totals(1, 0, 1, 4, 3, 2)));
      assertThat(history.find("r2")).isEmpty();
      assertThat(database.query("SELECT started_at FROM t_etl_v2_run"))
          .containsExactly("2024-03-31 02:30:00.123");
    } finally {
      TimeZone.setDefault(original);
    }
  }

  @Test
  void outlivesIdleAndKilledConnections() throws InterruptedException {
    try (TestDatabase database = TestDatabase.migrated(Server.MYSQL)) {
      ConfigStore store = database.open("?sessionVariables=wait_timeout=1", LeaseTiming.DEFAULT);
      Thread.sleep(2200);
      assertThat(store.mainCodes()).isEmpty();

      database
          .query(
              "SELECT id FROM performance_schema.processlist WHERE db = DATABASE() AND id <> CONNECTION_ID()")
          .forEach(
              id -> {
                try {
                  database.execute("KILL " + id);
                } catch (IllegalStateException alreadyGone) {
                  assertThat(alreadyGone).hasMessageContaining("Unknown thread");
                }
              });
      assertThat(store.mainCodes()).isEmpty();
    }
  }

  @Test
  void saysWhyItCannotConnect() {
    assertThatThrownBy(() -> open("jdbc:postgresql:etl?password=hunter2", TestDatabase.LOADER))
        .hasMessageContaining("must be MySQL or H2")
        .hasMessageNotContaining("hunter2");
    assertThatThrownBy(() -> open("jdbc:h2:mem:x", ClassLoader.getPlatformClassLoader()))
        .hasMessageContaining("No JDBC driver accepts jdbc:h2:mem:x");
    assertThatThrownBy(() -> open("jdbc:h2:mem:x;IFEXISTS=TRUE", TestDatabase.LOADER))
        .hasMessageContainingAll("Cannot connect", "not found");
  }

  @Test
  void usesADriverThatOnlyTheGivenLoaderSees() throws IOException {
    URL jar = org.h2.Driver.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {jar}, ClassLoader.getPlatformClassLoader())) {
      assertThat(Drivers.forUrl("jdbc:h2:mem:x", loader).getClass().getClassLoader())
          .isSameAs(loader);
    }
  }

  private static void open(String url, ClassLoader loader) {
    ConfigStore.open(new Settings.ConfigDb(url, null, null), loader).close();
  }
}
