package io.icelift.config;

import static java.util.stream.Collectors.joining;

import io.icelift.error.Secrets;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** What an {@code options} cell holds, or a part of it. */
sealed interface OptionValue {
  /** As strings, numbers, booleans, lists and maps. */
  @Nullable Object toJava();

  /** An explicit null, or a key on a line of its own with nothing after its colon. */
  record Unset() implements OptionValue {
    @Override
    public @Nullable Object toJava() {
      return null;
    }
  }

  /** The text as it was typed; {@code plain} if it had no quotes. */
  record Scalar(String text, boolean plain) implements OptionValue {
    @Override
    public Object toJava() {
      if (plain && text.matches("(?i)true|false")) {
        return Boolean.valueOf(text);
      }
      if (!plain || !text.matches("-?(0|[1-9]\\d{0,99})(\\.\\d+)?([eE][-+]?\\d+)?")) {
        return text;
      }
      if (!text.matches("-?\\d+")) {
        return Double.valueOf(text);
      }
      BigInteger number = new BigInteger(text);
      if (number.bitLength() < Integer.SIZE) {
        return number.intValue();
      }
      return number.bitLength() < Long.SIZE ? number.longValue() : number;
    }
  }

  record Sequence(List<OptionValue> elements) implements OptionValue {
    @Override
    public Object toJava() {
      return elements.stream().<@Nullable Object>map(OptionValue::toJava).toList();
    }
  }

  record Mapping(Map<String, OptionValue> entries) implements OptionValue {
    @Override
    public Object toJava() {
      Map<String, @Nullable Object> map = new LinkedHashMap<>();
      entries.forEach((key, value) -> map.put(key, value.toJava()));
      return map;
    }
  }

  /**
   * Reads JSON or YAML.
   *
   * @throws IllegalArgumentException that says what to change
   */
  static OptionValue read(String text) {
    try {
      Node root = YamlNodes.composeOptions(text);
      return root == null ? new Unset() : of(root);
    } catch (UnreadableYaml e) {
      throw e.isSyntaxError()
          ? new IllegalArgumentException(
              String.valueOf(e.getMessage()).replace("valid YAML", "valid JSON or YAML"), e)
          : e;
    }
  }

  private static OptionValue of(Node node) {
    if (YamlNodes.isNull(YamlNodes.whole(node))) {
      return new Unset();
    }
    if (node instanceof ScalarNode scalar) {
      return new Scalar(scalar.getValue(), scalar.isPlain());
    }
    if (node instanceof SequenceNode list) {
      return new Sequence(list.getValue().stream().map(OptionValue::of).toList());
    }
    MappingNode map = (MappingNode) node;
    refuseBareKeys(map);
    Map<String, OptionValue> entries = new LinkedHashMap<>();
    for (NodeTuple entry : map.getValue()) {
      String key = YamlNodes.key(entry);
      if (entries.put(key, of(entry.getValueNode())) != null) {
        throw givenTwice(key);
      }
    }
    return new Mapping(entries);
  }

  static IllegalArgumentException givenTwice(String key) {
    return new IllegalArgumentException("gives " + key + " twice. Remove one.");
  }

  /** To YAML, {a:1} and the c in {a: b,c} are keys without a value. */
  private static void refuseBareKeys(MappingNode map) {
    List<String> bare = new ArrayList<>();
    for (NodeTuple entry : map.getValue()) {
      if (map.getFlowStyle() == FlowStyle.FLOW
          && entry.getValueNode() instanceof ScalarNode value
          && YamlNodes.isNull(YamlNodes.whole(value))
          && value.getValue().isEmpty()) {
        bare.add("'" + YamlNodes.key(entry) + "'");
      }
    }
    if (!bare.isEmpty()) {
      // Beside a secret's key, the bare one may be a piece of the secret.
      boolean showable =
          map.getValue().stream().map(YamlNodes::key).noneMatch(Secrets::isSecretKey);
      throw new IllegalArgumentException(
          "no value for "
              + (showable ? bare.stream().limit(3).collect(joining(", ")) : "an entry")
              + ". Write a space after each colon, a list in [ ], and a value that holds a comma in quotes.");
    }
  }
}
