package io.icelift.config;

import java.io.StringReader;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Reads YAML as a tree of nodes, in which 0123 is still the text that was typed. What YAML would
 * silently misread is refused with an {@link IllegalArgumentException} that quotes none of the
 * text.
 */
public final class YamlNodes {
  /** Maps nest no deeper, which also ends an alias that refers to itself. */
  public static final int DEEPEST = 20;

  private YamlNodes() {}

  /**
   * Null for an empty text.
   *
   * @throws org.yaml.snakeyaml.error.YAMLException whose message may quote the text
   */
  public static @Nullable Node compose(String text, boolean mergeKeys) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(mergeKeys);
    return new Yaml(options).compose(new StringReader(text));
  }

  public static boolean isNull(Node node) {
    return node.getTag().equals(Tag.NULL);
  }

  public static String key(NodeTuple entry) {
    if (!(entry.getKeyNode() instanceof ScalarNode key)) {
      throw new IllegalArgumentException("a key is a list or a map. Write a plain name.");
    }
    return key.getValue();
  }

  /**
   * YAML takes an unquoted !abc or &amp;abc for a tag or an anchor, and drops it from the value.
   */
  public static Node whole(Node value) {
    if (!value.getTag().startsWith(Tag.PREFIX)) {
      throw new IllegalArgumentException("put quotes around a value that starts with !.");
    }
    if (isNull(value) && value.getAnchor() != null) {
      throw new IllegalArgumentException("put quotes around a value that starts with &.");
    }
    return value;
  }
}
