package io.icelift.settings;

import io.icelift.config.Cells;
import io.icelift.config.SecretReferences;
import io.icelift.config.TextFiles;
import io.icelift.config.UnreadableYaml;
import io.icelift.config.YamlNodes;
import io.icelift.config.YamlNodes.Limits;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Secrets;
import io.icelift.error.Suggestions;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * A place in a YAML file, whether or not anything is written there. It reads YAML's node tree,
 * where 0123 is still the text that was typed and every value knows its line.
 */
public final class Setting {

  private final String file;
  private final List<String> path;
  private final int line;
  private final @Nullable Node node;

  private Setting(String file, List<String> path, int line, @Nullable Node node) {
    this.file = file;
    this.path = path;
    this.line = line;
    this.node = node == null || YamlNodes.isNull(node) ? null : node;
  }

  static Setting read(Path file) {
    try {
      return parse(file.toString(), TextFiles.read(file, Limits.USUAL.text()), Limits.USUAL);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(Fault.USAGE, String.valueOf(e.getMessage()), e);
    }
  }

  /**
   * The top of a file.
   *
   * @param file how messages name it
   */
  public static Setting parse(String file, String text, Limits limits) {
    try {
      return new Setting(file, List.of(), 1, YamlNodes.document(text, limits));
    } catch (UnreadableYaml e) {
      throw new IceliftException(Fault.USAGE, e.in(file));
    }
  }

  public Setting get(String key) {
    return entries().getOrDefault(key, child(key, line, null));
  }

  /** Refuses every other key. */
  public Setting allowing(String... keys) {
    List<String> known = List.of(keys);
    entries()
        .forEach(
            (key, value) -> {
              // In {password:abc} or {password: a,bc}, YAML takes some of the password for a key.
              if (!known.contains(key)
                  && (!key.matches("[\\w.-]+")
                      || (value.node == null && known.contains("password")))) {
                throw new Setting(file, path, value.line, null)
                    .refusal(
                        "an entry is not one of "
                            + String.join(", ", known)
                            + ". Write a space after each colon, and quotes around a value that holds a comma.");
              }
              if (!known.contains(key)) {
                throw value.refusal("not a known setting. " + Suggestions.forName(key, known));
              }
            });
    return this;
  }

  public Map<String, Setting> entries() {
    Map<String, Setting> entries = new LinkedHashMap<>();
    if (node == null) {
      return entries;
    }
    if (!(node instanceof MappingNode map)) {
      throw refusal("write a map of 'key: value' entries, with a space after each colon.");
    }
    for (NodeTuple tuple : map.getValue()) {
      String key = checked(() -> YamlNodes.key(tuple));
      putOnce(entries, key, child(key, lineOf(tuple.getKeyNode()), tuple.getValueNode()));
    }
    return entries;
  }

  /** The entries, with the keys of nested maps joined by dots. */
  Map<String, Setting> flattened() {
    Map<String, Setting> leaves = new LinkedHashMap<>();
    entries()
        .forEach(
            (key, value) -> {
              if (value.node instanceof MappingNode) {
                value.flattened().forEach((rest, leaf) -> putOnce(leaves, key + "." + rest, leaf));
              } else {
                putOnce(leaves, key, value);
              }
            });
    return leaves;
  }

  /** A single value counts as a list of one. */
  public List<Setting> elements() {
    if (node instanceof SequenceNode list) {
      return list.getValue().stream()
          .map(element -> holding(path, lineOf(element), element))
          .toList();
    }
    return node == null ? List.of() : List.of(this);
  }

  @Nullable String text() {
    String text = resolved(SecretReferences::resolve);
    if (text != null) {
      Secrets.registerFromUrl(text);
    }
    return text;
  }

  /**
   * The text with its references left as they are, for files that others than the operator write.
   */
  public @Nullable String literal() {
    return resolved(UnaryOperator.identity());
  }

  /**
   * What a parser makes of the trimmed {@link #text}; null if that is blank.
   *
   * @param parser refuses by throwing an {@link IllegalArgumentException}
   */
  <T> @Nullable T parsed(Function<String, T> parser) {
    String text = Cells.text(text());
    return text == null ? null : checked(() -> parser.apply(text));
  }

  /** Null where nothing is given. */
  public @Nullable Node node() {
    return node;
  }

  public int line() {
    return line;
  }

  @Nullable String secret() {
    return resolved(SecretReferences::resolveSecret);
  }

  public IceliftException refusal(String message) {
    return new IceliftException(
        Fault.USAGE,
        file
            + ", line "
            + line
            + ": "
            + (path.isEmpty() ? "" : String.join(".", path) + ": ")
            + message);
  }

  private @Nullable String resolved(UnaryOperator<String> resolver) {
    if (node == null) {
      return null;
    }
    if (!(node instanceof ScalarNode scalar)) {
      throw refusal("write a single value, in quotes if it starts with a bracket.");
    }
    return checked(() -> resolver.apply(scalar.getValue()));
  }

  /** Turns an {@link IllegalArgumentException} into a {@link #refusal}. */
  public <T> T checked(Supplier<T> reading) {
    try {
      return reading.get();
    } catch (IllegalArgumentException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private Setting child(String key, int at, @Nullable Node value) {
    return holding(Stream.concat(path.stream(), Stream.of(key)).toList(), at, value);
  }

  private Setting holding(List<String> place, int at, @Nullable Node value) {
    Setting setting = new Setting(file, place, at, value);
    if (value != null) {
      setting.checked(() -> YamlNodes.whole(value));
    }
    return setting;
  }

  private static void putOnce(Map<String, Setting> entries, String key, Setting value) {
    Setting first = entries.putIfAbsent(key, value);
    if (first != null) {
      throw value.refusal("already given on line " + first.line + ". Remove one.");
    }
  }

  private static int lineOf(Node node) {
    return node.getStartMark().getLine() + 1;
  }
}
