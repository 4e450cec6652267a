package io.icelift.lake.declared;

import io.icelift.error.Fault;
import io.icelift.error.IceliftException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringWriter;
import org.yaml.snakeyaml.reader.UnicodeReader;

/**
 * YAML with any number of documents.
 *
 * @param name what messages call it
 */
public record TableFile(String name, String text) {
  /** The most that one batch of files may hold. */
  public static final int MOST_BYTES = 4 << 20;

  /** Takes UTF-8, and UTF-16 that starts with a byte-order mark. */
  public static TableFile decode(String name, byte[] bytes) {
    StringWriter text = new StringWriter();
    try (UnicodeReader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      reader.transferTo(text);
    } catch (IOException e) {
      throw new IceliftException(Fault.CONFIG, name + " is not UTF-8 text. Save it as UTF-8.", e);
    }
    return new TableFile(name, text.toString());
  }
}
