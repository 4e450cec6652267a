package io.icelift.lake.declared;

import static java.util.Objects.requireNonNull;

import io.icelift.config.Cells;
import io.icelift.config.YamlNodes;
import io.icelift.error.Excerpts;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import io.icelift.load.Columns;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.ValidationException;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A place in a table's YAML, whether or not anything is written there. */
final class Place {
  private final String file;
  private final String key;
  private final int line;
  private final int depth;
  private final @Nullable Node node;

  private Place(String file, String key, int line, int depth, @Nullable Node node) {
    this.file = file;
    this.key = key;
    this.line = line;
    this.depth = depth;
    this.node = node == null || YamlNodes.isNull(node) ? null : node;
  }

  /** The documents that are not empty. */
  static List<Place> documents(TableFile file, List<Node> documents) {
    return documents.stream()
        .map(node -> new Place(file.name(), "", lineOf(node), 0, node))
        .filter(Place::isPresent)
        .toList();
  }

  boolean isPresent() {
    return node != null;
  }

  boolean isMap() {
    return node instanceof MappingNode;
  }

  Node node() {
    return requireNonNull(node);
  }

  /** The entries of a map that may have only these keys. Asked for any of them, it has a place. */
  Function<String, Place> fields(String... keys) {
    List<String> known = List.of(keys);
    Map<String, Place> entries = entries();
    entries.forEach(
        (name, value) -> {
          if (!known.contains(name)) {
            boolean cut =
                !value.isPresent()
                    && node instanceof MappingNode map
                    && map.getFlowStyle() == DumperOptions.FlowStyle.FLOW;
            throw value.refusal(
                "not a known key. "
                    + Suggestions.forName(name, known)
                    + (cut
                        ? " Write a space after each colon, and quotes around a value that holds a comma."
                        : ""));
          }
        });
    return name -> entries.getOrDefault(name, new Place(file, name, line, depth + 1, null));
  }

  Map<String, Place> entries() {
    Map<String, Place> entries = new LinkedHashMap<>();
    if (node == null) {
      return entries;
    }
    if (!(node instanceof MappingNode map)) {
      throw refusal("write a map of 'key: value' entries, with a space after each colon.");
    }
    List<Place> merged = new ArrayList<>();
    Iterator<NodeTuple> tuples = map.getValue().iterator();
    while (tuples.hasNext()) {
      NodeTuple tuple = tuples.next();
      String name = checked(() -> YamlNodes.key(tuple));
      Node value =
          name.equals("type") ? rejoined(tuple.getValueNode(), tuples) : tuple.getValueNode();
      Place place = child(name, lineOf(tuple.getKeyNode()), value);
      if (tuple.getKeyNode().getTag().equals(Tag.MERGE)) {
        merged.addAll(place.elements());
        continue;
      }
      Place first = entries.putIfAbsent(name, place);
      if (first != null) {
        throw place.refusal(
            "already given on line "
                + first.line
                + (depth == 0 ? ". Put a line of --- between two tables." : ". Remove one."));
      }
    }
    merged.forEach(other -> other.entries().forEach(entries::putIfAbsent));
    return entries;
  }

  /** A single value counts as a list of one. */
  List<Place> elements() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(element -> child(key, lineOf(element), element)).toList();
    }
    return node == null ? List.of() : List.of(this);
  }

  @Nullable String text() {
    if (node != null && !(node instanceof ScalarNode)) {
      throw refusal("write a single value, in quotes if it starts with a bracket.");
    }
    return node == null ? null : ((ScalarNode) node).getValue();
  }

  /** Without outer spaces. */
  String requiredText() {
    String text = Cells.text(text());
    if (text == null) {
      throw refusal("is missing or empty. Give it a value.");
    }
    return text;
  }

  boolean flag(boolean otherwise) {
    return !isPresent()
        ? otherwise
        : switch (Columns.fold(requiredText())) {
          case "true", "yes", "on" -> true;
          case "false", "no", "off" -> false;
          default -> throw refusal("write true or false.");
        };
  }

  /** Gives this place to what a parser, or Iceberg, refuses. */
  <T> T checked(Supplier<T> step) {
    try {
      return step.get();
    } catch (IllegalArgumentException | ValidationException | UnsupportedOperationException e) {
      throw refusal(String.valueOf(e.getMessage()).replaceFirst("(?<![.?])$", "."));
    }
  }

  IceliftException refusal(String message) {
    String shown = Excerpts.cut(key, 60);
    return new IceliftException(
        Fault.CONFIG, this + ": " + (key.isEmpty() ? "" : shown + ": ") + message);
  }

  @Override
  public String toString() {
    return file + ", line " + line;
  }

  private Place child(String name, int at, Node value) {
    Place place = new Place(file, name, at, depth + 1, value);
    place.checked(() -> YamlNodes.whole(value));
    return place;
  }

  /** Between braces, YAML cuts an unquoted decimal(10,2) or map&lt;a,b&gt; into several entries. */
  private static Node rejoined(Node value, Iterator<NodeTuple> following) {
    if (!(value instanceof ScalarNode start) || !start.isPlain()) {
      return value;
    }
    StringBuilder text = new StringBuilder(start.getValue());
    long open = openBrackets(start.getValue());
    while (open > 0 && following.hasNext()) {
      NodeTuple next = following.next();
      if (next.getKeyNode() instanceof ScalarNode name
          && next.getValueNode() instanceof ScalarNode rest) {
        String part = name.getValue() + (rest.getValue().isEmpty() ? "" : ":" + rest.getValue());
        text.append(',').append(part);
        open += openBrackets(part);
      } else {
        return value;
      }
    }
    return open != 0
        ? value
        : new ScalarNode(
            start.getTag(),
            text.toString(),
            start.getStartMark(),
            start.getEndMark(),
            start.getScalarStyle());
  }

  private static long openBrackets(String text) {
    return text.chars().map(c -> c == '(' || c == '<' ? 1 : c == ')' || c == '>' ? -1 : 0).sum();
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
