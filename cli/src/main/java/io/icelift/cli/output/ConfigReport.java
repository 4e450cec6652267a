package io.icelift.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.icelift.authoring.ConfigHistory;
import io.icelift.authoring.DiffLine;
import io.icelift.authoring.EditResult;
import io.icelift.authoring.RowDiff;
import io.icelift.authoring.files.ConfigExport;
import io.icelift.check.Words;
import io.icelift.server.ResultJson;
import io.icelift.store.VersionEntry;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Config versions, their differences and the outcome of an edit, as text. */
public final class ConfigReport {
  private static final int CONTEXT_LINES = 3;

  private ConfigReport() {}

  public static String of(ConfigHistory.Listing listing, ZoneId zone) {
    Table table =
        Table.of(
                "version",
                "when (" + Text.of(zone) + ")",
                "who",
                "runs",
                "first run",
                "what",
                "why")
            .alignRight(0, 3);
    for (VersionEntry entry : listing.versions()) {
      table.add(
          entry.version(),
          Text.time(entry.createdAt(), zone),
          requireNonNullElse(entry.author(), "(SQL client)"),
          Words.number(entry.runs()),
          entry.firstRunId(),
          entry.summary(),
          entry.reason());
    }
    return table
        + (listing.deleted()
            ? "\n\nThe task has no row in t_etl_v2_main. A rollback brings it back."
            : "");
  }

  public static String of(ConfigHistory.Diff diff) {
    List<String> lines = new ArrayList<>();
    lines.add("%s: version %d -> %d".formatted(diff.mainCode(), diff.from(), diff.to()));
    diff.changes().forEach(row -> addRow(lines, row));
    if (diff.changes().isEmpty()) {
      lines.add("The rows are the same.");
    }
    return String.join("\n", lines);
  }

  public static String of(EditResult result) {
    List<String> lines = new ArrayList<>();
    result.changes().forEach(row -> addRow(lines, row));
    if (!lines.isEmpty()) {
      lines.add("");
    }
    lines.add(verdict(result));
    return String.join("\n", lines);
  }

  public static String ofExport(String file, Map<String, Long> versions) {
    return "Wrote "
        + file
        + versions.entrySet().stream()
            .map(it -> "\n" + it.getKey() + " is at config version " + it.getValue() + ".")
            .collect(joining("", ".", ""));
  }

  /**
   * Its secrets are masked already. The console's masking would also hit SQL such as {@code
   * token=5}.
   */
  public static void printFile(Console console, ConfigExport.Result export, boolean asJson) {
    record Printed(String content, Map<String, Long> versions) {}

    String content = new String(export.content(), UTF_8);
    console.printData(
        asJson
            ? ResultJson.unmasked(new Printed(content, export.versions()))
            : content.substring(0, content.length() - 1));
  }

  /** The warnings, the errors, and what was saved. */
  static String verdict(EditResult result) {
    List<String> lines = new ArrayList<>();
    result.warnings().forEach(warning -> lines.add(Text.labelled("warning", warning.toString())));
    result.errors().forEach(error -> lines.add(Text.labelled("error", error.toString())));
    Map<RowDiff.Kind, List<RowDiff>> byKind =
        result.changes().stream().collect(groupingBy(RowDiff::kind, TreeMap::new, toList()));
    String counts =
        byKind.entrySet().stream()
            .map(it -> Words.rows(it.getValue().size()) + " " + Text.of(it.getKey()))
            .collect(joining(", "));
    if (!result.errors().isEmpty()) {
      lines.add("Nothing was saved. Correct the errors above.");
    } else if (result.changes().isEmpty()) {
      lines.add("Nothing to change.");
    } else {
      lines.add((result.saved() ? "Saved: " : "Dry run, nothing was saved: ") + counts + ".");
    }
    result
        .versions()
        .forEach((code, version) -> lines.add(code + " is now at config version " + version + "."));
    return String.join("\n", lines);
  }

  private static void addRow(List<String> lines, RowDiff row) {
    String sign =
        switch (row.kind()) {
          case ADDED -> "+ ";
          case CHANGED -> "~ ";
          case REMOVED -> "- ";
        };
    lines.add(
        sign
            + Text.safeLine(
                switch (row.table()) {
                  case "sub" -> "sub-task " + row.mainCode() + "/" + row.code();
                  case "main" -> "main task " + row.code();
                  default -> "datasource " + row.code();
                }));
    for (RowDiff.Cell cell : row.cells()) {
      String label = "    " + cell.column() + ":";
      if (row.kind() == RowDiff.Kind.CHANGED && Objects.equals(cell.before(), cell.after())) {
        lines.add(label + " its secret differs");
      } else if (!cell.lines().isEmpty()) {
        boolean same = cell.lines().stream().allMatch(line -> line.kind() == DiffLine.Kind.SAME);
        lines.add(label + (same ? " only its line ends differ" : ""));
        addLines(lines, same ? List.of() : cell.lines());
      } else if (row.kind() != RowDiff.Kind.CHANGED) {
        lines.add(label + " " + shown(cell.after() == null ? cell.before() : cell.after()));
      } else {
        lines.add(label);
        lines.add("      - " + shown(cell.before()));
        lines.add("      + " + shown(cell.after()));
      }
    }
  }

  /** Unchanged lines show only near a changed one. */
  private static void addLines(List<String> lines, List<DiffLine> diff) {
    BitSet near = new BitSet();
    for (int i = 0; i < diff.size(); i++) {
      if (diff.get(i).kind() != DiffLine.Kind.SAME) {
        near.set(Math.max(0, i - CONTEXT_LINES), i + CONTEXT_LINES + 1);
      }
    }
    for (int i = 0; i < diff.size(); i++) {
      if (near.get(i)) {
        String sign =
            switch (diff.get(i).kind()) {
              case SAME -> "  ";
              case REMOVED -> "- ";
              case ADDED -> "+ ";
            };
        lines.add("      " + sign + diff.get(i).text());
      } else if (i == 0 || near.get(i - 1)) {
        lines.add("        ...");
      }
    }
  }

  private static String shown(@Nullable String cell) {
    if (cell == null) {
      return "(NULL)";
    }
    return cell.isEmpty() || !cell.equals(cell.strip()) ? "'" + Text.safeLine(cell) + "'" : cell;
  }
}
