package io.icelift.server.watch;

import io.icelift.settings.Setting;
import io.icelift.sql.SqlScripts;
import io.icelift.sql.SqlSyntax;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Reads SQL out of YAML, and refuses where YAML's own rules would cut some of it off. */
final class SqlText {
  private static final String REMEDY =
      "Write the SQL as a block: a | and then its lines, indented.";

  static final String TAKEN_FOR_A_KEY = "YAML takes the ': ' in this SQL for a key. " + REMEDY;

  private final List<String> lines;

  SqlText(String file) {
    // The line breaks that YAML counts.
    this.lines = List.of(file.split("\r\n|[\r\n\u0085\u2028\u2029]", -1));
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

  private @Nullable String script(Setting sql) {
    Node node = sql.node();
    if (node instanceof MappingNode) {
      throw sql.refusal(TAKEN_FOR_A_KEY);
    }
    String text = YamlFile.text(sql);
    if (node != null && text != null && sql.checked(() -> swallowsALine(node, text))) {
      throw sql.refusal(
          "YAML joins these lines, so the -- comment would hide the SQL after it. " + REMEDY);
    }
    return text;
  }

  /** As in {@code DELETE FROM t -- old rows} with its WHERE on the next line, under {@code >}. */
  private boolean swallowsALine(Node node, String text) {
    if (node instanceof ScalarNode scalar && scalar.getScalarStyle() == ScalarStyle.LITERAL) {
      return false;
    }
    String unfolded = text;
    int last = Math.min(node.getEndMark().getLine(), lines.size() - 1);
    for (int i = node.getStartMark().getLine(); i < last; i++) {
      int dashes = lines.get(i).indexOf("--");
      if (dashes >= 0) {
        String comment = lines.get(i).substring(dashes).strip();
        for (String spelling : List.of(comment, comment.replace("''", "'"))) {
          unfolded = unfolded.replaceAll("(" + Pattern.quote(spelling) + ") +(?=\\S)", "$1\n");
        }
      }
    }
    return !unfolded.equals(text) && !tokens(unfolded).equals(tokens(text));
  }

  private static String tokens(String sql) {
    return SqlScripts.normalized(sql, SqlSyntax.SPARK).replaceAll("\\s", "");
  }
}
