package io.icelift.server.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.icelift.config.Cron;
import io.icelift.migration.ConfigSchema;
import io.icelift.settings.Settings;
import io.icelift.store.ConfigStore;
import io.icelift.testkit.ScratchDatabase;
import io.icelift.testkit.Server;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SchedulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      0 0 0 * * ? *   | Asia/Shanghai | 2024-05-01T10:00:00Z     | 2024-05-01T16:00:00Z
      0 0 2 * * ?     | UTC           | 2024-05-01T02:00:00.250Z | 2024-05-02T02:00:00Z
      0 0 2 * * ?     | UTC           | 2024-05-01T01:59:59.999Z | 2024-05-01T02:00:00Z
      */15  * * * *   | UTC           | 2024-05-01T10:15:00Z     | 2024-05-01T10:30:00Z
      0 3 * * 1       | UTC           | 2024-05-01T00:00:00Z     | 2024-05-06T03:00:00Z
      0 3 * * 0       | UTC           | 2024-05-01T00:00:00Z     | 2024-05-05T03:00:00Z
      0 3 * * 7       | UTC           | 2024-05-01T00:00:00Z     | 2024-05-05T03:00:00Z
      0 3 * * mon-fri | UTC           | 2024-05-04T00:00:00Z     | 2024-05-06T03:00:00Z
      0 0 3 ? * 1     | UTC           | 2024-05-01T00:00:00Z     | 2024-05-05T03:00:00Z
      0 0 3 L * ?     | UTC           | 2024-02-01T00:00:00Z     | 2024-02-29T03:00:00Z
      30 2 * * *      | Europe/Berlin | 2024-03-30T12:00:00Z     | 2024-03-31T01:30:00Z
      30 2 * * *      | Europe/Berlin | 2024-10-26T12:00:00Z     | 2024-10-27T00:30:00Z
      30 2 * * *      | Europe/Berlin | 2024-10-27T00:30:01Z     | 2024-10-28T01:30:00Z
      30 2 * * *      | Europe/Berlin | 2024-10-27T01:10:00Z     | 2024-10-28T01:30:00Z
      0 * * * *       | Europe/Berlin | 2024-10-27T01:00:00Z     | 2024-10-27T02:00:00Z
      0,30 2 * * *    | Europe/Berlin | 2024-03-31T01:00:01Z     | 2024-03-31T01:30:00Z
      0,30 2 * * *    | Europe/Berlin | 2024-03-31T01:30:00Z     | 2024-04-01T00:00:00Z
      0 3 * * *       | Europe/Berlin | 2024-03-31T01:00:00Z     | 2024-04-01T01:00:00Z
      """)
  void findsTheNextFiring(String cron, ZoneId zone, Instant after, Instant next) {
    assertThat(Cron.parse(cron).next(after, zone)).contains(next);
  }

  @ParameterizedTest
  @ValueSource(strings = {"daily", "0 25 * * *", "0 0 2 * * *", "* * * *", "0/0 * * * * ?"})
  void refusesWithTheFormsThatItTakes(String cron) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Cron.parse(cron))
        .withMessageContaining("Write five fields");
  }

  @ParameterizedTest
  @EnumSource(names = {"H2", "MYSQL"})
  void eachFiringGoesToOneOfManyProcesses(Server server) {
    try (ScratchDatabase database = server.newDatabase()) {
      Settings.ConfigDb settings = new Settings.ConfigDb(database.url(), database.user(), "");
      ConfigSchema.migrate(settings, getClass().getClassLoader());
      database.execute(
          """
          INSERT INTO t_etl_v2_main (main_code, schedule_cron, task_status) VALUES
            ('daily', '0 2 * * *', 1), ('off', '0 2 * * *', 0), ('none', NULL, 1), ('bad', 'x', 1),
            ('unselected', '0 2 * * *', 1)""");
      try (ConfigStore store = ConfigStore.open(settings, getClass().getClassLoader())) {
        assertThat(firedAt(store, "2024-05-01T03:00:00Z")).as("when first seen").isEmpty();
        assertThat(firedAt(store, "2024-05-02T01:59:59Z")).isEmpty();
        assertThat(firedAt(store, "2024-05-02T02:00:00Z")).containsExactly("daily");
        assertThat(firedAt(store, "2024-05-02T01:59:58Z")).as("by a slow clock").isEmpty();
        assertThat(firedAt(store, "2024-05-02T02:00:03Z")).isEmpty();
        assertThat(firedAt(store, "2024-05-09T12:00:00Z"))
            .as("after a week")
            .containsExactly("daily");

        database.execute("UPDATE t_etl_v2_main SET task_status = 1, schedule_cron = '0 13 * * *'");
        assertThat(firedAt(store, "2024-05-09T14:00:00Z")).as("a new schedule").isEmpty();
        assertThat(firedAt(store, "2024-05-10T13:00:00Z"))
            .containsExactlyInAnyOrder("daily", "off", "none", "bad");
      }
    }
  }

  private static List<String> firedAt(ConfigStore store, String time) {
    List<String> fired = new CopyOnWriteArrayList<>();
    Clock clock = Clock.fixed(Instant.parse(time), ZoneId.of("UTC"));
    Runnable process =
        () -> new Schedules(store, clock).fireDue(code -> !code.equals("unselected"), fired::add);
    Stream.generate(() -> CompletableFuture.runAsync(process, work -> new Thread(work).start()))
        .limit(4)
        .toList()
        .forEach(CompletableFuture::join);
    return fired;
  }
}
