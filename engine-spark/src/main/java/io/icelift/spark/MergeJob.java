package io.icelift.spark;

import io.icelift.engine.RowCursor;
import io.icelift.lake.merge.Census;
import io.icelift.lake.merge.Entries;
import io.icelift.lake.merge.IncomingEntries;
import io.icelift.lake.merge.Merge;
import io.icelift.lake.merge.MergeRules;
import io.icelift.lake.merge.Sieve;
import io.icelift.lake.merge.TargetEntries;
import io.icelift.lake.merge.TargetEntries.NumberedFile;
import io.icelift.lake.row.Block;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.RowDeleter;
import io.icelift.lake.write.RowWriter;
import io.icelift.lake.write.TaskFiles;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.relocated.com.google.common.collect.Iterators;
import org.apache.iceberg.relocated.com.google.common.collect.Lists;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * Spreads a {@link Merge} over Spark. Incoming rows are first packed onto the executors' disks,
 * which tells how many there are. A small merge is then one task; a large one is a hash join whose
 * every part fits in memory.
 */
final class MergeJob implements AutoCloseable {
  /** The Spark setting for how much heap one part's incoming rows may take. */
  static final String PART_SIZE = "spark.icelift.merge.partSize";

  private static final long MOST_TARGET_ROWS_FOR_ONE_TASK = 1_000_000;
  private static final int MOST_FILES_FOR_ONE_TASK = 64;

  private final JavaSparkContext spark;
  private final MergeRules rules;
  private final RowMapping mapping;
  private final StagedFiles files;
  private final List<Kept<Census, Block>> taken = new ArrayList<>();
  private final Census census;

  MergeJob(JavaSparkContext spark, MergeRules rules, RowMapping mapping, StagedFiles files) {
    this.spark = spark;
    this.rules = rules;
    this.mapping = mapping;
    this.files = files;
    this.census = new Census(rules, Census.MOST_HASHES);
  }

  static long partSize(JavaSparkContext spark) {
    return spark.sc().conf().getSizeAsBytes(PART_SIZE, "64m");
  }

  Census census() {
    return census;
  }

  /** True of every target row that this merge may keep, replace or delete. */
  Expression targetRows() {
    RowScope scope = rules.scope();
    if (!rules.deletesAbsent()) {
      return census.keyBounds();
    }
    return scope == null
        ? Expressions.alwaysTrue()
        : Expressions.or(scope.pruning(), census.keyBounds());
  }

  /** Reads the cursors to their end and keeps their entries. */
  void take(JavaRDD<RowCursor> cursors, IncomingEntries.Shape shape) {
    Kept<Census, Block> kept =
        Kept.run(pack(cursors, shape, mapping, rules), Census.class, Block.class);
    taken.add(kept);
    kept.summaries().forEach(census::add);
  }

  Delta run(List<FileScanTask> candidates) {
    if (census.rows() == 0 && candidates.isEmpty()) {
      return Delta.EMPTY;
    }
    JavaRDD<Block> incoming = taken.stream().map(Kept::items).reduce(JavaRDD::union).orElseThrow();
    List<NumberedFile> numbered = FileTasks.numbered(candidates);
    Sieve sieve = census.sieve();
    long targetRows = candidates.stream().mapToLong(file -> file.file().recordCount()).sum();
    long shuffledTargetRows = sieve.isSelective() && !rules.deletesAbsent() ? 0 : targetRows;

    int parts =
        Math.toIntExact(
            1
                + Math.max(
                    census.memory() / partSize(spark), shuffledTargetRows / FileTasks.MOST_ROWS));
    boolean oneTaskWrites = parts == 1 && candidates.size() <= MOST_FILES_FOR_ONE_TASK;
    if (oneTaskWrites && targetRows <= MOST_TARGET_ROWS_FOR_ONE_TASK) {
      return inOneTask(incoming, numbered, sieve, rules, files);
    }
    Broadcast<Sieve> sharedSieve = spark.broadcast(sieve);
    try {
      List<List<NumberedFile>> tasks = FileTasks.ofNumbered(numbered, spark);
      JavaRDD<Block> target = targetByPart(Rdds.of(spark, tasks), sharedSieve, parts, rules, files);
      if (oneTaskWrites) {
        return writtenByOneTask(incoming, target, numbered, rules, files);
      }
      Broadcast<List<NumberedFile>> sharedFiles = spark.broadcast(numbered);
      try {
        return joined(incoming, target, sharedFiles, tasks.size(), rules, files);
      } finally {
        sharedFiles.unpersist(false);
      }
    } finally {
      sharedSieve.unpersist(false);
    }
  }

  @Override
  public void close() {
    taken.forEach(Kept::close);
  }

  /** Each partition's blocks, and then its census. */
  private static JavaRDD<Serializable> pack(
      JavaRDD<RowCursor> cursors,
      IncomingEntries.Shape shape,
      RowMapping mapping,
      MergeRules rules) {
    int mostHashes = Census.MOST_HASHES / Math.max(1, cursors.getNumPartitions());
    return Rdds.mapPartitions(
        cursors,
        cursor -> {
          Census census = new Census(rules, mostHashes);
          Iterator<Block> blocks =
              new IncomingEntries(cursor.next(), shape, mapping, rules, census).inBlocks(1);
          return Kept.summaryLast(blocks, census);
        });
  }

  private static Delta inOneTask(
      JavaRDD<Block> incoming,
      List<NumberedFile> candidates,
      Sieve sieve,
      MergeRules rules,
      StagedFiles files) {
    Rdds.Step<Iterator<Block>, Delta> merge =
        items -> {
          try (Entries target =
              new TargetEntries(files.destination().table(), rules, sieve, candidates.iterator())) {
            return mergeAndDelete(blocksOf(items), target, candidates, rules, files);
          }
        };
    return Rdds.collect(Rdds.inOnePartition(incoming), merge).get(0);
  }

  /** Where other tasks read the target. */
  private static Delta writtenByOneTask(
      JavaRDD<Block> incoming,
      JavaRDD<Block> target,
      List<NumberedFile> candidates,
      MergeRules rules,
      StagedFiles files) {
    Rdds.Step<Iterator<Rdds.Sides<Block, Block>>, Delta> merge =
        only -> {
          Rdds.Sides<Block, Block> sides = only.next();
          return mergeAndDelete(
              blocksOf(sides.first()),
              Entries.of(blocksOf(sides.second())),
              candidates,
              rules,
              files);
        };
    return Rdds.collect(Rdds.zipped(Rdds.inOnePartition(incoming), target), merge).get(0);
  }

  private static Delta mergeAndDelete(
      Iterator<byte[]> incoming,
      Entries target,
      List<NumberedFile> candidates,
      MergeRules rules,
      StagedFiles files) {
    List<Merge.Deletion> deletions = new ArrayList<>();
    return files.write(
        taskFiles ->
            Delta.sum(
                List.of(
                    mergePart(taskFiles, rules, incoming, target, deletions),
                    delete(taskFiles, deletions, candidates))));
  }

  private static JavaRDD<Block> targetByPart(
      JavaRDD<List<NumberedFile>> candidates,
      Broadcast<Sieve> sieve,
      int parts,
      MergeRules rules,
      StagedFiles files) {
    JavaRDD<Block> blocks =
        Rdds.mapPartitions(
            candidates,
            some -> {
              Entries entries =
                  new TargetEntries(
                      files.destination().table(), rules, sieve.value(), some.next().iterator());
              var unused = TaskWatch.atEnd(entries::close);
              return entries.inBlocks(parts);
            });
    return Rdds.shuffled(blocks, parts, Block::part);
  }

  private static Delta joined(
      JavaRDD<Block> incoming,
      JavaRDD<Block> targetByPart,
      Broadcast<List<NumberedFile>> allCandidates,
      int deleters,
      MergeRules rules,
      StagedFiles files) {
    int parts = targetByPart.getNumPartitions();
    JavaRDD<Block> incomingByPart =
        Rdds.shuffled(
            Rdds.mapPartitions(incoming, items -> Entries.of(blocksOf(items)).inBlocks(parts)),
            parts,
            Block::part);
    JavaRDD<Serializable> merged =
        Rdds.mapPartitions(
            Rdds.zipped(incomingByPart, targetByPart),
            only -> {
              Rdds.Sides<Block, Block> sides = only.next();
              List<Merge.Deletion> deletions = new ArrayList<>();
              Entries target = Entries.of(blocksOf(sides.second()));
              Delta written =
                  files.write(
                      taskFiles ->
                          mergePart(taskFiles, rules, blocksOf(sides.first()), target, deletions));
              return Kept.summaryFirst(written, deletions.iterator());
            });
    try (Kept<Delta, Merge.Deletion> kept = Kept.run(merged, Delta.class, Merge.Deletion.class)) {
      List<Delta> deltas = new ArrayList<>(kept.summaries());
      deltas.addAll(deleted(kept.items(), allCandidates, deleters, files));
      return Delta.sum(deltas);
    }
  }

  /**
   * Regroups deletions by file, because a data file gets one delete file however many parts touch
   * it.
   */
  static List<Delta> deleted(
      JavaRDD<Merge.Deletion> deletions,
      Broadcast<List<NumberedFile>> allCandidates,
      int deleters,
      StagedFiles files) {
    return Rdds.collect(
        Rdds.shuffled(deletions, deleters, Merge.Deletion::file),
        some ->
            files.write(
                taskFiles -> delete(taskFiles, Lists.newArrayList(some), allCandidates.value())));
  }

  private static Delta mergePart(
      TaskFiles files,
      MergeRules rules,
      Iterator<byte[]> incoming,
      Entries target,
      List<Merge.Deletion> deletions) {
    try (RowWriter writer = new RowWriter(files)) {
      deletions.addAll(Merge.run(rules, incoming, target, writer::write));
      return writer.finish();
    }
  }

  private static Delta delete(
      TaskFiles files, List<Merge.Deletion> deletions, List<NumberedFile> candidates) {
    List<Delta> deltas = new ArrayList<>();
    deletions.stream()
        .collect(Collectors.groupingBy(Merge.Deletion::file))
        .forEach(
            (file, ofFile) -> {
              long[] positions =
                  ofFile.stream()
                      .flatMapToLong(deletion -> Arrays.stream(deletion.positions()))
                      .toArray();
              deltas.add(RowDeleter.delete(files, candidates.get(file).task(), positions));
            });
    return Delta.sum(deltas);
  }

  static Iterator<byte[]> blocksOf(Iterator<Block> blocks) {
    return Iterators.transform(blocks, Block::bytes);
  }
}
