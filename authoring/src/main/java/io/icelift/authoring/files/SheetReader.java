package io.icelift.authoring.files;

import static java.util.stream.Collectors.toMap;

import io.icelift.config.Cells;
import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import io.icelift.error.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes config rows of a spreadsheet's rows. Its header tells which table they are of. */
final class SheetReader {
  private static final int MOST_PROBLEMS = 20;
  private static final Set<String> NAMING_COLUMNS = Set.of("subcode", "maincode", "jdbcurl");

  static final String NO_HEADER = "no header row with sub_code, main_code or jdbc_url";

  /**
   * A cell of a sheet.
   *
   * @param damage what the spreadsheet has made of the text that was typed, and the remedy
   */
  record Value(String text, @Nullable String damage) {
    static final Value BLANK = new Value("", null);
  }

  private final String sheet;
  private final List<FileRow> rows = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private final Map<Integer, String> columns = new TreeMap<>();
  private @Nullable ConfigTable<?> table;
  private List<String> header = List.of();
  private Set<String> given = Set.of();
  private long characters;

  /** Takes the sheet's name for messages. */
  SheetReader(String sheet) {
    this.sheet = sheet;
  }

  static boolean isHeader(Stream<String> cells) {
    return cells
        .filter(cell -> cell.length() < 40 && !isComment(cell))
        .map(SheetReader::folded)
        .anyMatch(NAMING_COLUMNS::contains);
  }

  boolean hasHeader() {
    return table != null;
  }

  /** Rows above the header, such as a title, and blank rows are passed over. */
  void add(long number, List<Value> values) {
    List<String> texts = values.stream().map(Value::text).toList();
    if (values.stream()
            .allMatch(value -> value.damage() == null && Cells.text(value.text()) == null)
        || texts.equals(header)) {
      return;
    }
    String place = sheet + ", row " + number;
    if (table != null) {
      addRow(table, place, values);
    } else if (isHeader(texts.stream())) {
      readHeader(place, texts);
    }
    if (rows.size() > ConfigFile.MOST_ROWS || characters > 2L * ConfigFile.MOST_BYTES) {
      problems.add(
          sheet + " has more than " + ConfigFile.MOST_ROWS + " rows or 32 MiB of text. Split it.");
      throw failure();
    }
    if (problems.size() >= MOST_PROBLEMS) {
      throw failure();
    }
  }

  List<FileRow> rows() {
    if (!problems.isEmpty()) {
      throw failure();
    }
    return rows;
  }

  private void readHeader(String place, List<String> texts) {
    List<String> names = texts.stream().map(SheetReader::folded).toList();
    ConfigTable<?> found =
        names.contains("jdbcurl")
            ? ConfigTable.DATASOURCE
            : Stream.of("subcode", "sourcetable", "targettable").anyMatch(names::contains)
                ? ConfigTable.SUB
                : ConfigTable.MAIN;
    Map<String, String> known =
        found.columns().stream().collect(toMap(SheetReader::folded, Function.identity()));
    for (int i = 0; i < texts.size(); i++) {
      String text = Cells.trim(texts.get(i));
      String column = known.get(names.get(i));
      if (text.isEmpty() || isComment(text)) {
        continue;
      }
      if (column == null) {
        problems.add(
            "%s: '%s' is no column of %s. %s To have a column ignored, start its header with #."
                .formatted(place, text, found, Suggestions.forName(text, found.columns())));
      } else if (columns.containsValue(column)) {
        problems.add(place + ": there are two columns " + column + ". Remove one.");
      } else {
        columns.put(i, column);
      }
    }
    if (!columns.containsValue(found.codeColumn())) {
      problems.add(place + ": the header has no column " + found.codeColumn() + ". Add it.");
    }
    if (!problems.isEmpty()) {
      throw failure();
    }
    table = found;
    header = texts;
    given = Set.copyOf(columns.values());
  }

  private void addRow(ConfigTable<?> type, String place, List<Value> values) {
    Map<String, String> cells = new HashMap<>();
    int earlierProblems = problems.size();
    for (int i = 0; i < values.size(); i++) {
      Value value = values.get(i);
      String column = columns.get(i);
      boolean blank = Cells.text(value.text()) == null;
      if (column == null) {
        if (!blank && (i >= header.size() || !isComment(header.get(i)))) {
          problems.add(
              place
                  + ": cell "
                  + (i + 1)
                  + " has a value, but no header. Name its column, or put quotes around a value that holds the separator.");
          return;
        }
      } else if (value.damage() != null && !(column.equals("description") && !blank)) {
        problems.add(place + ": " + column + " " + value.damage());
      } else if (!value.text().isEmpty()) {
        cells.put(column, value.text());
        characters += value.text().length();
      }
    }
    FileRow row = new FileRow(type, place, cells, given);
    if (!row.code().isEmpty()) {
      rows.add(row);
    } else if (problems.size() == earlierProblems
        && cells.values().stream().anyMatch(cell -> Cells.text(cell) != null)) {
      problems.add(place + ": " + type.codeColumn() + " is blank. Fill it in, or clear the row.");
    }
  }

  private IceliftException failure() {
    return new IceliftException(Fault.USAGE, String.join("\n", problems));
  }

  private static boolean isComment(String header) {
    return Cells.trim(header).startsWith("#");
  }

  private static String folded(String header) {
    return header.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }
}
