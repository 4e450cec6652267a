package io.icelift;

import io.icelift.config.CustomSql;
import io.icelift.config.PartitionTerm;
import io.icelift.config.SourceRef;
import io.icelift.config.TableName;
import io.icelift.config.TaskKey;
import io.icelift.config.TaskOptions;
import io.icelift.config.WriteMode;
import io.icelift.sql.SqlSyntax;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A parsed row of {@code t_etl_v2_sub}, with its main task's defaults applied.
 *
 * @param keyFields empty for the source table's primary key
 * @param writeMode null for the default, which depends on the source's key
 * @param syntax the engine's
 */
public record EtlSubTaskConfig(
    String mainCode,
    String subCode,
    @Nullable SourceRef source,
    @Nullable TableName target,
    @Nullable String incrField,
    @Nullable CustomSql customSql,
    @Nullable String processor,
    int sortOrder,
    List<String> dependsOn,
    boolean failFast,
    List<String> keyFields,
    @Nullable WriteMode writeMode,
    List<PartitionTerm> partitionBy,
    TaskOptions options,
    SqlSyntax syntax) {
  public EtlSubTaskConfig {
    dependsOn = List.copyOf(dependsOn);
    keyFields = List.copyOf(keyFields);
    partitionBy = List.copyOf(partitionBy);
  }

  public TaskKey key() {
    return new TaskKey(mainCode, subCode);
  }

  public EtlSubTaskConfig with(List<PartitionTerm> otherPartitioning, TaskOptions otherOptions) {
    return new EtlSubTaskConfig(
        mainCode,
        subCode,
        source,
        target,
        incrField,
        customSql,
        processor,
        sortOrder,
        dependsOn,
        failFast,
        keyFields,
        writeMode,
        otherPartitioning,
        otherOptions,
        syntax);
  }
}
