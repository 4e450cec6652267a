package io.icelift.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icelift.engine.Cancellation;
import io.icelift.error.Fault;
import io.icelift.testkit.FaultyProxy;
import io.icelift.testkit.Server;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CancelTest extends LoadTestBase {
  private static Cancellation afterASecond() {
    Cancellation cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS)
        .execute(() -> cancellation.cancel("Timed out."));
    return cancellation;
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, SLEEP(600) = 0", "POSTGRESQL, pg_sleep(600) IS NOT NULL"})
  @Timeout(240)
  void breaksOffAReadThatIsBlockedInTheSource(Server server, String slowCondition) {
    Job job = orders(server);
    source.execute("INSERT INTO orders VALUES (1, 'a', NULL)");
    job.maxConnections(1).run();
    assertFails(Fault.CANCELLED, () -> job.sql(slowCondition).cancelledBy(afterASecond()).run())
        .hasMessage("Timed out.");
    // The one connection is free again.
    assertThat(job.sql("").cancelledBy(new Cancellation()).run().rowsWritten()).isEqualTo(1);
  }

  @Test
  @Timeout(240)
  void stopsAQueryAndDiscardsItsFiles() {
    Job job = orders(Server.H2).sql("SELECT id FROM range(0, 10, 1, 1)");
    job.run();
    job.sql(
            "SELECT id FROM range(0, 1, 1, 1) UNION ALL SELECT id FROM range(0, 1000000000000, 1, 1)")
        .cancelledBy(afterASecond());
    assertFails(Fault.CANCELLED, job::run);
    assertThat(job.rows("id")).hasSize(10);
    assertThat(job.strayFiles()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, COPY", "MYSQL, QUERY", "POSTGRESQL, COPY", "POSTGRESQL, QUERY"})
  void aConnectionThatDropsHalfwayPublishesNothingOrIsRetried(Server server, Route route)
      throws IOException {
    Job job = table(server, "t", "id INT PRIMARY KEY, body TEXT").through(route, "replace");
    source.execute("INSERT INTO t VALUES (0, 'old')");
    job.run();
    source.execute(
        "INSERT INTO t VALUES "
            + IntStream.rangeClosed(1, 2000)
                .mapToObj(id -> "(" + id + ", REPEAT('x', 1000))")
                .collect(joining(", ")));
    try (FaultyProxy proxy = new FaultyProxy(server)) {
      job.url(proxy.url(source));
      proxy.dropAfter(1_000_000);
      assertFails(Fault.PASSING, job::run);
      assertThat(job.rows("id")).containsExactly("0");

      proxy.dropAfter(1_000_000);
      assertThat(job.option("retries", "1").run().notes())
          .anyMatch(note -> note.startsWith("Attempt 1 failed"));
    }
    assertEqualsSource(job, "t", "id, LENGTH(body)");
    assertThat(job.strayFiles()).isEmpty();
  }
}
