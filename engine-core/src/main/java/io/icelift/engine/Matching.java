package io.icelift.engine;

import io.icelift.config.TaskKey;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How incoming rows meet the target's. Columns are named as in {@link LoadPlan#columns}. */
public sealed interface Matching extends Serializable {
  /** Every incoming row is written. */
  record None() implements Matching {}

  /**
   * An incoming row replaces the target's rows of its key, unless it equals one.
   *
   * @param version which of two rows of a key is the later: the incr_field, then the primary key
   * @param sourceKey what tells that two versions are one row of the source; empty unless all of
   *     its primary key is loaded
   * @param keyIsSourceKey whether the source holds one row per key, so that what it gives is always
   *     the latest version
   * @param keysPerScope whether a row outside the scope is another row, even if it has the same key
   * @param labels added columns, such as the load time, that do not count when rows are compared
   * @param shardColumn set where the key lacks it: rows of one key from two shards fail the load
   */
  record ByKey(
      List<String> key,
      List<String> version,
      List<String> sourceKey,
      boolean keyIsSourceKey,
      boolean keysPerScope,
      Presence presence,
      List<String> labels,
      @Nullable String shardColumn)
      implements Matching {
    public ByKey {
      key = List.copyOf(key);
      version = List.copyOf(version);
      sourceKey = List.copyOf(sourceKey);
      labels = List.copyOf(labels);
    }
  }

  /** What shows that a key is still in the source. Target rows of other keys are deleted. */
  enum Presence {
    /** Nothing need show it: there is no {@code sync_deletes}. */
    ASSUMED,
    /** The incoming rows, which are all that the source has. */
    INCOMING_ROWS,
    /** A reading of the source's key columns. */
    SOURCE_KEYS
  }

  /**
   * Incoming rows EXCEPT ALL the target's.
   *
   * @param compared the columns that tell rows apart
   * @param otherWriters sub-tasks that share the target, whose rows are no copies of these
   */
  record ByContent(List<String> compared, List<TaskKey> otherWriters) implements Matching {
    public ByContent {
      compared = List.copyOf(compared);
      otherWriters = List.copyOf(otherWriters);
    }
  }
}
