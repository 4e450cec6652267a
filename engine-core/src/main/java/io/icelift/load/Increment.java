package io.icelift.load;

import io.icelift.config.Lookback;
import io.icelift.engine.Observation;
import io.icelift.engine.ShardedSource;
import io.icelift.engine.SourceTable;
import io.icelift.error.Problem;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.WatermarkRules;
import io.icelift.watermark.Window;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The part of the source that an incremental load reads.
 *
 * @param next the watermark to store with the rows
 * @param last the largest value that the window holds, for <code>${watermark_to}</code>
 * @param notes what limits the protection against late commits
 */
record Increment(Window window, Watermark next, @Nullable Mark last, List<String> notes) {
  private static final int MOST_SHARD_NOTES = 3;

  /**
   * Fixes the window and the next watermark, before any row is read.
   *
   * @param previous null to read everything
   */
  static Increment after(
      @Nullable Watermark previous, SourceTable source, IncrColumn incr, Lookback lookback) {
    if (source instanceof ShardedSource sharded) {
      return ofShards(previous, sharded, incr, lookback);
    }
    if (lookback.values() > 0 && incr.kind() != Mark.Kind.INTEGER) {
      throw new Problem(
              "options.lookback",
              Long.toString(lookback.values()),
              "incr_field is a date or time. Add a unit, like 30s or 5m.")
          .failure();
    }
    Window window =
        previous == null
            ? new Window(incr.name(), null, null)
            : WatermarkRules.windowAfter(previous, incr.name(), lookback);
    Observation observed = source.observe(incr.name(), window, previous);
    List<String> notes = new ArrayList<>();
    if (observed instanceof Observation.Lake lake) {
      if (previous != null && previous.lakePosition() != null) {
        window = new Window(incr.name(), lake.earliestNew(), null);
      }
    } else if (previous != null && wentBack(previous, observed)) {
      Increment all = after(null, source, incr, lookback);
      notes.add(
          "Read the whole source: its largest " + incr.name() + " has fallen below the watermark.");
      notes.addAll(all.notes);
      return new Increment(all.window, all.next, all.last, notes);
    } else if (((Observation.Database) observed).oldestTransaction() == null) {
      notes.add(
          "Open transactions in "
              + source.description().name()
              + " cannot be seen, so only lookback protects against late commits."
              + " On a primary server, grant PROCESS (MySQL) or pg_read_all_stats (PostgreSQL).");
    }
    return new Increment(
        window,
        WatermarkRules.next(incr.name(), previous, observed, lookback),
        observed.largestOfAll(),
        notes);
  }

  /** Each shard has its own clock, counter and open transactions. */
  private static Increment ofShards(
      @Nullable Watermark previous, ShardedSource source, IncrColumn incr, Lookback lookback) {
    Map<String, Window> windows = new HashMap<>();
    Map<String, Watermark> next = new HashMap<>();
    List<String> notes = new ArrayList<>();
    Mark last = null;
    Iterator<Increment> increments =
        source
            .eachShard(
                shard ->
                    after(
                        previous == null ? null : previous.of(shard.name()),
                        shard.table(),
                        incr,
                        lookback))
            .iterator();
    for (ShardedSource.Shard shard : source.shards()) {
      Increment own = increments.next();
      windows.put(shard.name(), own.window);
      next.put(shard.name(), own.next);
      own.notes.forEach(note -> notes.add("Shard " + shard.name() + ": " + note));
      last = Mark.largest(Stream.of(last, own.last));
    }
    List<String> shown = new ArrayList<>(notes.stream().limit(MOST_SHARD_NOTES).toList());
    if (notes.size() > shown.size()) {
      shown.add("Further notes on shards, left out here: " + (notes.size() - shown.size()) + ".");
    }
    return new Increment(
        Window.ofShards(incr.name(), windows), Watermark.ofShards(incr.name(), next), last, shown);
  }

  /** A range that the user chose. It leaves the watermark where it is. */
  static Increment backfill(
      @Nullable Watermark stored, SourceTable source, IncrColumn incr, RunContext run) {
    Window window = incr.backfill(run.from(), run.to(), run.zone());
    Mark end = window.to();
    Mark last =
        end == null
            ? source.observe(incr.name(), window, null).largestOfAll()
            : new Mark(end.kind(), end.value() - 1);
    return new Increment(
        window,
        stored == null ? new Watermark(incr.name(), null, null, null, null) : stored,
        last,
        List.of());
  }

  /** As if there were no watermark yet. */
  Increment whole() {
    return new Increment(
        new Window(window.column(), null, null),
        next,
        Mark.largest(Stream.of(last, next.largest())),
        List.of());
  }

  /** A counter that starts again, as after TRUNCATE, hands out values behind the watermark. */
  private static boolean wentBack(Watermark previous, Observation observed) {
    Mark before = previous.largest();
    Mark now = observed.largest();
    return before != null
        && before.kind() == Mark.Kind.INTEGER
        && previous.seenAt() != null
        && (now == null || now.value() < before.value());
  }
}
