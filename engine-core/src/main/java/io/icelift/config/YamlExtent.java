package io.icelift.config;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.stream.Stream;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Measures YAML as if its aliases were written out: a few aliases of aliases can stand for billions
 * of values. What passes can be walked without further guards.
 */
final class YamlExtent {
  private record Extent(long size, int depth) {}

  private final IdentityHashMap<Node, Extent> anchored = new IdentityHashMap<>();
  private final long mostCharacters;

  private YamlExtent(long mostCharacters) {
    this.mostCharacters = mostCharacters;
  }

  static void check(List<Node> documents, long mostCharacters) {
    new YamlExtent(mostCharacters).sum(documents);
  }

  private Extent sum(List<Node> nodes) {
    long size = 1;
    int depth = 0;
    for (Node node : nodes) {
      Extent extent = of(node);
      size += extent.size();
      depth = Math.max(depth, extent.depth());
      if (size > mostCharacters) {
        throw refusal(
            node, "aliases unfold into too much text. Write the parts out, or split the file.");
      }
      if (depth > YamlNodes.DEEPEST) {
        throw refusal(node, YamlNodes.TOO_DEEP);
      }
    }
    return new Extent(size, depth + 1);
  }

  private Extent of(Node node) {
    if (node instanceof ScalarNode scalar) {
      return new Extent(1L + scalar.getValue().length(), 0);
    }
    if (node.isTwoStepsConstruction()) {
      throw refusal(node, "this holds an alias of itself. Remove that.");
    }
    Extent extent = anchored.get(node);
    if (extent == null) {
      extent = sum(children(node));
      if (node.getAnchor() != null) {
        anchored.put(node, extent);
      }
    }
    return extent;
  }

  private static List<Node> children(Node node) {
    return node instanceof MappingNode map
        ? map.getValue().stream()
            .flatMap(entry -> Stream.of(entry.getKeyNode(), entry.getValueNode()))
            .toList()
        : ((SequenceNode) node).getValue();
  }

  private static UnreadableYaml refusal(Node node, String message) {
    return UnreadableYaml.at(node.getStartMark().getLine(), message);
  }
}
