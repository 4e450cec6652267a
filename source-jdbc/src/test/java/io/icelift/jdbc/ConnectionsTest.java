package io.icelift.jdbc;

import static io.icelift.jdbc.Fixture.BUSINESS_ZONE;
import static io.icelift.jdbc.Fixture.DEFAULTS;
import static io.icelift.jdbc.Fixture.await;
import static io.icelift.jdbc.Fixture.columns;
import static io.icelift.jdbc.Fixture.cursor;
import static io.icelift.jdbc.Fixture.datasource;
import static io.icelift.jdbc.Fixture.failure;
import static io.icelift.jdbc.Fixture.read;
import static io.icelift.jdbc.Fixture.where;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.icelift.engine.Cancellation;
import io.icelift.engine.RowCursor;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.testkit.FaultyProxy;
import io.icelift.testkit.Server;
import io.icelift.watermark.Window;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(60)
class ConnectionsTest {
  /** Far more rows than any heap holds, or than a test could wait for. */
  private static Fixture endless(Server server) {
    Fixture fixture = new Fixture(server).withNumbers(3000);
    fixture.database.execute(
        "CREATE VIEW endless AS SELECT a.n + b.n + c.n AS n FROM numbers a, numbers b, numbers c");
    return fixture;
  }

  private static int running(Fixture fixture) {
    return fixture
        .database
        .query(
            switch (fixture.database.server()) {
              case MYSQL ->
                  "SELECT id FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE '%endless%' AND id <> CONNECTION_ID()";
              case POSTGRESQL ->
                  "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND query LIKE '%endless%' AND state = 'active' AND backend_type = 'client backend' AND pid <> pg_backend_pid()";
              case H2 ->
                  "SELECT 1 FROM information_schema.sessions WHERE executing_statement LIKE '%endless%' AND session_id <> SESSION_ID()";
            })
        .size();
  }

  private static void assertCancelled(CompletableFuture<?> work) {
    assertThat(work)
        .failsWithin(Duration.ofSeconds(15))
        .withThrowableThat()
        .havingCause()
        .isInstanceOfSatisfying(
            IceliftException.class,
            failure -> assertThat(failure.fault()).isEqualTo(Fault.CANCELLED));
  }

  @ParameterizedTest
  @EnumSource
  void streamsAndClosesWithoutDraining(Server server) {
    try (Fixture fixture = endless(server)) {
      fixture.connect(fixture.database.url(), fixture.database.user(), 1, Duration.ofSeconds(30));
      try (RowCursor cursor = cursor(fixture.open("endless"), columns("n"))) {
        assertThat(IntStream.range(0, 20_000).allMatch(i -> cursor.next())).isTrue();
      }
      await("the statement's end", () -> running(fixture) == 0);
      assertThat(read(fixture.open("numbers"), columns())).hasSize(3000);
    }
  }

  @ParameterizedTest
  @EnumSource
  void abortEndsABlockedReadAndItsStatement(Server server) {
    try (Fixture fixture = endless(server);
        RowCursor cursor = cursor(fixture.open("endless"), where("n < 0", "n"))) {
      CompletableFuture<Boolean> reading = CompletableFuture.supplyAsync(cursor::next);
      new Cancellation().sleep(Duration.ofMillis(300));
      // H2 does not list a statement whose rows it is producing lazily.
      await("the statement's start", () -> server == Server.H2 || running(fixture) == 1);
      cursor.abort();
      assertCancelled(reading);
      await("the statement's end", () -> running(fixture) == 0);
    }
  }

  @ParameterizedTest
  @EnumSource
  void cancellationEndsAPlanningQuery(Server server) {
    try (Fixture fixture = endless(server)) {
      Cancellation cancellation = new Cancellation();
      JdbcTable table = fixture.source().open(List.of("endless"), DEFAULTS, cancellation);
      CompletableFuture<?> observing =
          CompletableFuture.supplyAsync(
              () -> table.observe("n", new Window("n", null, null), null));
      await("the statement's start", () -> running(fixture) == 1);
      cancellation.cancel("Timed out.");
      assertCancelled(observing);
      await("the statement's end", () -> running(fixture) == 0);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aDroppedConnectionIsAPassingFaultAndAnIdleOneIsReplaced(Server server) throws IOException {
    try (Fixture fixture = endless(server);
        FaultyProxy proxy = new FaultyProxy(server)) {
      fixture.connect(
          proxy.url(fixture.database), fixture.database.user(), 1, Duration.ofSeconds(30));
      JdbcTable table = fixture.open("numbers");
      assertThat(read(table, columns("n"))).hasSize(3000);
      assertThat(proxy.accepted()).as("planning and reading share a connection").isEqualTo(1);

      proxy.drop();
      new Cancellation().sleep(Duration.ofMillis(600));
      assertThat(read(table, columns("n"))).hasSize(3000);

      proxy.dropAfter(100_000);
      assertThat(failure(Fault.PASSING, () -> read(fixture.open("endless"), columns("n"))))
          .hasMessageContaining("endless in datasource shop");
      assertThat(read(table, columns("n"))).hasSize(3000);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MYSQL", "POSTGRESQL"})
  void aSilentServerTimesOutAndCanBeLeft(Server server) throws IOException {
    try (Fixture fixture = new Fixture(server).withNumbers(1);
        FaultyProxy proxy = new FaultyProxy(server)) {
      fixture.connect(proxy.url(fixture.database));
      JdbcTable patient = fixture.open("numbers");
      fixture.connect(
          proxy.url(fixture.database), fixture.database.user(), 1, Duration.ofMillis(1500));
      JdbcTable impatient = fixture.open("numbers");
      proxy.stall();
      try (RowCursor blocked = cursor(patient, columns("n"))) {
        CompletableFuture<Boolean> reading = CompletableFuture.supplyAsync(blocked::next);
        assertThat(failure(Fault.PASSING, () -> read(impatient, columns("n"))))
            .hasMessageContaining("read_timeout");
        assertThat(failure(Fault.PASSING, () -> fixture.open("numbers")))
            .hasMessageContaining("Cannot connect to datasource shop");
        blocked.abort();
        assertCancelled(reading);
      }
    }
  }

  @Test
  void leasesShareOutMaxConnections() {
    try (JdbcSource source =
        new JdbcSource(
            datasource("jdbc:h2:mem:", "sa", "", 3, Duration.ofSeconds(9)), BUSINESS_ZONE)) {
      JdbcSource.Lease two = source.reserve(2, new Cancellation());
      assertThat(source.reserve(5, new Cancellation()).connections()).isEqualTo(1);

      Cancellation cancellation = new Cancellation();
      CompletableFuture<?> givingUp =
          CompletableFuture.supplyAsync(() -> source.reserve(1, cancellation));
      cancellation.cancel("Timed out.");
      assertCancelled(givingUp);

      CompletableFuture<JdbcSource.Lease> waiting =
          CompletableFuture.supplyAsync(() -> source.reserve(5, new Cancellation()));
      two.close();
      two.close();
      assertThat(waiting.join().connections()).isEqualTo(2);
    }
  }

  @Test
  void aSplitReadsWhereItsSourceIsNotAndWithinTheLimit() throws Exception {
    try (Fixture fixture = new Fixture(Server.POSTGRESQL).withNumbers(10)) {
      fixture.connect(fixture.database.url(), fixture.database.user(), 1, Duration.ofSeconds(9));
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(fixture.open("numbers").scan(columns("n"), 1).splits().get(0));
      }
      fixture.source().close();
      JdbcSplit split =
          (JdbcSplit)
              new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      assertThat(bytes.size()).isLessThan(4096);
      assertThat(split).hasToString("split 1 of 1 of public.numbers in datasource shop");

      try (RowCursor second = split.open()) {
        CompletableFuture<Boolean> waiting;
        try (RowCursor first = split.open()) {
          assertThat(first.next()).isTrue();
          waiting = CompletableFuture.supplyAsync(second::next);
          assertThatThrownBy(() -> waiting.get(300, TimeUnit.MILLISECONDS))
              .isInstanceOf(TimeoutException.class);
        }
        assertThat(waiting.get()).isTrue();
      }
      await(
          "no connection left",
          () ->
              fixture
                      .database
                      .query("SELECT pid FROM pg_stat_activity WHERE datname = current_database()")
                      .size()
                  == 1);
    }
  }

  @Test
  void noFailureShowsAPassword() {
    try (Fixture fixture = new Fixture(Server.MYSQL)) {
      String url = fixture.database.url();
      for (String bad :
          List.of(
              url + "?password=marker-in-url",
              url + "?password=marker%zz-in-url",
              "jdbc:nosuch://etl:marker-in-url@db/x")) {
        fixture.connect(
            datasource(bad, "nobody", "marker-in-column", 1, Duration.ofSeconds(9)), BUSINESS_ZONE);
        IceliftException failure =
            catchThrowableOfType(IceliftException.class, () -> fixture.open("t"));
        assertThat(Throwables.getStackTrace(failure))
            .contains("Cannot connect to datasource shop")
            .doesNotContain("marker");
      }
      assertThat(failure(Fault.CONFIG, () -> fixture.open("t")))
          .hasMessageContainingAll("jdbc:nosuch:", "--jars");
    }
  }
}
