package io.icelift.engine;

import io.icelift.config.SourceRef;
import io.icelift.lineage.Dataset;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tables of one shape, read as one.
 *
 * @param description the shards' columns and then {@code column}, which also leads the primary key
 * @param column holds the name of each row's shard
 */
public record ShardedSource(SourceDescription description, String column, List<Shard> shards)
    implements SourceTable {
  private static final int MOST_ASKED_AT_ONCE = 16;

  public ShardedSource {
    shards = List.copyOf(shards);
  }

  public record Shard(SourceRef.Database ref, SourceTable table) {
    /** Such as {@code shop1.order_07}. */
    public String name() {
      return ref.toString();
    }
  }

  @Override
  public List<Dataset> datasets() {
    return shards.stream().flatMap(shard -> shard.table().datasets().stream()).toList();
  }

  /**
   * Asks several shards at once: their servers answer in parallel, and share a look at open
   * transactions.
   */
  public <T> List<T> eachShard(Function<Shard, T> question) {
    ExecutorService askers =
        Executors.newFixedThreadPool(MOST_ASKED_AT_ONCE, Threads.named("icelift-shard"));
    try {
      return shards.stream()
          .map(shard -> CompletableFuture.supplyAsync(() -> question.apply(shard), askers))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    } finally {
      askers.shutdownNow();
    }
  }

  /** The furthest that any shard has got. A watermark follows from each shard's own observation. */
  @Override
  public Observation observe(String incrField, Window window, @Nullable Watermark previous) {
    List<Observation> seen =
        eachShard(shard -> shard.table().observe(incrField, window.of(shard.name()), null));
    return new Observation.Database(
        Mark.largest(seen.stream().map(Observation::largest)),
        Mark.largest(seen.stream().map(Observation::largestOfAll)),
        Instant.now(),
        null);
  }
}
