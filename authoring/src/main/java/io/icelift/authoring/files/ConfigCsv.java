package io.icelift.authoring.files;

import io.icelift.config.ConfigTable;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVPrinter;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** The rows of one config table as CSV. */
final class ConfigCsv {
  private static final int LINES_ABOVE_HEADER = 100;
  private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\"?sep=(.)\"?[,;\\t]*\\R");
  private static final String MONTH =
      "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}";

  /** What a spreadsheet would run, or turn into a number, date or flag. */
  private static final Pattern NOT_LEFT_AS_TEXT =
      Pattern.compile(
          "(?is)(?!(?:0|-?[1-9]\\d{0,8})\\z)"
              + "(?:[\\t\\r].*|[\\s\\p{Z}]*+[-+=@\uFF0D\uFF0B\uFF1D\uFF20].*|\\.?\\d[-+\\d .,:/%e]*+|true|false|null|\\\\N"
              + "|(?:\\d+[- ]?)?"
              + MONTH
              + "[- ]?\\d*)");

  private static final Pattern MADE_A_DATE_OR_NUMBER =
      Pattern.compile(
          "\\d{1,2}-[A-Z][a-z]{2}(?:-\\d+)?|[A-Z][a-z]{2}-\\d{2}|\\d{1,4}([/.])\\d{1,2}\\1\\d{1,4}|\\d{1,2}月\\d{1,2}日|\\d(?:[.,]\\d+)?E\\+\\d+");
  private static final Pattern ERROR =
      Pattern.compile("#(?:NAME\\?|REF!|VALUE!|DIV/0!|N/A|NUM!|NULL!|SPILL!|###+)");
  private static final Pattern TEXT_FORMULA = Pattern.compile("=\"([^\"]*)\"");

  private ConfigCsv() {}

  /** With a byte-order mark, without which Excel assumes a legacy code page. */
  static String write(ConfigTable<?> table, List<Map<String, String>> rows, char separator) {
    StringBuilder text = new StringBuilder("\uFEFF");
    try (CSVPrinter csv =
        new CSVPrinter(
            text, format(separator).builder().setQuoteMode(QuoteMode.ALL_NON_NULL).build())) {
      csv.printRecord(table.columns());
      for (Map<String, String> cells : rows) {
        csv.printRecord(table.columns().stream().map(cells::get).map(ConfigCsv::guarded));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  static List<FileRow> read(String file, String text) {
    SheetReader sheet = new SheetReader(file);
    Matcher declared = SEPARATOR_LINE.matcher(text);
    char separator = declared.lookingAt() ? declared.group(1).charAt(0) : separatorOfHeader(text);
    long row = 0;
    try (CSVParser csv = CSVParser.parse(text, format(separator))) {
      for (CSVRecord cells : csv) {
        row = cells.getRecordNumber();
        sheet.add(row, cells.stream().map(ConfigCsv::value).toList());
      }
    } catch (IOException | UncheckedIOException | IllegalArgumentException e) {
      throw new IceliftException(
          Fault.USAGE,
          file
              + ", row "
              + (row + 1)
              + ": a quote is not closed, or text follows a closing one. Put quotes around the whole value, and double those within it.");
    }
    if (!sheet.hasHeader()) {
      throw new IceliftException(
          Fault.USAGE,
          file
              + " has "
              + SheetReader.NO_HEADER
              + ". Add one, with commas, semicolons or tabs between the names.");
    }
    return sheet.rows();
  }

  private static CSVFormat format(char separator) {
    // Or the quotes of a value that follows a space would be part of it, and a name in SQL.
    return CSVFormat.EXCEL
        .builder()
        .setDelimiter(separator)
        .setIgnoreSurroundingSpaces(true)
        .build();
  }

  private static char separatorOfHeader(String text) {
    for (String line : text.lines().limit(LINES_ABOVE_HEADER).toList()) {
      for (String separator : List.of(",", ";", "\t", "|")) {
        if (line.contains(separator)
            && SheetReader.isHeader(Stream.of(line.split(Pattern.quote(separator))))) {
          return separator.charAt(0);
        }
      }
    }
    return ',';
  }

  private static @Nullable String guarded(@Nullable String cell) {
    return cell != null && needsGuard(cell) ? "'" + cell : cell;
  }

  /**
   * Also behind apostrophes of the text's own, so that reading takes off only the one that was
   * added.
   */
  private static boolean needsGuard(String cell) {
    String bare = cell.startsWith("'") ? cell.replaceFirst("^'+", "") : cell;
    return NOT_LEFT_AS_TEXT.matcher(bare).matches() || isDamaged(bare);
  }

  private static boolean isDamaged(String cell) {
    return ERROR.matcher(cell).matches() || MADE_A_DATE_OR_NUMBER.matcher(cell).matches();
  }

  private static SheetReader.Value value(String cell) {
    if (cell.startsWith("'") && needsGuard(cell)) {
      return new SheetReader.Value(cell.substring(1), null);
    }
    // As SQL clients export it.
    if (cell.equals("NULL") || cell.equals("\\N")) {
      return SheetReader.Value.BLANK;
    }
    Matcher formula = TEXT_FORMULA.matcher(cell);
    if (formula.matches()) {
      return new SheetReader.Value(formula.group(1), null);
    }
    return new SheetReader.Value(
        cell,
        isDamaged(cell)
            ? "looks like a date, number or error that a spreadsheet made of it. Format the column as Text and type it again, or put a ' before it if it is right."
            : null);
  }
}
