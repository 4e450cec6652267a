package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(240)
class InPlaceJobTest {
  private final SparkContext spark = TestLake.spark();

  @Test
  void runsEveryClosingActionLastFirstAndKeepsTheFirstFailure() {
    List<String> closed = new ArrayList<>();
    assertThatThrownBy(
            () ->
                InPlaceJob.run(
                    spark,
                    () -> {
                      Attempt.current().atEnd(() -> closed.add("cursor"));
                      Attempt.current()
                          .atEnd(
                              () -> {
                                closed.add("files");
                                throw new IllegalStateException("cannot close");
                              });
                      throw new IllegalArgumentException("bad row");
                    }))
        .hasMessage("bad row");
    assertThat(closed).containsExactly("files", "cursor");
  }

  @Test
  void cancellingAGroupKillsOnlyItsJobs() throws InterruptedException {
    CountDownLatch running = new CountDownLatch(2);
    CountDownLatch release = new CountDownLatch(1);
    CompletableFuture<Boolean> first = new CompletableFuture<>();
    CompletableFuture<Boolean> second = new CompletableFuture<>();
    CompletableFuture<Void> cancelled = start("first", running, release, first);
    CompletableFuture<Void> spared = start("second", running, release, second);
    running.await();

    InPlaceJob.cancelGroup("first");
    assertThatThrownBy(cancelled::join).hasCauseInstanceOf(CancellationException.class);
    assertThat(first.join()).isTrue();
    release.countDown();
    spared.join();
    assertThat(second.join()).isFalse();
  }

  private CompletableFuture<Void> start(
      String group,
      CountDownLatch running,
      CountDownLatch release,
      CompletableFuture<Boolean> wasKilled) {
    return CompletableFuture.runAsync(
        () -> {
          spark.setJobGroup(group, group, true);
          InPlaceJob.run(
              spark,
              () -> {
                Attempt attempt = Attempt.current();
                attempt.atEnd(() -> wasKilled.complete(attempt.isKilled()));
                running.countDown();
                release.await();
                return group;
              });
        },
        work -> new Thread(work).start());
  }
}
