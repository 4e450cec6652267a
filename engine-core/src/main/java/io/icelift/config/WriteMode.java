package io.icelift.config;

import java.util.Locale;

/** What a load does with the rows that its target already holds. */
public enum WriteMode {
  REPLACE,
  UPSERT,
  APPEND;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
