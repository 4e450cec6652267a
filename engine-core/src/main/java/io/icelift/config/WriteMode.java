package io.icelift.config;

import java.util.Locale;

/** What a load does with the rows that its target already holds. */
public enum WriteMode {
  REPLACE,
  UPSERT,
  APPEND,
  /** A replace of the business date's partition. */
  SNAPSHOT;

  /** Whether the rows in scope go, whatever comes in. */
  public boolean replaces() {
    return this == REPLACE || this == SNAPSHOT;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
