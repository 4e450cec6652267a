package io.icelift.lake.declared;

import io.icelift.config.TextFiles;
import io.icelift.config.YamlNodes;
import io.icelift.error.Fault;
import io.icelift.error.IceliftException;

/**
 * YAML with any number of documents.
 *
 * @param name what messages call it
 */
public record TableFile(String name, String text) {
  /** The most that one batch of files may hold. */
  public static final int MOST_BYTES = YamlNodes.Limits.USUAL.text();

  public static TableFile decode(String name, byte[] bytes) {
    try {
      return new TableFile(name, TextFiles.decode(name, bytes));
    } catch (IllegalArgumentException e) {
      throw new IceliftException(Fault.CONFIG, String.valueOf(e.getMessage()), e);
    }
  }
}
