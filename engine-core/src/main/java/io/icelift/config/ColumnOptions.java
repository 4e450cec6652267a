package io.icelift.config;

import static java.util.stream.Collectors.joining;

import io.icelift.column.Mask;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The options that change or add columns, as typed.
 *
 * @param masks by lower-case column
 * @param maskKey where the key is, such as <code>${env:NAME}</code>
 * @param added the text of each {@code add_columns} entry, in order
 * @param feedsQuery whether a source is read for a query, which may put any of its columns into a
 *     masked one
 */
public record ColumnOptions(
    Map<String, Mask> masks,
    @Nullable String maskKey,
    Map<String, String> added,
    @Nullable String shardColumn,
    boolean feedsQuery) {
  public static final ColumnOptions NONE = new ColumnOptions(Map.of(), null, Map.of(), null, false);

  public ColumnOptions {
    masks = Collections.unmodifiableMap(new TreeMap<>(masks));
    added = Collections.unmodifiableMap(new LinkedHashMap<>(added));
  }

  static ColumnOptions parse(OptionValues values) {
    Map<String, Mask> masks = new HashMap<>();
    values
        .filledMap("mask", text -> Cells.choice(text, Mask.class))
        .forEach((column, mask) -> masks.put(column.toLowerCase(Locale.ROOT), mask));
    masks.values().removeIf(Mask.NONE::equals);
    return new ColumnOptions(
        masks,
        values.secretReference("mask_key"),
        values.filledMap("add_columns", Function.identity()),
        values.scalar("shard_column", Names::unquote),
        false);
  }

  /** Whether messages must leave out the values of this source column. */
  public boolean hides(String column) {
    return feedsQuery ? !masks.isEmpty() : masks.containsKey(column.toLowerCase(Locale.ROOT));
  }

  /** The masks as a row would give them, for a message. */
  public String masksText() {
    return masks.entrySet().stream()
        .map(mask -> mask.getKey() + ": " + mask.getValue())
        .collect(joining(", ", "{", "}"));
  }

  public ColumnOptions adding(String column, String text) {
    Map<String, String> more = new LinkedHashMap<>(added);
    more.put(column, text);
    return new ColumnOptions(masks, maskKey, more, shardColumn, feedsQuery);
  }

  ColumnOptions feedingQuery() {
    return new ColumnOptions(masks, maskKey, added, shardColumn, true);
  }
}
