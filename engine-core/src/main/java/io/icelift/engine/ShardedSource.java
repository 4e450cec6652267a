package io.icelift.engine;

import io.icelift.config.SourceRef;
import io.icelift.lineage.Dataset;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import io.icelift.watermark.Window;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tables of one shape, read as one.
 *
 * @param description the shards' columns and then {@code column}, which also leads the primary key
 * @param column holds the name of each row's shard
 */
public record ShardedSource(SourceDescription description, String column, List<Shard> shards)
    implements SourceTable {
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

  /** The furthest that any shard has got. A watermark follows from each shard's own observation. */
  @Override
  public Observation observe(String incrField, Window window, @Nullable Watermark previous) {
    List<Observation> seen =
        shards.stream()
            .map(shard -> shard.table().observe(incrField, window.of(shard.name()), null))
            .toList();
    return new Observation.Database(
        Mark.largest(seen.stream().map(Observation::largest)),
        Mark.largest(seen.stream().map(Observation::largestOfAll)),
        Instant.now(),
        null);
  }
}
