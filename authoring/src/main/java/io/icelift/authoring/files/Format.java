package io.icelift.authoring.files;

import java.util.Locale;
import java.util.Optional;

/** The kinds of file that hold config rows. */
public enum Format {
  YAML,
  CSV,
  XLSX;

  /** By the extension of a file's name. */
  public static Optional<Format> ofName(String name) {
    return Optional.ofNullable(
        switch (name.substring(name.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
          case "yaml", "yml", "json" -> YAML;
          case "csv", "tsv", "txt" -> CSV;
          case "xlsx", "xlsm" -> XLSX;
          default -> null;
        });
  }
}
