package io.icelift.config;

import org.jspecify.annotations.Nullable;

/** A row of {@code t_etl_v2_sub} as stored. */
public record SubRow(
    @Nullable String subCode,
    String mainCode,
    @Nullable String sourceTable,
    @Nullable String targetTable,
    @Nullable String incrField,
    @Nullable String customSql,
    @Nullable String processor,
    @Nullable String taskStatus,
    @Nullable String sortOrder,
    @Nullable String dependsOn,
    @Nullable String failFast,
    @Nullable String sourceDb,
    @Nullable String keyFields,
    @Nullable String writeMode,
    @Nullable String partitionBy,
    @Nullable String options) {}
