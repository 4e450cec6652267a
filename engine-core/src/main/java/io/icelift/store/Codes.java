package io.icelift.store;

import io.icelift.config.Cells;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compares main codes, sub codes and datasource names in Java, as collations differ by server. */
public final class Codes {
  private Codes() {}

  /** Equal for codes that differ only in case and outer spaces; empty for NULL. */
  public static String fold(@Nullable String code) {
    return code == null ? "" : Cells.trim(code).toLowerCase(Locale.ROOT);
  }
}
