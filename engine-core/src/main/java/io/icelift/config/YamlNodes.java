package io.icelift.config;

import java.io.StringReader;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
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

  public static final int MOST_CHARACTERS = 3 << 20;

  private static final Pattern NO_BREAK_SPACE_IN_SYNTAX = Pattern.compile("(^ *-?|:)\u00A0");

  private YamlNodes() {}

  /**
   * Null for an empty text.
   *
   * @throws org.yaml.snakeyaml.error.YAMLException whose message may quote the text
   */
  public static @Nullable Node compose(String text, boolean mergeKeys) {
    return compose(text, mergeKeys, MOST_CHARACTERS);
  }

  /** As {@link #compose}, of an {@code options} cell, which may be JSON. */
  public static @Nullable Node composeOptions(String text) {
    // YAML takes JSON too, but for tabs between its tokens.
    return compose(text.startsWith("{") ? text.replace('\t', ' ') : text, /* mergeKeys= */ false);
  }

  /** With another limit than {@link #MOST_CHARACTERS}. */
  public static @Nullable Node compose(String text, boolean mergeKeys, int mostCharacters) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(mostCharacters);
    options.setMergeOnCompose(mergeKeys);
    return new Yaml(options).compose(new StringReader(text));
  }

  /** Where a syntax error is, and what to do about it. */
  public static String explain(String text, MarkedYAMLException error) {
    int line = error.getProblemMark().getLine();
    int opened = error.getContextMark() == null ? line : error.getContextMark().getLine();
    return "line %d, column %d: not valid YAML%s. %s"
        .formatted(
            line + 1,
            error.getProblemMark().getColumn() + 1,
            opened == line ? "" : " (in what starts on line " + (opened + 1) + ")",
            remedy(text, line));
  }

  private static String remedy(String text, int line) {
    String found = text.lines().skip(line).findFirst().orElse("");
    if (found.contains("\t")) {
      return "Replace the tabs with spaces.";
    }
    if (found.startsWith("```")) {
      return "Remove the ``` lines around it.";
    }
    // The parser stumbles only further on, so the cause may be on any line before.
    List<String> lines = text.lines().limit(line + 1L).toList();
    return IntStream.range(0, lines.size())
        .filter(i -> NO_BREAK_SPACE_IN_SYNTAX.matcher(lines.get(i)).find())
        .mapToObj(i -> "Replace the no-break space on line " + (i + 1) + " with a plain one.")
        .findFirst()
        .orElse(
            "Check the indentation and brackets, and put quotes around a value that holds ${...} or any of : # * & ! @ % [ ].");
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
