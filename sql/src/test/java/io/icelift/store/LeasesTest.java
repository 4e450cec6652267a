package io.icelift.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.migration.OnConfigServers;
import io.icelift.migration.TestDatabase;
import io.icelift.testkit.Server;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class LeasesTest {
  private final List<String> notices = new CopyOnWriteArrayList<>();

  @OnConfigServers
  void aLiveHolderKeepsOthersOutUntilItReleases(Server server) throws Exception {
    try (TestDatabase database = TestDatabase.migrated(server)) {
      Leases leases = database.open().leases();
      Lease first = leases.acquire("m", "first", false, new Cancellation(), notices::add);
      assertThatThrownBy(
              () -> leases.acquire(" M", "second", false, new Cancellation(), notices::add))
          .hasMessageContainingAll("run first", "--wait")
          .isInstanceOfSatisfying(
              IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.BUSY));
      leases.acquire("another", "third", false, new Cancellation(), notices::add).close();

      AtomicInteger holders = new AtomicInteger(1);
      ExecutorService waiters = Executors.newCachedThreadPool();
      List<Future<Integer>> turns =
          IntStream.range(0, 4)
              .mapToObj(
                  i ->
                      waiters.submit(
                          () -> {
                            try (Lease lease =
                                leases.acquire(
                                    "m", "waiter" + i, true, new Cancellation(), notices::add)) {
                              int together = holders.incrementAndGet();
                              Thread.sleep(50);
                              lease.check();
                              holders.decrementAndGet();
                              return together;
                            }
                          }))
              .toList();
      while (notices.stream().noneMatch(notice -> notice.startsWith("Waiting for run first"))) {
        Thread.sleep(10);
      }
      Thread.sleep(400);
      holders.decrementAndGet();
      first.close();
      for (Future<Integer> turn : turns) {
        assertThat(turn.get()).isEqualTo(1);
      }
      waiters.shutdown();

      assertThat(database.query("SELECT * FROM t_etl_v2_lease")).isEmpty();
    }
  }

  @OnConfigServers
  void aSilentHolderIsWaitedOutAndMayThenNotWrite(Server server) {
    try (TestDatabase database = TestDatabase.migrated(server)) {
      Cancellation pausedRun = new Cancellation();
      String farZone =
          server == Server.H2
              ? ";TIME ZONE=Pacific/Honolulu"
              : "?sessionVariables=time_zone='-10:00'";
      Leases neverRenewed =
          database
              .open(farZone, new LeaseTiming(Duration.ofHours(1), Duration.ofMillis(1500)))
              .leases();
      Leases others =
          database.open("", new LeaseTiming(Duration.ofMillis(100), Duration.ofHours(1))).leases();
      long start = System.nanoTime();
      try (Lease paused = neverRenewed.acquire("m", "paused", false, pausedRun, notices::add);
          Lease next = others.acquire("m", "next", false, new Cancellation(), notices::add)) {
        assertThat(Duration.ofNanos(System.nanoTime() - start))
            .isGreaterThan(Duration.ofMillis(1490));
        assertThat(notices).singleElement().asString().contains("lease of run paused");
        assertThatThrownBy(paused::check).hasMessageContaining("lost its lease");
        assertThat(pausedRun.reason()).isPresent();
        paused.close();
        assertThat(database.query("SELECT run_id FROM t_etl_v2_lease"))
            .containsExactly(next.runId());
      }
    }
  }

  @Test
  void writesWaitWhileTheLeaseCannotBeConfirmed() throws InterruptedException {
    try (TestDatabase database = TestDatabase.migrated(Server.H2);
        Lease lease =
            database
                .open("", new LeaseTiming(Duration.ofMillis(100), Duration.ofSeconds(6)))
                .leases()
                .acquire("m", "r", false, new Cancellation(), notices::add)) {
      database.execute("ALTER TABLE t_etl_v2_lease RENAME TO away");
      Thread.sleep(2200);
      assertThatThrownBy(lease::check)
          .isInstanceOfSatisfying(
              IceliftException.class, e -> assertThat(e.fault()).isEqualTo(Fault.PASSING));
      database.execute("ALTER TABLE away RENAME TO t_etl_v2_lease");
      lease.check();
    }
  }
}
