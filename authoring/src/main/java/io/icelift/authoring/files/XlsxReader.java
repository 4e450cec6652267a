package io.icelift.authoring.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import io.icelift.authoring.Finding;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import org.dhatim.fastexcel.reader.Cell;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Row;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** Reads every visible sheet of a workbook that has the header of a config table. */
final class XlsxReader {
  private static final int MOST_UNPACKED_BYTES = 64 << 20;
  private static final int MOST_SHEETS = 100;
  private static final int EXACT_DIGITS = 15;
  private static final String RETYPE = "Format the column as Text, and type the value again.";

  // What the library would misread or not survive, and does not tell of.
  private static final Pattern BEYOND_COLUMN_ZZ = Pattern.compile("\\sr\\s*=\\s*[\"'][^\"'\\d]{3}");
  private static final Pattern MERGED_DOWN =
      Pattern.compile("<(?:\\w+:)?mergeCell ref=\"(([A-Z]+)\\d+:\\2\\d+)\"");
  private static final Pattern NOT_CALCULATED =
      Pattern.compile(
          "<c r=\"(\\w+)\"(?: s=\"\\d+\")?(?: t=\"n\")?><f>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>");

  /** Built-in formats of dates and times, those of East Asian locales among them. */
  private static final Pattern DATE_FORMAT_ID =
      Pattern.compile("1[4-9]|2[0-27-9]|3[0-6]|4[5-7]|5[0-8]");

  private XlsxReader() {}

  static List<FileRow> read(ConfigFile file, Consumer<Finding> warnings) {
    try {
      inspect(file);
      try (ReadableWorkbook workbook =
          new ReadableWorkbook(
              new ByteArrayInputStream(file.content()), new ReadingOptions(true, true))) {
        return sheets(file, workbook.getSheets().toList(), warnings);
      }
    } catch (IceliftException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new IceliftException(
          Fault.USAGE,
          file.name()
              + " is damaged, or is not an xlsx workbook (.ods, .xlsb and Strict Open XML are not). Save it as Excel Workbook (.xlsx).",
          e);
    }
  }

  /** Counts the bytes as they unpack, since the sizes that a zip file declares may be false. */
  @SuppressWarnings("deprecation") // Spark 3.5's version has no builder.
  private static void inspect(ConfigFile file) throws IOException {
    int room = MOST_UNPACKED_BYTES;
    try (ZipFile zip = new ZipFile(new SeekableInMemoryByteChannel(file.content()))) {
      for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
        byte[] part;
        try (InputStream stream = zip.getInputStream(entry)) {
          part = stream.readNBytes(room + 1);
        }
        room -= part.length;
        if (room < 0) {
          throw file.refusal(
              "unpacks to more than "
                  + (MOST_UNPACKED_BYTES >> 20)
                  + " MiB. Remove other sheets and pictures, or split it.");
        }
        String xml = new String(part, ISO_8859_1);
        if (xml.contains("sheetData")) {
          inspectSheet(file, xml);
        }
      }
    }
  }

  private static void inspectSheet(ConfigFile file, String xml) {
    if (BEYOND_COLUMN_ZZ.matcher(xml).find()) {
      throw file.refusal("has cells beyond column ZZ. Delete those columns.");
    }
    Matcher merged = MERGED_DOWN.matcher(xml);
    if (merged.find()) {
      throw file.refusal(
          "has the merged cells "
              + merged.group(1)
              + ", whose value only their first row would get. Unmerge them, and fill each row.");
    }
    Matcher formula = NOT_CALCULATED.matcher(xml);
    if (formula.find()) {
      throw file.refusal(
          "has a formula in "
              + formula.group(1)
              + " that was never calculated. Open and save it in a spreadsheet program.");
    }
  }

  private static List<FileRow> sheets(
      ConfigFile file, List<Sheet> sheets, Consumer<Finding> warnings) throws IOException {
    if (sheets.size() > MOST_SHEETS) {
      throw file.refusal("has more than " + MOST_SHEETS + " sheets. Remove some.");
    }
    List<FileRow> rows = new ArrayList<>();
    boolean anyHeader = false;
    for (Sheet sheet : sheets) {
      String name = file.name() + ", sheet " + sheet.getName();
      if (sheet.getVisibility() != SheetVisibility.VISIBLE) {
        warnings.accept(new Finding(name, null, "left out, as it is hidden."));
        continue;
      }
      SheetReader reader = new SheetReader(name);
      boolean empty = true;
      try (Stream<Row> stream = sheet.openStream()) {
        for (Iterator<Row> each = stream.iterator(); each.hasNext(); ) {
          Row row = each.next();
          empty = false;
          reader.add(row.getRowNum(), row.stream().map(XlsxReader::value).toList());
        }
      }
      rows.addAll(reader.rows());
      anyHeader |= reader.hasHeader();
      if (rows.size() > ConfigFile.MOST_ROWS) {
        throw file.refusal("has more than " + ConfigFile.MOST_ROWS + " rows. Split it.");
      }
      if (!empty && !reader.hasHeader()) {
        warnings.accept(
            new Finding(name, null, "left out, as it has " + SheetReader.NO_HEADER + "."));
      }
    }
    if (!anyHeader) {
      throw file.refusal("has " + SheetReader.NO_HEADER + " on any visible sheet. Add one.");
    }
    return rows;
  }

  /** A formula counts as the value that the spreadsheet last gave it. */
  private static SheetReader.Value value(@Nullable Cell cell) {
    if (cell == null || cell.getRawValue() == null) {
      return SheetReader.Value.BLANK;
    }
    String raw = cell.getRawValue();
    if (cell.getType() == CellType.ERROR
        || (cell.getType() == CellType.FORMULA && raw.startsWith("#"))) {
      return new SheetReader.Value(
          "",
          "is the error "
              + raw
              + ". Correct the formula; if it is meant as text, format the cell as Text and type it again.");
    }
    if (cell.getValue() instanceof BigDecimal number) {
      return number(cell, number.stripTrailingZeros());
    }
    return new SheetReader.Value(
        cell.getValue() instanceof Boolean flag ? flag.toString() : XlsxText.decode(raw), null);
  }

  private static SheetReader.Value number(Cell cell, BigDecimal number) {
    String format =
        requireNonNullElse(cell.getDataFormatString(), "")
            .replaceAll("\\[[^]]*]|\"[^\"]*\"|[\\\\_].|General", "");
    if (DATE_FORMAT_ID.matcher(String.valueOf(cell.getDataFormatId())).matches()
        || format.matches("(?is).*[ymdh].*")) {
      return new SheetReader.Value("", "has been made a date by the spreadsheet. " + RETYPE);
    }
    if (number.scale() > 0
        || number.precision() - (long) number.scale() > EXACT_DIGITS
        || format.startsWith("00")) {
      return new SheetReader.Value(
          number.toString(), "is stored as a number, which may not be what was typed. " + RETYPE);
    }
    return new SheetReader.Value(number.toPlainString(), null);
  }
}
