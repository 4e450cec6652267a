package io.icelift.authoring.files;

import io.icelift.authoring.Finding;
import io.icelift.config.TextFiles;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.jspecify.annotations.Nullable;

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
    try {
      return encoding == null
          ? TextFiles.decode(name, content)
          : TextFiles.decode(name, content, encoding);
    } catch (IllegalArgumentException e) {
      throw new IceliftException(
          Fault.USAGE,
          e.getMessage()
              + " In Excel, that is CSV UTF-8. Or name its code page, such as --encoding GBK or --encoding windows-1252.",
          e);
    }
  }
}
