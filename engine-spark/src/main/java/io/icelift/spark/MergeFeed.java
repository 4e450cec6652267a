package io.icelift.spark;

import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.engine.RowCursor;
import io.icelift.engine.Rows;
import io.icelift.lake.merge.IncomingEntries;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;

/**
 * One reading that a merge takes in.
 *
 * @param hasTheRows whether it is the one that gives the rows to load
 */
record MergeFeed(
    Supplier<JavaRDD<RowCursor>> cursors, IncomingEntries.Shape shape, boolean hasTheRows) {

  /** The readings of a plan, in the order in which they must be made. */
  static List<MergeFeed> of(LoadPlan plan, RowFeeds feeds, boolean meetsTarget) {
    List<MergeFeed> all = new ArrayList<>();
    Matching.ByKey upsert = plan.matching() instanceof Matching.ByKey byKey ? byKey : null;
    boolean needsLeftOut =
        upsert != null && plan.rows().deletesLeftOut() && (meetsTarget || !upsert.keyIsSourceKey());
    boolean isCopy = plan.rows() instanceof Rows.Copy;
    if (upsert != null && needsLeftOut && !isCopy) {
      // Before the query: a row that enters the window in between must not look left out.
      List<String> identifying =
          Stream.of(
                  upsert.key().stream(),
                  upsert.version().stream(),
                  Stream.ofNullable(upsert.shardColumn()))
              .flatMap(Function.identity())
              .toList();
      all.add(
          new MergeFeed(
              () -> feeds.windowAsLeftOut(identifying), IncomingEntries.Shape.FLAGGED_ROWS, false));
    }
    boolean flagged = needsLeftOut && isCopy;
    all.add(
        new MergeFeed(
            () -> feeds.rows(flagged),
            flagged ? IncomingEntries.Shape.FLAGGED_ROWS : IncomingEntries.Shape.ROWS,
            true));
    if (upsert != null && meetsTarget && upsert.presence() == Matching.Presence.SOURCE_KEYS) {
      all.add(
          new MergeFeed(() -> feeds.sourceKeys(upsert.key()), IncomingEntries.Shape.KEYS, false));
    }
    return all;
  }
}
