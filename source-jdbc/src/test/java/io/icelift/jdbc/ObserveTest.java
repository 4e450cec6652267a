package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.DEFAULTS;
import static io.icelift.jdbc.Fixture.await;
import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.cursor;
import static io.icelift.jdbc.Fixture.datasource;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Cancellation;
import io.icelift.engine.Observation;
import io.icelift.engine.RowCursor;
import io.icelift.error.Fault;
import io.icelift.testkit.Server;
import io.icelift.watermark.Window;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Other users of a shared MySQL server can only make a transaction look older. */
class ObserveTest {
  private static final String TABLE = "CREATE TABLE t (id INT PRIMARY KEY, d DATE)";

  private static Observation.Database observe(JdbcTable table, String column) {
    return (Observation.Database) table.observe(column, new Window(column, null, null), null);
  }

  private static Connection begin(Fixture fixture, String sql) throws SQLException {
    Connection connection = fixture.database.connect();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
    return connection;
  }

  private static void assertCovers(Observation.Database observed, Instant write) {
    assertThat(observed.oldestTransaction()).isPositive();
    assertThat(observed.clock().minus(observed.oldestTransaction())).isBeforeOrEqualTo(write);
  }

  @ParameterizedTest
  @EnumSource
  void theFutureIsNoWatermark(Server server) {
    try (Fixture fixture = new Fixture(server, TABLE)) {
      JdbcTable table = fixture.open("t");
      assertThat(observe(table, "d").largestOfAll()).isNull();
      fixture.database.execute(
          "INSERT INTO t VALUES (1, '2024-05-01'), (2, '2099-01-01'), (3, NULL)");
      Instant before = Instant.now();
      Observation.Database observed = observe(table, "d");
      assertThat(observed.largest()).hasToString("2024-05-01");
      assertThat(observed.largestOfAll()).hasToString("2099-01-01");
      assertThat(observed.clock()).isBetween(before.minusSeconds(2), Instant.now().plusSeconds(2));
    }
  }

  @ParameterizedTest
  @CsvSource({
    "MYSQL, DATETIME, -10:00, -11",
    "MYSQL, DATETIME, +14:00, 7",
    "POSTGRESQL, timestamp, -12:00, -13"
  })
  void aZonelessColumnIsHeldToTheEarlierClock(
      Server server, String type, String businessZone, int pastHours) {
    LocalDateTime past = LocalDateTime.now(ZoneOffset.UTC).withNano(0).plusHours(pastHours);
    try (Fixture fixture =
        new Fixture(
            server,
            "CREATE TABLE t (c " + type + ")",
            "INSERT INTO t VALUES ('" + past + "'), ('" + past.plusHours(2) + "')")) {
      fixture.connect(
          datasource(fixture.database.url(), fixture.database.user(), "", 1, Duration.ofSeconds(9)),
          ZoneId.of(businessZone));
      assertThat(observe(fixture.open("t"), "c").largest().toLocalDateTime()).isEqualTo(past);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWriteThatBeginsRightAfterALookIsCovered(Server server) throws SQLException {
    try (Fixture fixture = new Fixture(server, TABLE, "INSERT INTO t VALUES (101, '2024-05-01')")) {
      JdbcTable table = fixture.open("t");
      observe(table, "id");
      try (Connection unused = begin(fixture, "INSERT INTO t VALUES (100, NULL)")) {
        Instant written = Instant.now();
        assertCovers(observe(table, "d"), written);
        assertCovers(observe(table, "id"), written);
        new Cancellation().sleep(Duration.ofMillis(1200));
        Observation.Database later = observe(table, "id");
        assertCovers(later, written);
        assertThat(later.largest()).hasToString("101");
      }
    }
  }

  @Test
  void aMySqlViewThatStaysStaleHoldsTheWatermark() throws Exception {
    try (Fixture fixture = new Fixture(Server.MYSQL, TABLE, "INSERT INTO t VALUES (101, NULL)");
        Connection monitor = fixture.database.connect();
        Statement poll = monitor.createStatement()) {
      JdbcTable table = fixture.open("t");
      poll.execute("SELECT * FROM information_schema.innodb_trx");
      try (Connection unused = begin(fixture, "INSERT INTO t VALUES (100, NULL)")) {
        Instant written = Instant.now();
        CompletableFuture<Observation.Database> observed =
            CompletableFuture.supplyAsync(() -> observe(table, "id"));
        while (!observed.isDone()) {
          poll.execute("SELECT * FROM information_schema.innodb_trx");
          Thread.sleep(10);
        }
        assertCovers(observed.get(), written);
      }
    }
  }

  @Test
  void aMySqlStatementThatWaitsForALockCounts() throws Exception {
    try (Fixture fixture = new Fixture(Server.MYSQL, TABLE, "INSERT INTO t VALUES (101, NULL)");
        Connection locker = fixture.database.connect();
        Statement lock = locker.createStatement()) {
      lock.execute("SELECT GET_LOCK(DATABASE(), 0)");
      CompletableFuture<Void> waiting =
          CompletableFuture.runAsync(() -> fixture.database.execute("DO GET_LOCK(DATABASE(), 30)"));
      await(
          "the wait",
          () ->
              !fixture
                  .database
                  .query(
                      "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND state = 'User lock'")
                  .isEmpty());
      Instant waitingSince = Instant.now();
      assertCovers(observe(fixture.open("t"), "id"), waitingSince);
      lock.execute("SELECT RELEASE_ALL_LOCKS()");
      waiting.get();
    }
  }

  @ParameterizedTest
  @EnumSource
  void ourOwnReadsDoNotCount(Server server) {
    try (Fixture fixture = new Fixture(server).withNumbers(1000);
        RowCursor reading = cursor(fixture.open("numbers"), columns("n"))) {
      assertThat(reading.next()).isTrue();
      // More than one look: right after a table is filled, MySQL writes its statistics.
      assertThat(
              Stream.generate(() -> observe(fixture.open("numbers"), "n").oldestTransaction())
                  .limit(30)
                  .anyMatch(Duration.ZERO::equals))
          .isTrue();
    }
  }

  @Test
  void postgresCountsPreparedTransactionsButNotOtherDatabases() throws SQLException {
    try (Fixture fixture =
            new Fixture(Server.POSTGRESQL, TABLE, "INSERT INTO t VALUES (101, NULL)");
        Fixture other = new Fixture(Server.POSTGRESQL, TABLE);
        Connection unused = begin(other, "INSERT INTO t VALUES (1, NULL)")) {
      assertThat(observe(fixture.open("t"), "id").oldestTransaction()).isZero();
      Instant before = Instant.now();
      String name = "'" + fixture.database.name() + "'";
      fixture.database.execute(
          "BEGIN", "INSERT INTO t VALUES (100, NULL)", "PREPARE TRANSACTION " + name);
      try {
        assertCovers(observe(fixture.open("t"), "id"), before);
      } finally {
        fixture.database.execute("ROLLBACK PREPARED " + name);
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void withoutThePrivilegeTransactionsAreUnknownAndOtherTablesDenied(Server server)
      throws SQLException {
    try (Fixture fixture =
        new Fixture(
            server, TABLE, "INSERT INTO t VALUES (101, NULL)", "CREATE TABLE closed (id INT)")) {
      String user = fixture.database.name().substring(0, 20);
      fixture.database.execute(
          "CREATE USER " + user + (server == Server.H2 ? " PASSWORD ''" : ""),
          "GRANT SELECT ON t TO " + user,
          "GRANT INSERT ON closed TO " + user);
      try (Connection unused = begin(fixture, "INSERT INTO t VALUES (100, NULL)");
          JdbcSource source =
              fixture.connect(
                  fixture.database.url().replace(";DB_CLOSE_DELAY=-1", ""),
                  user,
                  1,
                  Duration.ofSeconds(9))) {
        assertThat(
                observe(source.open(List.of("t"), DEFAULTS, new Cancellation()), "id")
                    .oldestTransaction())
            .isNull();
        assertThat(failure(Fault.EXTERNAL, () -> read(fixture.open("closed"), columns("id"))))
            .hasMessageContaining("what that user may read");
      } finally {
        fixture.database.execute("DROP TABLE t, closed", "DROP USER " + user);
      }
    }
  }
}
