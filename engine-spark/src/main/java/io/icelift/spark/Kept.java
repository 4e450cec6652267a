package io.icelift.spark;

import static java.util.stream.Collectors.toUnmodifiableSet;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.lake.row.Block;
import io.icelift.lake.write.ScratchBytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.StorageLevel;

/**
 * What one job left on the executors' disks for later jobs. Spark computes a lost partition again,
 * which may give other rows: a later job then fails, rather than mix the two.
 *
 * @param summaries the one item of each partition that reached the driver
 * @param items all the others
 */
record Kept<S, I>(List<S> summaries, JavaRDD<I> items, Runnable release) implements AutoCloseable {

  private record Summary<S>(long attempt, S content) implements Serializable {}

  /** Runs the job. Each partition of the input has one summary among its items. */
  static <S, I> Kept<S, I> run(JavaRDD<Serializable> input, Class<S> summary, Class<I> item) {
    return Rdds.runsInPlace(input) ? inPlace(input, summary, item) : inSpark(input, summary, item);
  }

  /** A partition of the input, whose items need not be read back to get at its summary. */
  static Iterator<Serializable> summaryFirst(
      Serializable summary, Iterator<? extends Serializable> items) {
    return Iterators.concat(List.of(summary).iterator(), items);
  }

  /** A partition of the input, whose summary counts the items as they pass. */
  static Iterator<Serializable> summaryLast(
      Iterator<? extends Serializable> items, Serializable summary) {
    return Iterators.concat(items, List.of(summary).iterator());
  }

  @Override
  public void close() {
    release.run();
  }

  private static <S, I> Kept<S, I> inSpark(
      JavaRDD<Serializable> input, Class<S> summary, Class<I> item) {
    JavaRDD<Serializable> stamped =
        Rdds.mapPartitions(
            input,
            items ->
                Iterators.concat(List.<Serializable>of(Attempt.current().id()).iterator(), items));
    stamped.persist(StorageLevel.DISK_ONLY()).rdd().localCheckpoint();
    // The RDD's own method would warn that it cannot be computed again.
    Runnable release = () -> stamped.context().unpersistRDD(stamped.id(), false);
    try {
      List<Summary<S>> summaries =
          Rdds.collect(
              stamped,
              items -> {
                // An earlier attempt that stored this and then failed has deleted its files.
                long attempt = Attempt.current().id();
                Iterator<Serializable> own = madeBy(Set.of(attempt), items);
                return new Summary<>(attempt, Iterators.filter(own, summary).next());
              });
      Set<Long> accepted = summaries.stream().map(Summary::attempt).collect(toUnmodifiableSet());
      return new Kept<>(
          summaries.stream().map(Summary::content).toList(),
          Rdds.mapPartitions(
              stamped,
              items ->
                  Iterators.transform(
                      Iterators.filter(madeBy(accepted, items), it -> !summary.isInstance(it)),
                      item::cast)),
          release);
    } catch (Exception e) { // Scala throws checked exceptions undeclared.
      release.run();
      throw e;
    }
  }

  private static Iterator<Serializable> madeBy(Set<Long> attempts, Iterator<Serializable> stamped) {
    if (!attempts.contains((Long) stamped.next())) {
      throw new IceliftException(
          Fault.PASSING,
          "Spark lost rows that it had already read, so nothing was published. Look at the executors' logs for the reason, and run again.");
    }
    return stamped;
  }

  private static <S, I> Kept<S, I> inPlace(
      JavaRDD<Serializable> input, Class<S> summary, Class<I> item) {
    ScratchBytes scratch = new ScratchBytes();
    List<S> summaries = new ArrayList<>();
    List<Supplier<Serializable>> stored = new ArrayList<>();
    try {
      Rdds.collect(
          input,
          items -> {
            items.forEachRemaining(
                it -> {
                  if (summary.isInstance(it)) {
                    summaries.add(summary.cast(it));
                  } else {
                    stored.add(it instanceof Block block ? store(block, scratch) : () -> it);
                  }
                });
            return true;
          });
    } catch (RuntimeException e) {
      scratch.close();
      throw e;
    }
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(input.context());
    return new Kept<>(
        summaries,
        Rdds.mapPartitions(
            Rdds.of(spark, List.of(stored)),
            all -> Iterators.transform(all.next().iterator(), it -> item.cast(it.get()))),
        scratch::close);
  }

  private static Supplier<Serializable> store(Block block, ScratchBytes scratch) {
    int part = block.part();
    Supplier<byte[]> bytes = scratch.store(block.bytes(), block.bytes().length);
    return () -> new Block(part, bytes.get());
  }
}
