package io.icelift.spark;

import io.icelift.engine.Differences;
import io.icelift.engine.RowCursor;
import io.icelift.lake.merge.Census;
import io.icelift.lake.merge.ComparedFiles;
import io.icelift.lake.merge.Diff;
import io.icelift.lake.merge.DiffRules;
import io.icelift.lake.merge.Entries;
import io.icelift.lake.merge.IncomingEntries;
import io.icelift.lake.merge.Merge;
import io.icelift.lake.merge.Tally;
import io.icelift.lake.merge.TargetEntries.NumberedFile;
import io.icelift.lake.row.Block;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.RowWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.relocated.com.google.common.collect.Lists;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * Spreads a comparison over Spark. Each side is read once and tallied, with no shuffle. Only the
 * rows of the buckets that differ then meet, in parts that fit in memory.
 */
final class DiffJob implements AutoCloseable {
  // What a row's map entries and objects add to its packed bytes, which are held twice.
  private static final int BYTES_PER_ROW = 300;

  private final JavaSparkContext spark;
  private final DiffRules rules;
  private final RowMapping mapping;
  private final StagedFiles files;
  private final List<NumberedFile> target;
  private final List<List<NumberedFile>> targetTasks;
  private final long mostTargetRows;
  private final List<Kept<Taken, Block>> source = new ArrayList<>();
  private final List<Kept<Taken, Block>> nextLoad = new ArrayList<>();
  private List<Tally> targetTallies = List.of();
  private Tally.Suspects suspects = Tally.differences(List.of(), List.of());

  record Result(Differences differences, Delta repair) implements Serializable {}

  private record Taken(Census census, Tally tally) implements Serializable {}

  DiffJob(
      JavaSparkContext spark, DiffRules rules, LoadLayout layout, List<FileScanTask> targetFiles) {
    this.spark = spark;
    this.rules = rules;
    this.mapping = layout.mapping();
    this.files = layout.files();
    this.target = FileTasks.numbered(targetFiles);
    this.targetTasks = FileTasks.ofNumbered(target, spark);
    this.mostTargetRows = targetFiles.stream().mapToLong(file -> file.file().recordCount()).sum();
  }

  /** Reads some of all that the source has, and keeps it. */
  void takeSource(MergeFeed feed) {
    source.add(Kept.run(pack(feed, mapping, rules, mostTargetRows), Taken.class, Block.class));
  }

  /** Reads some of what the next load would. */
  void takeNextLoad(MergeFeed feed) {
    nextLoad.add(Kept.run(pack(feed, mapping, rules, 0), Taken.class, Block.class));
  }

  /** After the source: reads the target, and tells whether any bucket differs. */
  boolean tallyTarget() {
    targetTallies = tally(Rdds.of(spark, targetTasks), files, rules, mostTargetRows);
    suspects = Tally.differences(summaries(source).map(Taken::tally).toList(), targetTallies);
    return !suspects.buckets().isEmpty();
  }

  long agedRows() {
    return summaries(source).mapToLong(taken -> taken.census().aged()).sum();
  }

  Result run(boolean repairs) {
    Differences totals =
        Differences.none(
            summaries(source).mapToLong(taken -> taken.census().rows()).sum(),
            targetTallies.stream().mapToLong(Tally::rows).sum());
    if (suspects.buckets().isEmpty()) {
      return new Result(totals, Delta.EMPTY);
    }
    int parts =
        Math.toIntExact(1 + (long) (memory() * suspects.share()) / MergeJob.partSize(spark));
    Broadcast<Tally.Suspects> shared = spark.broadcast(suspects);
    Broadcast<List<NumberedFile>> sharedFiles = spark.broadcast(target);
    JavaRDD<Block> others =
        nextLoad.stream()
            .map(kept -> suspectsOf(kept.items(), shared, parts))
            .reduce(
                suspectsIn(Rdds.of(spark, targetTasks), shared, parts, files, rules),
                JavaRDD::union);
    JavaRDD<Block> expected =
        source.stream()
            .map(kept -> suspectsOf(kept.items(), shared, parts))
            .reduce(JavaRDD::union)
            .orElseThrow();
    JavaRDD<Rdds.Sides<Block, Block>> sides =
        Rdds.zipped(
            Rdds.shuffled(expected, parts, Block::part), Rdds.shuffled(others, parts, Block::part));
    try (Kept<Result, Merge.Deletion> compared =
        Kept.run(
            compare(sides, rules, repairs ? files : null), Result.class, Merge.Deletion.class)) {
      List<Delta> deltas =
          new ArrayList<>(compared.summaries().stream().map(Result::repair).toList());
      if (repairs) {
        deltas.addAll(MergeJob.deleted(compared.items(), sharedFiles, targetTasks.size(), files));
      }
      return new Result(
          compared.summaries().stream()
              .map(Result::differences)
              .reduce(totals, (sum, part) -> sum.plus(part, rules.shown())),
          Delta.sum(deltas));
    } finally {
      shared.unpersist(false);
      sharedFiles.unpersist(false);
    }
  }

  @Override
  public void close() {
    source.forEach(Kept::close);
    nextLoad.forEach(Kept::close);
  }

  /** The heap that comparing all rows at once would take. */
  private long memory() {
    long incoming =
        Stream.concat(summaries(source), summaries(nextLoad))
            .mapToLong(taken -> 2 * taken.census().memory())
            .sum();
    long tallied = targetTallies.stream().mapToLong(Tally::rows).sum();
    long perRow =
        2 * targetTallies.stream().mapToLong(Tally::bytes).sum() / Math.max(1, tallied)
            + BYTES_PER_ROW;
    return incoming + mostTargetRows * perRow;
  }

  private static Stream<Taken> summaries(List<Kept<Taken, Block>> kept) {
    return kept.stream().flatMap(one -> one.summaries().stream());
  }

  /** Each partition's blocks, and then its summary. */
  private static JavaRDD<Serializable> pack(
      MergeFeed feed, RowMapping mapping, DiffRules rules, long aboutHowManyRows) {
    JavaRDD<RowCursor> cursors = feed.cursors().get();
    IncomingEntries.Shape shape = feed.shape();
    int tasks = cursors.getNumPartitions();
    return Rdds.mapPartitions(
        cursors,
        cursor -> {
          Taken taken = new Taken(new Census(rules.merge(), 0), new Tally(aboutHowManyRows, tasks));
          Entries entries =
              new IncomingEntries(cursor.next(), shape, mapping, rules.merge(), taken.census());
          return Kept.summaryLast(taken.tally().of(entries, rules).inBlocks(1), taken);
        });
  }

  private static List<Tally> tally(
      JavaRDD<List<NumberedFile>> target,
      StagedFiles files,
      DiffRules rules,
      long aboutHowManyRows) {
    int tasks = target.getNumPartitions();
    return Rdds.collect(
        target,
        some ->
            new ComparedFiles(files.destination().table(), rules)
                .tally(some.next(), new Tally(aboutHowManyRows, tasks)));
  }

  private static JavaRDD<Block> suspectsOf(
      JavaRDD<Block> blocks, Broadcast<Tally.Suspects> suspects, int parts) {
    return Rdds.mapPartitions(
        blocks,
        items -> suspects.value().among(Entries.of(MergeJob.blocksOf(items))).inBlocks(parts));
  }

  private static JavaRDD<Block> suspectsIn(
      JavaRDD<List<NumberedFile>> target,
      Broadcast<Tally.Suspects> suspects,
      int parts,
      StagedFiles files,
      DiffRules rules) {
    return Rdds.mapPartitions(
        target,
        some -> {
          Entries entries =
              new ComparedFiles(files.destination().table(), rules)
                  .entries(some.next(), suspects.value());
          var unused = TaskWatch.atEnd(entries::close);
          return entries.inBlocks(parts);
        });
  }

  /** Each part's result, and then the deletions of its repair. Takes null to repair nothing. */
  private static JavaRDD<Serializable> compare(
      JavaRDD<Rdds.Sides<Block, Block>> parts, DiffRules rules, @Nullable StagedFiles repair) {
    return Rdds.mapPartitions(
        parts,
        only -> {
          Rdds.Sides<Block, Block> sides = only.next();
          Function<Consumer<StructLike>, Diff.Result> diff =
              written ->
                  Diff.run(
                      rules,
                      Lists.newArrayList(MergeJob.blocksOf(sides.first())),
                      MergeJob.blocksOf(sides.second()),
                      written);
          if (repair == null) {
            return List.<Serializable>of(
                    new Result(diff.apply(row -> {}).differences(), Delta.EMPTY))
                .iterator();
          }
          StagedFiles.Writing writing = repair.begin();
          try (RowWriter writer = new RowWriter(writing.files())) {
            Diff.Result found = diff.apply(writer::write);
            return Kept.summaryFirst(
                new Result(found.differences(), writing.finish(writer.finish())),
                found.deletions().iterator());
          }
        });
  }
}
