package io.icelift.server.privilege;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import io.icelift.config.Cells;
import io.icelift.config.Names;
import io.icelift.config.SecretReferences;
import io.icelift.config.UnreadableYaml;
import io.icelift.config.YamlNodes;
import io.icelift.error.IceliftException;
import io.icelift.lake.declared.TableFile;
import io.icelift.lake.declared.TableYaml;
import io.icelift.store.Codes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * Finds what options and declared tables may not say for an editor. It reads with the parsers of a
 * run: what another parser gave up on would go unjudged.
 */
public final class ReservedYaml {
  // Parquet and Hadoop are given a table's properties too, so other families can name classes.
  private static final Pattern PLAIN_PROPERTY =
      Pattern.compile("(?s)(?:write|read|commit|history|gc|compatibility)\\..*|[^.]*");
  private static final Pattern PLACE_OR_CLASS =
      Pattern.compile("(?i)path|location|impl\\b|class\\b");

  /** A key or a value, with the top-level key that it stands under. */
  private record Scalar(String under, boolean isKey, String text) {
    boolean isProperty() {
      return isKey && under.contains("properties");
    }
  }

  private ReservedYaml() {}

  /** Of the YAML of declared tables, in any number of documents. */
  public static Optional<String> inTables(String yaml) {
    try {
      return property(
          scalars(TableYaml.documents(new TableFile("", yaml)), "table_properties"::equals));
    } catch (IceliftException unreadable) {
      // The reader of tables refuses it, and explains.
      return Optional.empty();
    }
  }

  /** Of an {@code options} cell, but for its {@link #references}. */
  static Optional<String> inOptions(@Nullable String cell) {
    List<Scalar> scalars = options(cell);
    return property(scalars)
        .or(
            () ->
                scalars.stream()
                    .filter(
                        it -> !it.isKey() && Set.of("replace_where", "checks").contains(it.under()))
                    .flatMap(it -> ReservedSql.inOption(it.text()).stream())
                    .findFirst());
  }

  /** The references to secrets in an {@code options} cell, each with the option that has it. */
  static Set<String> references(@Nullable String cell) {
    return options(cell).stream()
        .flatMap(
            it -> SecretReferences.in(it.text()).stream().map(found -> it.under() + ": " + found))
        .collect(toSet());
  }

  private static List<Scalar> options(@Nullable String cell) {
    String text = requireNonNullElse(Cells.text(cell), "");
    try {
      return scalars(Stream.ofNullable(YamlNodes.composeOptions(text)).toList(), option -> true);
    } catch (UnreadableYaml unreadable) {
      // A run has the same parser, and refuses it.
      return List.of();
    }
  }

  private static Optional<String> property(List<Scalar> scalars) {
    return scalars.stream()
        .filter(Scalar::isProperty)
        .map(it -> Names.unquote(Cells.trim(it.text())))
        .filter(key -> !PLAIN_PROPERTY.matcher(key).matches() || PLACE_OR_CLASS.matcher(key).find())
        .map(key -> "the table property " + key + " can name a path or a class")
        .findFirst();
  }

  private static List<Scalar> scalars(List<Node> documents, Predicate<String> wanted) {
    List<Scalar> scalars = new ArrayList<>();
    Set<Node> roots = identitySet();
    Map<String, Set<Node>> seen = new HashMap<>();
    Deque<Node> pending = new ArrayDeque<>(documents);
    while (!pending.isEmpty()) {
      Node root = pending.remove();
      if (root instanceof SequenceNode list && roots.add(root)) {
        pending.addAll(list.getValue());
      } else if (root instanceof MappingNode map && roots.add(root)) {
        for (NodeTuple entry : map.getValue()) {
          String under =
              entry.getKeyNode() instanceof ScalarNode key ? Codes.fold(key.getValue()) : "";
          if (entry.getKeyNode().getTag().equals(Tag.MERGE)) {
            pending.add(entry.getValueNode());
          }
          if (wanted.test(under)) {
            collect(
                entry.getValueNode(),
                under,
                false,
                seen.computeIfAbsent(under, unused -> identitySet()),
                scalars);
          }
        }
      }
    }
    return scalars;
  }

  private static Set<Node> identitySet() {
    return Collections.newSetFromMap(new IdentityHashMap<>());
  }

  private static void collect(
      Node node, String under, boolean isKey, Set<Node> seen, List<Scalar> into) {
    if (node instanceof ScalarNode scalar) {
      into.add(new Scalar(under, isKey, scalar.getValue()));
    } else if (seen.add(node)) {
      if (node instanceof SequenceNode list) {
        list.getValue().forEach(element -> collect(element, under, isKey, seen, into));
      } else if (node instanceof MappingNode map) {
        for (NodeTuple entry : map.getValue()) {
          collect(entry.getKeyNode(), under, true, seen, into);
          collect(entry.getValueNode(), under, false, seen, into);
        }
      }
    }
  }
}
