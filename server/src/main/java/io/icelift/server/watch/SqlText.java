package io.icelift.server.watch;

import io.icelift.config.YamlNodes;
import io.icelift.settings.Setting;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads SQL out of YAML, and refuses where YAML's own rules would cut some of it off. */
final class SqlText {
  private static final String REMEDY =
      "Write the SQL as a block: a | and then its lines, indented.";

  static final String TAKEN_FOR_A_KEY = "YAML takes the ': ' in this SQL for a key. " + REMEDY;

  // YAML's marks count code points.
  private final int[] file;
  private final Set<Node> examined = Collections.newSetFromMap(new IdentityHashMap<>());

  SqlText(String file) {
    this.file = file.codePoints().toArray();
  }

  /** A script as it stands, or the statements of a list as one script. Null if nothing is given. */
  @Nullable String of(Setting sql) {
    if (!(sql.node() instanceof SequenceNode)) {
      return script(sql);
    }
    List<String> statements = new ArrayList<>();
    for (Setting element : sql.elements()) {
      String script = script(element);
      if (script == null) {
        throw element.refusal("the entry is empty. Write a statement, or remove it.");
      }
      statements.addAll(element.checked(() -> SqlScripts.statements(script)));
    }
    return statements.isEmpty() ? null : String.join(";\n", statements);
  }

  /** Whether the file stops in a value that no line end, quote, bracket or semicolon closes. */
  boolean endsInsideAValue(Node node) {
    if (node instanceof ScalarNode value) {
      int end = value.getEndMark().getIndex();
      return file[file.length - 1] != '\n'
          && new String(file, end, file.length - end).isBlank()
          && value.getScalarStyle() != ScalarStyle.SINGLE_QUOTED
          && value.getScalarStyle() != ScalarStyle.DOUBLE_QUOTED
          && !value.getValue().strip().endsWith(";");
    }
    List<Node> children = List.of();
    if (node instanceof SequenceNode list && list.getFlowStyle() == FlowStyle.BLOCK) {
      children = list.getValue();
    } else if (node instanceof MappingNode map && map.getFlowStyle() == FlowStyle.BLOCK) {
      children = map.getValue().stream().map(NodeTuple::getValueNode).toList();
    }
    // A merge key puts earlier nodes among them.
    return children.stream()
        .max(Comparator.comparingInt(child -> child.getStartMark().getIndex()))
        .filter(this::endsInsideAValue)
        .isPresent();
  }

  private @Nullable String script(Setting sql) {
    Node node = sql.node();
    if (node instanceof MappingNode) {
      throw sql.refusal(TAKEN_FOR_A_KEY);
    }
    String text = YamlFile.text(sql);
    if (node instanceof ScalarNode scalar
        && examined.add(scalar)
        && sql.checked(() -> swallowsALine(scalar))) {
      throw sql.refusal(
          "YAML joins these lines, so the -- comment would hide the SQL after it. " + REMEDY);
    }
    return text;
  }

  /** As in {@code DELETE FROM t -- old rows} with its WHERE on the next line, under {@code >}. */
  private boolean swallowsALine(ScalarNode sql) {
    if (sql.getScalarStyle() == ScalarStyle.LITERAL || !sql.getValue().contains("--")) {
      return false;
    }
    int start = sql.getStartMark().getIndex();
    String source = new String(file, start, sql.getEndMark().getIndex() - start);
    // YAML keeps a line break that a blank line follows. An escaped one is not meant to be kept.
    String lineBreak =
        sql.getScalarStyle() == ScalarStyle.DOUBLE_QUOTED ? "(?<![\\\\\r])\\R" : "\\R";
    return YamlNodes.document(source.replaceAll(lineBreak, "\n\n"), YamlNodes.Limits.USUAL)
            instanceof ScalarNode unfolded
        && !tokens(unfolded.getValue()).equals(tokens(sql.getValue()));
  }

  private static String tokens(String sql) {
    return SqlScripts.normalized(sql, SqlSyntax.SPARK).replaceAll("\\s", "");
  }
}
