package io.icelift.lake.merge;

import io.icelift.engine.LoadPlan;
import io.icelift.engine.Matching;
import io.icelift.lake.row.Bytes;
import io.icelift.lake.row.RowCodec;
import io.icelift.lake.row.RowScope;
import io.icelift.load.Columns;
import io.icelift.watermark.Window;
import java.io.Serializable;
import java.security.MessageDigest;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/**
 * How one load's rows are matched.
 *
 * @param columns the loaded columns, as the target has them
 * @param key the columns that make an entry's key
 * @param version see {@link Matching.ByKey#version}
 * @param sourceKey see {@link Matching.ByKey#sourceKey}; empty also where no row stays as newer
 * @param byContent whether this is an append, whose "key" is every compared column
 * @param deletesAbsent whether target rows go whose key has no entry
 * @param aged incoming rows that lie before the table's cutoff
 * @param labels see {@link Matching.ByKey#labels}
 * @param shardColumn see {@link Matching.ByKey#shardColumn}
 * @param readsAll whether the incoming rows are all that the source has
 */
public record MergeRules(
    String table,
    Schema columns,
    List<String> key,
    List<String> version,
    List<String> sourceKey,
    boolean byContent,
    boolean keyIsSourceKey,
    NewerRow newerRow,
    boolean deletesAbsent,
    boolean keysPerScope,
    @Nullable RowScope scope,
    @Nullable RowScope aged,
    List<String> labels,
    @Nullable String shardColumn,
    boolean readsAll)
    implements Serializable {

  /**
   * When a target row stays because it is newer than the incoming one. That takes a source with
   * several rows per key, of which the window missed the latest.
   */
  public enum NewerRow {
    NEVER,
    /** The window reaches the latest version of every row but those whose incr_field is NULL. */
    IF_INCOMING_IS_UNDATED,
    ALWAYS
  }

  public static MergeRules of(
      LoadPlan plan, Schema columns, @Nullable RowScope scope, @Nullable RowScope aged) {
    String table = plan.target().name().toString();
    if (plan.matching() instanceof Matching.ByContent append) {
      return new MergeRules(
          table,
          columns,
          append.compared(),
          List.of(),
          List.of(),
          true,
          false,
          NewerRow.NEVER,
          false,
          false,
          null,
          aged,
          List.of(),
          null,
          false);
    }
    Matching.ByKey upsert = (Matching.ByKey) plan.matching();
    Window window = plan.rows().window();
    NewerRow newerRow = NewerRow.NEVER;
    if (!upsert.keyIsSourceKey()
        && !upsert.version().isEmpty()
        && window != null
        && !window.isUnbounded()) {
      newerRow = window.to() == null ? NewerRow.IF_INCOMING_IS_UNDATED : NewerRow.ALWAYS;
    }
    return new MergeRules(
        table,
        columns,
        upsert.key(),
        upsert.version(),
        newerRow == NewerRow.NEVER ? List.of() : upsert.sourceKey(),
        false,
        upsert.keyIsSourceKey(),
        newerRow,
        upsert.presence() != Matching.Presence.ASSUMED,
        upsert.keysPerScope(),
        scope,
        aged,
        upsert.labels(),
        upsert.shardColumn(),
        window == null || window.isUnbounded());
  }

  /** The incr_field, if it is loaded. */
  List<String> incr() {
    return version.subList(0, Math.min(1, version.size()));
  }

  /** What a target row's entry has beside its key. */
  List<String> tracked() {
    return Stream.of(incr(), sourceKey(), Stream.ofNullable(shardColumn).toList())
        .flatMap(List::stream)
        .distinct()
        .toList();
  }

  /** The columns in which a row must differ to count as changed. */
  List<String> compared() {
    return Columns.names(columns).stream().filter(name -> !labels.contains(name)).toList();
  }

  /** Packs the key of rows with this schema. A whole row makes a long key, so it is digested. */
  Function<StructLike, Bytes> keyPacker(Schema rows) {
    RowCodec codec = new RowCodec(rows, key);
    Bytes packed = new Bytes();
    if (!byContent) {
      return row -> codec.write(row, packed.clear());
    }
    MessageDigest digest = Entry.newDigest();
    return row -> {
      codec.write(row, packed.clear());
      byte[] digested = Entry.digest(packed.array(), 0, packed.size(), digest);
      return packed.clear().put(digested, 0, digested.length);
    };
  }
}
