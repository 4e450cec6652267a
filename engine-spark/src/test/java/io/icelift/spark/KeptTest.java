package io.icelift.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.storage.RDDBlockId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class KeptTest {
  private final JavaSparkContext spark = JavaSparkContext.fromSparkContext(TestLake.spark());
  private final AtomicInteger readings = new AtomicInteger();

  @Test
  void laterJobsSeeTheOneReading() {
    try (Kept<String, Serializable> kept =
        Kept.run(source(() -> {}), String.class, Serializable.class)) {
      assertThat(kept.summaries()).containsExactly("split 0", "split 1");
      assertThat(Rdds.collect(kept.items(), Iterator::next)).containsExactlyInAnyOrder(1, 2);
      assertThat(Rdds.collect(kept.items(), Iterator::next)).containsExactlyInAnyOrder(1, 2);
    }
  }

  @Test
  void aSplitThatIsLostWhileAnotherRunsIsNotReplacedByASecondReading() {
    CompletableFuture<Void> firstEnded = new CompletableFuture<>();
    CompletableFuture<Integer> keptId = new CompletableFuture<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            if (keptId.isDone()
                && SparkEnv.get()
                    .blockManager()
                    .master()
                    .contains(new RDDBlockId(keptId.join(), 0))) {
              firstEnded.complete(null);
            }
          }
        };
    JavaRDD<Serializable> source =
        source(
            () -> {
              firstEnded.join();
              SparkEnv.get().blockManager().removeBlock(new RDDBlockId(keptId.join(), 0), true);
            });
    keptId.complete(source.id() + 1);
    spark.sc().addSparkListener(listener);
    try (Kept<String, Serializable> kept = Kept.run(source, String.class, Serializable.class)) {
      assertThat(readings).hasValue(3);
      assertThatThrownBy(() -> Rdds.collect(kept.items(), Iterator::next))
          .rootCause()
          .isInstanceOfSatisfying(
              IceliftException.class, lost -> assertThat(lost.fault()).isEqualTo(Fault.PASSING));
    } finally {
      spark.sc().removeSparkListener(listener);
    }
  }

  /** Two splits, each giving the number of the reading. */
  private JavaRDD<Serializable> source(Runnable duringSecondSplit) {
    return Rdds.mapPartitions(
        Rdds.of(spark, List.of(0, 1)),
        only -> {
          int split = only.next();
          if (split == 1) {
            duringSecondSplit.run();
          }
          return List.<Serializable>of(readings.incrementAndGet(), "split " + split).iterator();
        });
  }
}
