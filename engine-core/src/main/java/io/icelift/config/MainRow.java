package io.icelift.config;

import org.jspecify.annotations.Nullable;

/** A row of {@code t_etl_v2_main} as stored. Adopted tables may hold any text in any column. */
public record MainRow(
    String mainCode,
    @Nullable String engineType,
    @Nullable String sourceDb,
    @Nullable String scheduleCron,
    @Nullable String taskStatus,
    @Nullable String concurrency,
    @Nullable String description,
    @Nullable String options) {

  public MainRow switchedOn() {
    return new MainRow(
        mainCode, engineType, sourceDb, scheduleCron, null, concurrency, description, options);
  }
}
