package io.icelift.config;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * Turns the files that people write into text. A refusal is an {@link IllegalArgumentException}
 * whose message starts with the file's name.
 */
public final class TextFiles {
  private TextFiles() {}

  /** As {@link #decode(String, byte[])}, and reads no further than the limit. */
  public static String read(Path file, int mostBytes) {
    try (InputStream stream = Files.newInputStream(file)) {
      byte[] content = stream.readNBytes(mostBytes + 1);
      if (content.length > mostBytes) {
        throw new IllegalArgumentException(
            "%s is larger than the limit of %d KiB. Check that it is the right file."
                .formatted(file, mostBytes >> 10));
      }
      return decode(file.toString(), content);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          file + " cannot be read. Check its path and permissions.", e);
    }
  }

  /** Takes UTF-8, and UTF-16 that starts with a byte-order mark. */
  public static String decode(String name, byte[] content) {
    return text(name, "UTF-8", new UnicodeReader(new ByteArrayInputStream(content)));
  }

  public static String decode(String name, byte[] content, Charset encoding) {
    return text(
        name,
        encoding.name(),
        new InputStreamReader(new ByteArrayInputStream(content), encoding.newDecoder()));
  }

  private static String text(String name, String encoding, Reader reader) {
    StringWriter text = new StringWriter();
    try (reader) {
      reader.transferTo(text);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "%s is not %s text. Save it as UTF-8.".formatted(name, encoding), e);
    }
    String decoded = text.toString().replaceFirst("^\uFEFF+", "");
    if (decoded.lines().limit(1).anyMatch(line -> line.contains("\0"))) {
      throw new IllegalArgumentException(
          name + " is binary, or UTF-16 without a byte-order mark. Save it as UTF-8.");
    }
    return decoded;
  }
}
