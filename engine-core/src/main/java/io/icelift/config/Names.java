package io.icelift.config;

import java.util.ArrayList;
import java.util.List;

/** Lists and dotted names as people type them. Backticks or double quotes protect a name. */
public final class Names {
  // With the full-width forms that Chinese input methods type.
  private static final String LIST_SEPARATORS = ",;\n\uFF0C\uFF1B\u3001";

  private Names() {}

  /** The parts of {@code catalog.db.table}. */
  public static List<String> dotted(String text) {
    List<String> parts =
        split(text.replaceFirst("(?<!;);++$", ""), ".").stream().map(Names::unquote).toList();
    if (parts.contains("")) {
      throw new IllegalArgumentException("a part of the name is empty. Remove the stray dot.");
    }
    return parts;
  }

  /** The names in a list, without empty entries and repeats. */
  public static List<String> list(String text) {
    return terms(text).stream().map(Names::unquote).distinct().toList();
  }

  /** The entries of a list, as typed. Separators inside parentheses do not count. */
  static List<String> terms(String text) {
    return split(text, LIST_SEPARATORS).stream().filter(term -> !term.isEmpty()).toList();
  }

  public static String unquote(String name) {
    for (String quote : List.of("`", "\"")) {
      if (name.length() > 1 && name.startsWith(quote) && name.endsWith(quote)) {
        return name.substring(1, name.length() - 1).replace(quote + quote, quote);
      }
    }
    return name;
  }

  private static List<String> split(String text, String separators) {
    List<String> parts = new ArrayList<>();
    char quote = 0;
    int depth = 0;
    int start = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (quote != 0) {
        quote = c == quote ? 0 : quote;
      } else if (c == '`' || c == '"') {
        quote = c;
      } else if (c == '(' || c == ')') {
        depth += c == '(' ? 1 : -1;
      } else if (depth == 0 && separators.indexOf(c) >= 0) {
        parts.add(Cells.trim(text.substring(start, i)));
        start = i + 1;
      }
    }
    if (quote != 0) {
      throw new IllegalArgumentException("a " + quote + " is never closed. Add the closing one.");
    }
    parts.add(Cells.trim(text.substring(start)));
    return parts;
  }
}
