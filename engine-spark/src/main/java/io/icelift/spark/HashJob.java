package io.icelift.spark;

import io.icelift.lake.inspect.Hashes;
import io.icelift.lake.row.Block;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/** Brings equal hashes together. */
final class HashJob {
  private HashJob() {}

  /** Takes blocks as {@link Hashes#inBlocks} cuts them, and gives a result for each sorted part. */
  static <T> List<T> run(JavaRDD<Block> blocks, int parts, Rdds.Step<long[], T> step) {
    return Rdds.collect(
        parts == 1 ? Rdds.inOnePartition(blocks) : Rdds.shuffled(blocks, parts, Block::part),
        some -> step.apply(Hashes.sorted(some)));
  }
}
