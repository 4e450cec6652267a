package io.icelift.state;

import io.icelift.engine.LoadState;
import io.icelift.watermark.Mark;
import io.icelift.watermark.Watermark;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.JsonNode;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** The JSON in which a sub-task's state is stored. Later releases must be able to read it. */
public final class StateFormat {
  private static final int VERSION = 1;
  // Iceberg has started this one already.
  static final ObjectMapper JSON = JsonUtil.mapper();

  private StateFormat() {}

  /**
   * A stored state.
   *
   * @param loadId tells one commit from every other
   * @param snapshotId the table's snapshot at that commit, if it had one. Left out of a snapshot's
   *     own summary.
   */
  public record Stored(
      LoadState state, String loadId, @Nullable Long snapshotId, long sequenceNumber) {}

  public static String write(LoadState state, String loadId, @Nullable Snapshot snapshot) {
    ObjectNode root = JSON.createObjectNode();
    root.put("version", VERSION)
        .put("load_id", loadId)
        .put("run_id", state.runId())
        .put("config_version", state.configVersion());
    if (snapshot != null) {
      root.put("snapshot_id", snapshot.snapshotId())
          .put("sequence_number", snapshot.sequenceNumber());
    }
    Watermark watermark = state.watermark();
    if (watermark != null) {
      Mark any = watermark.largest();
      ObjectNode node =
          root.putObject("watermark")
              .put("column", watermark.column())
              .put("kind", any == null ? null : any.kind().name().toLowerCase(Locale.ROOT));
      putMarks(node, watermark).put("lake_position", watermark.lakePosition());
      new TreeMap<>(watermark.shards())
          .forEach(
              (name, shard) -> putMarks(node.withObjectProperty("shards").putObject(name), shard));
    }
    LoadState.Definition definition = state.definition();
    if (definition != null) {
      ObjectNode node =
          root.putObject("definition")
              .put("fingerprint", definition.fingerprint())
              .put("selection", definition.selection());
      definition.key().forEach(node.putArray("key")::add);
      ObjectNode columns = node.putObject("columns");
      new TreeMap<>(definition.columns()).forEach(columns::put);
      ObjectNode fieldIds = node.putObject("field_ids");
      new TreeMap<>(definition.fieldIds()).forEach(fieldIds::put);
      if (definition.complete().size() < definition.columns().size()) {
        definition.complete().forEach(node.putArray("complete")::add);
      }
      new TreeMap<>(definition.masks())
          .forEach((column, mask) -> node.withObjectProperty("masks").put(column, mask));
      new TreeMap<>(definition.shards())
          .forEach((name, server) -> node.withObjectProperty("shards").put(name, server));
      Optional.ofNullable(definition.bizDate())
          .ifPresent(day -> node.put("biz_date", day.toString()));
    }
    return root.toString();
  }

  /**
   * Reads a state.
   *
   * @throws IllegalArgumentException if it is damaged or from a later release
   */
  public static Stored read(String json) {
    JsonNode root;
    try {
      root = JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("it is not valid JSON", e);
    }
    if (root.path("version").asInt() != VERSION) {
      throw new IllegalArgumentException(
          "it has version " + root.path("version") + ", and this release reads " + VERSION);
    }
    LoadState state =
        new LoadState(
            root.required("run_id").asText(),
            root.required("config_version").asLong(),
            root.has("watermark") ? watermark(root.get("watermark"), root.get("watermark")) : null,
            root.has("definition") ? definition(root.get("definition")) : null);
    return new Stored(
        state,
        root.required("load_id").asText(),
        root.has("snapshot_id") ? root.get("snapshot_id").asLong() : null,
        root.path("sequence_number").asLong());
  }

  private static ObjectNode putMarks(ObjectNode node, Watermark watermark) {
    return node.put("largest", watermark.largest() == null ? null : watermark.largest().value())
        .put("safe_from", watermark.safeFrom() == null ? null : watermark.safeFrom().value())
        .put("seen_at", Objects.toString(watermark.seenAt(), null));
  }

  /** A shard's has the column and kind of the whole. */
  private static Watermark watermark(JsonNode whole, JsonNode node) {
    Map<String, Watermark> shards = new TreeMap<>();
    node.path("shards")
        .properties()
        .forEach(shard -> shards.put(shard.getKey(), watermark(whole, shard.getValue())));
    return new Watermark(
        whole.required("column").asText(),
        mark(whole, node.path("largest")),
        mark(whole, node.path("safe_from")),
        node.hasNonNull("seen_at") ? Instant.parse(node.get("seen_at").asText()) : null,
        node.path("lake_position").textValue(),
        shards);
  }

  private static @Nullable Mark mark(JsonNode watermark, JsonNode value) {
    return value.isNumber()
        ? new Mark(
            Mark.Kind.valueOf(watermark.required("kind").asText().toUpperCase(Locale.ROOT)),
            value.asLong())
        : null;
  }

  private static LoadState.Definition definition(JsonNode node) {
    Map<String, String> columns = textsByName(node.required("columns"));
    Map<String, Integer> fieldIds = new TreeMap<>();
    node.required("field_ids")
        .properties()
        .forEach(id -> fieldIds.put(id.getKey(), id.getValue().asInt()));
    return new LoadState.Definition(
        node.required("fingerprint").asText(),
        node.required("selection").asText(),
        texts(node.required("key")),
        columns,
        fieldIds,
        node.has("complete") ? texts(node.get("complete")) : List.copyOf(columns.keySet()),
        textsByName(node.path("masks")),
        node.has("biz_date") ? LocalDate.parse(node.get("biz_date").asText()) : null,
        textsByName(node.path("shards")));
  }

  private static Map<String, String> textsByName(JsonNode object) {
    Map<String, String> texts = new TreeMap<>();
    object.properties().forEach(entry -> texts.put(entry.getKey(), entry.getValue().asText()));
    return texts;
  }

  private static List<String> texts(JsonNode array) {
    return StreamSupport.stream(array.spliterator(), false).map(JsonNode::asText).toList();
  }
}
