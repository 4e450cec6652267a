package io.icelift.server.watch;

import io.icelift.config.Cells;
import io.icelift.settings.Setting;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;

/**
 * A file of a watched directory. Its {@code ${env:...}} and {@code ${file:...}} are never resolved,
 * as whoever writes it need not be trusted with this machine's secrets.
 */
record YamlFile(String name, byte[] content) {
  private static final int LONGEST_CODE = 255;

  Setting root() {
    return Setting.parse(name, content);
  }

  /** Trimmed; null if blank. */
  static @Nullable String text(Setting value) {
    return Cells.text(value.literal());
  }

  /** A main or sub code, which must be given. */
  static String code(Setting value) {
    String code = text(value);
    if (code == null || code.length() > LONGEST_CODE || code.matches("(?s).*\\p{Cntrl}.*")) {
      throw value.refusal("give a name of 1 to " + LONGEST_CODE + " characters, on one line.");
    }
    return code;
  }

  /** An {@code options} cell from a map or a text, with each value spelt as it was typed. */
  static @Nullable String options(Setting value) {
    if (!(value.node() instanceof MappingNode map)) {
      return text(value);
    }
    StringWriter text = new StringWriter();
    // A new node, so that its anchor stays behind.
    new Yaml().serialize(new MappingNode(map.getTag(), map.getValue(), map.getFlowStyle()), text);
    return map.getValue().isEmpty() ? null : text.toString().strip();
  }
}
