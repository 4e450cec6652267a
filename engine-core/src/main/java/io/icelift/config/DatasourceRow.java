package io.icelift.config;

import org.jspecify.annotations.Nullable;

/** A row of {@code t_etl_v2_datasource} as stored. */
public record DatasourceRow(
    String sourceDb,
    @Nullable String jdbcUrl,
    @Nullable String username,
    @Nullable String password,
    @Nullable String maxConnections,
    @Nullable String options) {
  @Override
  public String toString() {
    return "datasource " + sourceDb;
  }
}
