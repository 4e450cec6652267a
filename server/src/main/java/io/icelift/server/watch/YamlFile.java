package io.icelift.server.watch;

import io.icelift.config.Cells;
import io.icelift.config.TextFiles;
import io.icelift.config.YamlNodes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.settings.Setting;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;

/**
 * A file of a watched directory. Its {@code ${env:...}} and {@code ${file:...}} are never resolved,
 * as whoever writes it need not be trusted with this machine's secrets.
 */
record YamlFile(String name, byte[] content) {
  private static final int LONGEST_CODE = 255;

  Setting root() {
    return Setting.parse(name, source(), YamlNodes.Limits.USUAL);
  }

  String source() {
    try {
      return TextFiles.decode(name, content);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(Fault.USAGE, String.valueOf(e.getMessage()), e);
    }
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
    return map.getValue().isEmpty() ? null : YamlNodes.asOptions(map);
  }
}
