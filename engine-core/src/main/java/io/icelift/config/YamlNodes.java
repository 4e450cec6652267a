package io.icelift.config;

import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.ReaderException;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * The one reader of YAML. It gives a tree of nodes, in which 0123 is still the text that was typed.
 * What is broken or past a limit is refused with an {@link UnreadableYaml}, and what YAML would
 * silently misread with an {@link IllegalArgumentException}. Neither quotes any of the text.
 */
public final class YamlNodes {
  static final int DEEPEST = 50;
  static final String TOO_DEEP = "over the limit of " + DEEPEST + " levels of nesting. Flatten it.";

  private static final int MOST_ALIASES = 1000;

  /**
   * How long a kind of file may be, in characters.
   *
   * @param line SnakeYAML takes time by the square of a word's or a comment's length
   */
  public record Limits(int text, int line) {
    public static final Limits USUAL = new Limits(4 << 20, 500_000);
  }

  private YamlNodes() {}

  /** The documents that are not empty, with their merge keys left in place. */
  public static List<Node> documents(String text, Limits limits) {
    refuseLength(text, limits);
    List<Node> documents = compose(text, /* mergeKeys= */ false);
    YamlExtent.check(documents, Math.min(2L * limits.text(), 100_000 + 50L * text.length()));
    return documents;
  }

  /** The only document, with its merge keys resolved. Null for an empty text. */
  public static @Nullable Node document(String text, Limits limits) {
    // First without merging, which SnakeYAML would never finish for a map that merges itself.
    List<Node> documents = documents(text, limits);
    return only(text.contains("<<") ? compose(text, /* mergeKeys= */ true) : documents);
  }

  /** An {@code options} cell, which may be JSON and has no merge keys. Null if it is empty. */
  public static @Nullable Node composeOptions(String text) {
    // YAML takes JSON too, but for tabs between its tokens.
    return only(documents(text.startsWith("{") ? text.replace('\t', ' ') : text, Limits.USUAL));
  }

  /** A map of a file as an {@code options} cell, with each value spelt as it was typed. */
  public static String asOptions(MappingNode map) {
    DumperOptions wholeLines = new DumperOptions();
    wholeLines.setSplitLines(false);
    StringWriter text = new StringWriter();
    // A new node, so that its anchor stays behind.
    new Yaml(wholeLines)
        .serialize(new MappingNode(map.getTag(), map.getValue(), map.getFlowStyle()), text);
    return text.toString().strip();
  }

  private static void refuseLength(String text, Limits limits) {
    if (text.length() > limits.text()) {
      throw UnreadableYaml.at(
          text.substring(0, limits.text()).lines().count() - 1,
          "here the text passes its limit of " + (limits.text() >> 20) + " MiB. Split it.");
    }
    if (text.length() > limits.line()) {
      Predicate<String> fits = line -> line.length() <= limits.line();
      if (!text.lines().allMatch(fits)) {
        throw UnreadableYaml.at(
            text.lines().takeWhile(fits).count(),
            "a line of over " + limits.line() + " characters. Break it up.");
      }
    }
  }

  // No exception of the parser is chained, as its message quotes the text.
  private static List<Node> compose(String text, boolean mergeKeys) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    options.setNestingDepthLimit(DEEPEST);
    options.setMaxAliasesForCollections(MOST_ALIASES);
    options.setMergeOnCompose(mergeKeys);
    StreamReader reader = new StreamReader(text);
    try {
      Composer composer = new Composer(new ParserImpl(reader, options), new Resolver(), options);
      List<Node> documents = new ArrayList<>();
      while (composer.checkNode()) {
        documents.add(composer.getNode());
      }
      documents.removeIf(document -> isNull(document) && document.getAnchor() == null);
      return documents;
    } catch (MarkedYAMLException e) {
      throw UnreadableYaml.syntax(text, e);
    } catch (ReaderException e) {
      throw UnreadableYaml.at(
          text.substring(0, text.indexOf(e.getCodePoint()) + 1).lines().count() - 1,
          "not valid YAML, as it holds the control character U+%04X. Remove that, and save the file as UTF-8."
              .formatted(e.getCodePoint()));
    } catch (NumberFormatException e) {
      // The parser's own slip, where the text ends within an escape.
      throw UnreadableYaml.at(
          reader.getLine(), "not valid YAML. Double the backslash, and close the quote.");
    } catch (YAMLException e) {
      throw UnreadableYaml.at(
          reader.getLine(),
          "over the limit of %d levels of nesting, or of %d aliases of lists and maps. Write it more plainly."
              .formatted(DEEPEST, MOST_ALIASES));
    }
  }

  private static @Nullable Node only(List<Node> documents) {
    if (documents.size() > 1) {
      throw UnreadableYaml.at(
          documents.get(1).getStartMark().getLine(),
          "a second document starts here. Remove the --- before it.");
    }
    return documents.isEmpty() ? null : documents.get(0);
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
