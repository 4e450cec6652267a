package io.icelift.authoring.files;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.icelift.config.ConfigTable;
import io.icelift.config.MainRow;
import io.icelift.config.SubRow;
import io.icelift.store.Codes;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Writes config rows as YAML that reads back exactly. SnakeYAML's emitter would put SQL with a tab
 * or a trailing space on one line, where Git cannot compare it.
 */
final class YamlWriter {
  // What YAML forbids, or takes for a line break or a byte-order mark.
  private static final String ESCAPED =
      "\\p{Cc}\\p{Cs}\\x{2028}\\x{2029}\\x{FEFF}\\x{FFFE}\\x{FFFF}";
  private static final Pattern UNFIT_FOR_A_LINE = Pattern.compile("[" + ESCAPED + "]");
  private static final Pattern UNFIT_FOR_A_BLOCK = Pattern.compile("[" + ESCAPED + "&&[^\\n\\t]]");
  private static final Pattern UNFIT_FOR_QUOTES = Pattern.compile("[\"\\\\" + ESCAPED + "]");
  private static final Pattern PLAIN =
      Pattern.compile(
          "0|-?[1-9]\\d{0,8}|(?!(?i:null|true|false|yes|no|on|off|y|n)$|.*: )[\\p{L}_][\\p{L}\\p{N}_ .,:;()/*<>=?&'$+-]*+(?<![ :])");

  private final StringBuilder text = new StringBuilder();

  private YamlWriter() {}

  static String write(ConfigRows rows) {
    YamlWriter yaml = new YamlWriter();
    if (!rows.datasources().isEmpty()) {
      yaml.text.append(ConfigYaml.DATASOURCES).append(":\n");
      rows.datasources().forEach(row -> yaml.entry("  ", ConfigTable.DATASOURCE, row));
    }
    yaml.text.append(ConfigYaml.TASKS).append(rows.mains().isEmpty() ? ": []\n" : ":\n");
    Map<String, List<SubRow>> subs =
        rows.subs().stream().collect(groupingBy(row -> Codes.fold(row.mainCode())));
    for (MainRow main : rows.mains()) {
      yaml.entry("  ", ConfigTable.MAIN, main);
      List<SubRow> own = subs.getOrDefault(Codes.fold(main.mainCode()), List.of());
      yaml.text.append("    ").append(ConfigYaml.SUBS).append(own.isEmpty() ? ": []\n" : ":\n");
      own.forEach(sub -> yaml.entry("      ", ConfigTable.SUB, sub));
    }
    return yaml.text.toString();
  }

  private <R extends Record> void entry(String indent, ConfigTable<R> table, R row) {
    for (String column : table.columns()) {
      String cell = table.cell(row, column);
      boolean first = column.equals(table.codeColumn());
      if (first
          || !(column.equals("main_code") || Objects.equals(cell, table.defaults().get(column)))) {
        text.append(indent).append(first ? "- " : "  ").append(column).append(": ");
        text.append(cell == null ? "null" : scalar(cell, indent + "    ")).append('\n');
      }
    }
  }

  private static String scalar(String cell, String indent) {
    if (PLAIN.matcher(cell).matches()) {
      return cell;
    }
    if (!UNFIT_FOR_A_LINE.matcher(cell).find()) {
      return "'" + cell.replace("'", "''") + "'";
    }
    if (cell.contains("\n") && !cell.isBlank() && !UNFIT_FOR_A_BLOCK.matcher(cell).find()) {
      return block(cell, indent);
    }
    return '"'
        + UNFIT_FOR_QUOTES
            .matcher(cell)
            .replaceAll(match -> Matcher.quoteReplacement(escape(match.group().charAt(0))))
        + '"';
  }

  private static String block(String cell, String indent) {
    String ending = cell.endsWith("\n\n") ? "+" : cell.endsWith("\n") ? "" : "-";
    String depth = Character.isWhitespace(cell.charAt(0)) ? "2" : "";
    return cell.lines()
        .map(line -> line.isEmpty() ? "" : indent + line)
        .collect(joining("\n", "|" + depth + ending + "\n", ""));
  }

  private static String escape(char c) {
    return switch (c) {
      case '"', '\\' -> "\\" + c;
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u" + HexFormat.of().toHexDigits(c);
    };
  }
}
