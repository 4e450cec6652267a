package io.icelift.authoring.files;

import io.icelift.authoring.Finding;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** A file to import. */
public record ConfigFile(String name, byte[] content) {
  /** Of all the files of one import. */
  public static final int MOST_BYTES = 16 << 20;

  static final int MOST_ROWS = 100_000;

  /**
   * Reads its rows.
   *
   * @param format null to go by its name
   * @param encoding null for UTF-8, or UTF-16 with a byte-order mark
   * @param warnings is told of what is left out
   */
  List<FileRow> rows(
      @Nullable Format format, @Nullable Charset encoding, Consumer<Finding> warnings) {
    byte[] start = Arrays.copyOf(content, 8);
    if (ReadableWorkbook.isOLE2Header(start)) {
      throw refusal(
          "is an Excel 97-2003 workbook (.xls), or one with a password. Save it as .xlsx, without a password.");
    }
    if (ReadableWorkbook.isOOXMLZipHeader(start)) {
      return XlsxReader.read(this, warnings);
    }
    return switch (Optional.ofNullable(format)
        .or(() -> Format.ofName(name))
        .orElseThrow(
            () ->
                refusal(
                    "is no workbook, and its name does not end in .yaml or .csv. Save it as .xlsx, rename it, or give --format."))) {
      case YAML -> ConfigYaml.read(name, text(encoding));
      case CSV -> ConfigCsv.read(name, text(encoding));
      case XLSX ->
          throw refusal("is not an xlsx workbook. Save it as one, or give --format if it is text.");
    };
  }

  IceliftException refusal(String message) {
    return new IceliftException(Fault.USAGE, name + " " + message);
  }

  private String text(@Nullable Charset encoding) {
    StringWriter text = new StringWriter();
    InputStream bytes = new ByteArrayInputStream(content);
    try (Reader reader =
        encoding == null
            ? new UnicodeReader(bytes)
            : new InputStreamReader(bytes, encoding.newDecoder())) {
      reader.transferTo(text);
    } catch (IOException e) {
      throw refusal(
          "is not "
              + (encoding == null ? "UTF-8" : encoding.name())
              + " text. Save it as UTF-8 (in Excel: CSV UTF-8), or name its code page, such as --encoding GBK or --encoding windows-1252.");
    }
    String decoded = text.toString().replaceFirst("^\uFEFF+", "");
    if (decoded.lines().limit(1).anyMatch(line -> line.indexOf('\0') >= 0)) {
      throw refusal(
          "is binary, or UTF-16 without a byte-order mark. Save it as UTF-8, or give --encoding UTF-16LE.");
    }
    return decoded;
  }
}
