package io.icelift.spark;

import io.icelift.engine.RowCursor;
import io.icelift.lake.row.Block;
import io.icelift.lake.row.RowMapper;
import io.icelift.lake.row.RowMapping;
import io.icelift.lake.row.RowScope;
import io.icelift.lake.write.Delta;
import io.icelift.lake.write.RowWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.StructLike;
import org.apache.spark.api.java.JavaRDD;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as they come. Only those of partitions that are thinly spread over the splits are
 * shuffled, since every split would otherwise leave a small file in each of them.
 *
 * @param aged the rows to leave out, as aging has deleted their like
 */
record StreamJob(StagedFiles files, RowMapping mapping, @Nullable RowScope aged)
    implements Serializable {

  record Result(Delta delta, long invalidValues, long aged) implements Serializable {
    static final Result NOTHING = new Result(Delta.EMPTY, 0, 0);
  }

  private record Split(Result result, boolean passesRowsOn) implements Serializable {}

  Result run(JavaRDD<RowCursor> cursors) {
    int splits = cursors.getNumPartitions();
    boolean regroups = splits > 1 && files.destination().table().spec().isPartitioned();
    JavaRDD<Serializable> items =
        Rdds.mapPartitions(cursors, cursor -> write(cursor.next(), regroups ? splits : 1));
    if (!regroups) {
      return sum(Rdds.collect(items, only -> (Split) only.next()), List.of());
    }
    try (Kept<Split, Block> kept = Kept.run(items, Split.class, Block.class)) {
      List<Split> written = kept.summaries();
      if (written.stream().noneMatch(Split::passesRowsOn)) {
        return sum(written, List.of());
      }

      return sum(
          written,
          Rdds.collect(Rdds.shuffled(kept.items(), splits, Block::part), this::writeRegrouped));
    }
  }

  /** Gives a {@link Split}, and then the blocks that are for the next job to write. */
  private Iterator<Serializable> write(RowCursor cursor, int writers) {
    Attempt attempt = Attempt.current();
    RowMapper mapper = new RowMapper(mapping);
    Predicate<StructLike> isAged = aged == null ? row -> false : aged.tester(mapping.target());
    StagedFiles.Writing writing = files.begin();
    RowWriter writer = new RowWriter(writing.files());
    var unused = TaskWatch.atEnd(writer::close);
    long agedRows = 0;
    while (cursor.next()) {
      attempt.stopIfKilled();
      StructLike row = mapper.map(cursor.row());
      if (isAged.test(row)) {
        agedRows++;
      } else {
        writer.write(row);
      }
    }
    Iterator<Block> blocks =
        writers > 1 ? writer.passOnThinPartitions(writers) : Collections.emptyIterator();
    Result result =
        new Result(
            writing.finish(writer.finish()),
            cursor.invalidValues() + mapper.invalidValues(),
            agedRows);
    return Kept.summaryFirst(new Split(result, blocks.hasNext()), blocks);
  }

  private Delta writeRegrouped(Iterator<Block> blocks) {
    return files.write(
        taskFiles -> {
          try (RowWriter writer = new RowWriter(taskFiles)) {
            blocks.forEachRemaining(writer::write);
            return writer.finish();
          }
        });
  }

  private static Result sum(List<Split> splits, List<Delta> regrouped) {
    List<Result> results = splits.stream().map(Split::result).toList();
    List<Delta> deltas = new ArrayList<>(regrouped);
    results.forEach(result -> deltas.add(result.delta()));
    return new Result(
        Delta.sum(deltas),
        results.stream().mapToLong(Result::invalidValues).sum(),
        results.stream().mapToLong(Result::aged).sum());
  }
}
