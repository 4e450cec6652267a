package io.icelift.lake;

import io.icelift.config.TaskKey;
import io.icelift.state.StateFormat;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.shaded.com.fasterxml.jackson.core.JsonProcessingException;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.JsonNode;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.node.ArrayNode;
import org.apache.iceberg.shaded.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * The JSON of a list of steps. Their states mostly share one long definition, which is written
 * once.
 */
final class StepFormat {
  private static final String DEFINITION = "definition";

  private final List<JsonNode> definitions = new ArrayList<>();

  private StepFormat() {}

  static String write(List<Step> steps) {
    StepFormat format = new StepFormat();
    ObjectNode root = JsonUtil.mapper().createObjectNode();
    format.write(steps, root.putArray("steps"));
    root.putArray("definitions").addAll(format.definitions);
    return root.toString();
  }

  /** Gives none for text that is missing or damaged, which must not stop a load. */
  static List<Step> read(@Nullable String json) {
    if (json == null) {
      return List.of();
    }
    try {
      JsonNode root = parse(json);
      StepFormat format = new StepFormat();
      root.required("definitions").forEach(format.definitions::add);
      return format.steps(root.required("steps"));
    } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
      return List.of();
    }
  }

  private void write(List<Step> steps, ArrayNode array) {
    for (Step step : steps) {
      ObjectNode node = array.addObject().put("id", step.id());
      write(step.origin(), node);
      write(step.before(), node.putObject("before"));
      write(step.after(), node.putObject("after"));
      ObjectNode states = node.putObject("states");
      step.states()
          .forEach((property, state) -> states.set(property, state.map(this::toJson).orElse(null)));
      Step.Undid undid = step.undid();
      if (undid != null) {
        ObjectNode first = node.putObject("undid").put("undo", undid.isOfUndo());
        write(undid.first(), first);
        write(undid.displaced(), first.putArray("displaced"));
      }
    }
  }

  private static void write(CommitOrigin origin, ObjectNode node) {
    node.put("run_id", origin.runId())
        .put("config_version", origin.configVersion())
        .put("main", origin.task().mainCode())
        .put("sub", origin.task().subCode())
        .put("at_ms", origin.at().toEpochMilli());
  }

  private static void write(Step.Version version, ObjectNode node) {
    node.put("snapshot", version.snapshotId())
        .put("schema", version.schemaId())
        .put("spec", version.specId());
  }

  private JsonNode toJson(StateFormat.Stored stored) {
    ObjectNode state = (ObjectNode) parse(StateFormat.write(stored.state(), stored.loadId(), null));
    JsonNode definition = state.get(DEFINITION);
    if (definition != null) {
      if (!definitions.contains(definition)) {
        definitions.add(definition);
      }
      state.put(DEFINITION, definitions.indexOf(definition));
    }
    return state;
  }

  private List<Step> steps(JsonNode array) {
    List<Step> steps = new ArrayList<>();
    for (JsonNode node : array) {
      Map<String, Optional<StateFormat.Stored>> states = new TreeMap<>();
      node.required("states")
          .properties()
          .forEach(state -> states.put(state.getKey(), state(state.getValue())));
      JsonNode undid = node.get("undid");
      steps.add(
          new Step(
              node.required("id").asText(),
              origin(node),
              version(node.required("before")),
              version(node.required("after")),
              states,
              undid == null
                  ? null
                  : new Step.Undid(
                      origin(undid),
                      undid.required("undo").asBoolean(),
                      steps(undid.required("displaced")))));
    }
    return steps;
  }

  private Optional<StateFormat.Stored> state(JsonNode node) {
    if (!(node instanceof ObjectNode state)) {
      return Optional.empty();
    }
    if (state.has(DEFINITION)) {
      state.set(DEFINITION, definitions.get(state.get(DEFINITION).asInt()));
    }
    return Optional.of(StateFormat.read(state.toString()));
  }

  private static CommitOrigin origin(JsonNode node) {
    return new CommitOrigin(
        node.required("run_id").asText(),
        node.required("config_version").asLong(),
        new TaskKey(node.required("main").asText(), node.required("sub").asText()),
        Instant.ofEpochMilli(node.required("at_ms").asLong()));
  }

  private static Step.Version version(JsonNode node) {
    return new Step.Version(
        node.hasNonNull("snapshot") ? node.get("snapshot").asLong() : null,
        node.required("schema").asInt(),
        node.required("spec").asInt());
  }

  private static JsonNode parse(String json) {
    try {
      return JsonUtil.mapper().readTree(json);
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException("it is not valid JSON", e);
    }
  }
}
