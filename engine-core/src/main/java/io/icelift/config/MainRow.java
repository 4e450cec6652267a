package io.icelift.config;

import java.util.Locale;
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

  /** Also for a row that is switched off or has bad cells. */
  public boolean namesTrino() {
    return engineType != null && Cells.trim(engineType).toLowerCase(Locale.ROOT).equals("trino");
  }

  public MainRow switchedOn() {
    return new MainRow(
        mainCode, engineType, sourceDb, scheduleCron, null, concurrency, description, options);
  }
}
