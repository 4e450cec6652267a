package io.icelift.spark;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.spark.Dependency;
import org.apache.spark.HashPartitioner;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.rdd.CoalescedRDD;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.ShuffledRDD;
import org.apache.spark.rdd.ZippedPartitionsRDD2;
import scala.Option;
import scala.Tuple2;
import scala.collection.JavaConverters;
import scala.reflect.ClassTag;
import scala.reflect.ClassTag$;
import scala.runtime.AbstractFunction2;

/**
 * The RDD operations that loads use. Spark's own parse the bytecode of each closure's class on
 * every call, which takes longer than loading a small table does.
 */
@SuppressWarnings("deprecation") // JavaConverters is the one bridge that Scala 2.12 and 2.13 share.
final class Rdds {
  private Rdds() {}

  interface Step<A, B> extends Function<A, B>, Serializable {}

  record Sides<A, B>(Iterator<A> first, Iterator<B> second) {}

  /** One partition for each item. */
  static <T> JavaRDD<T> of(JavaSparkContext spark, List<T> items) {
    return new Items<>(spark, items).toJavaRDD();
  }

  static <A, B> JavaRDD<B> mapPartitions(JavaRDD<A> input, Step<Iterator<A>, Iterator<B>> step) {
    return new Mapped<>(input.rdd(), step).toJavaRDD();
  }

  /** Items with the same number meet in one of so many partitions. */
  static <T> JavaRDD<T> shuffled(JavaRDD<T> input, int partitions, Step<T, Integer> numberOf) {
    JavaRDD<Tuple2<Integer, T>> numbered =
        mapPartitions(
            input,
            items -> Iterators.transform(items, item -> new Tuple2<>(numberOf.apply(item), item)));
    RDD<Tuple2<Integer, T>> moved =
        new ShuffledRDD<Integer, T, T>(
            numbered.rdd(), new HashPartitioner(partitions), tag(), tag(), tag());
    return mapPartitions(moved.toJavaRDD(), pairs -> Iterators.transform(pairs, Tuple2::_2));
  }

  /** One item for each pair of partitions. */
  static <A, B> JavaRDD<Sides<A, B>> zipped(JavaRDD<A> first, JavaRDD<B> second) {
    return new ZippedPartitionsRDD2<A, B, Sides<A, B>>(
            first.context(), new Zip<>(), first.rdd(), second.rdd(), false, tag(), tag(), tag())
        .toJavaRDD();
  }

  static <T> JavaRDD<T> inOnePartition(JavaRDD<T> input) {
    if (input.getNumPartitions() == 0) {
      return mapPartitions(
          of(JavaSparkContext.fromSparkContext(input.context()), List.of(0)),
          unused -> List.<T>of().iterator());
    }
    return input.getNumPartitions() == 1
        ? input
        : new CoalescedRDD<>(input.rdd(), 1, Option.empty(), Rdds.<T>tag()).toJavaRDD();
  }

  /** Runs a job. Gives one result per partition, of the attempt that Spark accepted. */
  @SuppressWarnings("unchecked")
  static <A, B> List<B> collect(JavaRDD<A> input, Step<Iterator<A>, B> step) {
    if (runsInPlace(input)) {
      RDD<A> rdd = input.rdd();
      return List.of(
          InPlaceJob.run(
              input.context(),
              () ->
                  step.apply(
                      JavaConverters.asJavaIterator(rdd.compute(rdd.partitions()[0], null)))));
    }
    if (!input.context().isLocal()) {
      return (List<B>)
          Arrays.asList(
              (Object[])
                  input.context().runJob(input.rdd(), new Job<>(Parcel.of(step, false)), tag()));
    }
    AtomicReferenceArray<B> results = new AtomicReferenceArray<>(input.getNumPartitions());
    Step<Iterator<A>, Boolean> storing =
        items -> {
          results.set(TaskContext.get().partitionId(), step.apply(items));
          return true;
        };
    input.context().runJob(input.rdd(), new Job<>(Parcel.of(storing, true)), tag());
    return IntStream.range(0, results.length()).mapToObj(results::get).toList();
  }

  /** Whether {@link #collect} would make it an {@link InPlaceJob}. */
  static boolean runsInPlace(JavaRDD<?> input) {
    RDD<?> first = input.rdd();
    while (first instanceof Mapped<?, ?>) {
      first = first.firstParent(tag());
    }
    return first instanceof Items<?> && input.context().isLocal() && input.getNumPartitions() == 1;
  }

  private static <T> ClassTag<T> tag() {
    return ClassTag$.MODULE$.apply(Object.class);
  }

  private static final class Job<A, B>
      extends AbstractFunction2<TaskContext, scala.collection.Iterator<A>, B>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Parcel<Step<Iterator<A>, B>> step;

    Job(Parcel<Step<Iterator<A>, B>> step) {
      this.step = step;
    }

    @Override
    public B apply(TaskContext task, scala.collection.Iterator<A> items) {
      return step.open().apply(JavaConverters.asJavaIterator(items));
    }
  }

  private static final class Zip<A, B>
      extends AbstractFunction2<
          scala.collection.Iterator<A>,
          scala.collection.Iterator<B>,
          scala.collection.Iterator<Sides<A, B>>>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public scala.collection.Iterator<Sides<A, B>> apply(
        scala.collection.Iterator<A> first, scala.collection.Iterator<B> second) {
      Sides<A, B> sides =
          new Sides<>(JavaConverters.asJavaIterator(first), JavaConverters.asJavaIterator(second));
      return JavaConverters.asScalaIterator(List.of(sides).iterator());
    }
  }

  private record Item<T>(int index, Parcel<T> value) implements Partition {}

  private static final class Items<T> extends RDD<T> {
    private static final long serialVersionUID = 1L;

    private final transient Partition[] partitions;

    Items(JavaSparkContext spark, List<T> items) {
      super(spark.sc(), JavaConverters.asScalaBuffer(List.<Dependency<?>>of()).toList(), tag());
      partitions =
          IntStream.range(0, items.size())
              .mapToObj(i -> new Item<>(i, Parcel.of(items.get(i), spark.isLocal())))
              .toArray(Partition[]::new);
    }

    @Override
    public Partition[] getPartitions() {
      return partitions;
    }

    @Override
    @SuppressWarnings("unchecked")
    public scala.collection.Iterator<T> compute(Partition partition, TaskContext task) {
      return JavaConverters.asScalaIterator(
          List.of(((Item<T>) partition).value().open()).iterator());
    }
  }

  private static final class Mapped<A, B> extends RDD<B> {
    private static final long serialVersionUID = 1L;

    private final Parcel<Step<Iterator<A>, Iterator<B>>> step;

    Mapped(RDD<A> input, Step<Iterator<A>, Iterator<B>> step) {
      super(input, tag());
      this.step = Parcel.of(step, input.context().isLocal());
    }

    @Override
    public Partition[] getPartitions() {
      return firstParent(tag()).partitions();
    }

    @Override
    public scala.collection.Iterator<B> compute(Partition partition, TaskContext task) {
      scala.collection.Iterator<A> items = firstParent(Rdds.<A>tag()).iterator(partition, task);
      return JavaConverters.asScalaIterator(
          step.open().apply(JavaConverters.asJavaIterator(items)));
    }
  }
}
