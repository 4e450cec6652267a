package io.icelift.config;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.error.MarkedYAMLException;

/** Where a text cannot be read as YAML, and why. It quotes nothing, as that may be a password. */
public final class UnreadableYaml extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;
  private static final Pattern NO_BREAK_SPACE_IN_SYNTAX = Pattern.compile("(^ *-?|:)\u00A0");

  private final boolean isSyntaxError;

  private UnreadableYaml(String message, boolean isSyntaxError) {
    super(message);
    this.isSyntaxError = isSyntaxError;
  }

  /** Takes a line that is counted from 0. */
  static UnreadableYaml at(long line, String causeAndRemedy) {
    return new UnreadableYaml("line " + (line + 1) + ": " + causeAndRemedy, false);
  }

  static UnreadableYaml syntax(String text, MarkedYAMLException error) {
    int line = error.getProblemMark().getLine();
    int opened = error.getContextMark() == null ? line : error.getContextMark().getLine();
    return new UnreadableYaml(
        "line %d, column %d: not valid YAML%s. %s"
            .formatted(
                line + 1,
                error.getProblemMark().getColumn() + 1,
                opened == line ? "" : " (in what starts on line " + (opened + 1) + ")",
                remedy(text, line)),
        true);
  }

  /** False where the text is past a limit. */
  public boolean isSyntaxError() {
    return isSyntaxError;
  }

  public String in(String file) {
    return file + ", " + getMessage();
  }

  private static String remedy(String text, int line) {
    String found = text.lines().skip(line).findFirst().orElse("");
    if (found.contains("\t")) {
      return "Replace the tabs with spaces.";
    }
    if (found.startsWith("```")) {
      return "Remove the ``` lines around it.";
    }
    if (found.matches(".*\"[A-Za-z]:\\\\.*")) {
      return "Between double quotes, a backslash starts an escape. Put single quotes around the path.";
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
}
