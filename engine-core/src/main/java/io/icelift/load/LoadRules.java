package io.icelift.load;

import static java.util.stream.Collectors.joining;

import io.icelift.EtlSubTaskConfig;
import io.icelift.Transform;
import io.icelift.column.Mask;
import io.icelift.config.ColumnOptions;
import io.icelift.config.SourceRef;
import io.icelift.config.WriteMode;
import io.icelift.error.Problem;
import io.icelift.sql.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Combinations of config columns that no load can honour. */
public final class LoadRules {
  private LoadRules() {}

  /** What is wrong with loading this row through this transform, whatever the source holds. */
  public static List<Problem> problems(EtlSubTaskConfig config, Transform transform) {
    List<Problem> problems = new ArrayList<>();
    if (config.target() == null) {
      problems.add(
          new Problem("target_table", null, "name the table to load, like iceberg.ods.orders."));
    } else if (config.target().isPattern()) {
      problems.add(
          new Problem(
              "target_table",
              config.target().toString(),
              "a load has one target. Name it, or set processor to Aging."));
    }
    if (config.source() == null && !(transform instanceof Transform.Query)) {
      problems.add(
          new Problem(
              "source_table", null, "name the table to read, or write a query in custom_sql."));
    } else if (config.source() == null && isIncremental(config)) {
      problems.add(
          new Problem(
              "source_table",
              null,
              "incr_field is a column of source_table. Name that table, or clear incr_field."));
    }
    if (transform instanceof Transform.Query query && isIncremental(config)) {
      Set<String> used = Variables.usedIn(query.sql(), config.syntax());
      if (config.writeMode() == null) {
        problems.add(
            new Problem(
                "write_mode",
                null,
                "a query with an incr_field must say what becomes of its rows. Set upsert or append."));
      }
      if (!used.contains(Variables.SOURCE) && !used.contains(Variables.WATERMARK_FROM)) {
        problems.add(
            new Problem(
                "custom_sql",
                query.sql(),
                "an incremental query must read ${source} or use ${watermark_from}. Add one, or clear incr_field."));
      }
    }
    ColumnOptions columns = config.options().columnOptions();
    if (columns.shardColumn() != null && !(config.source() instanceof SourceRef.Sharded)) {
      problems.add(
          new Problem(
              "options.shard_column",
              columns.shardColumn(),
              "the source has no shards. Write source_table like order_[00-63] or source_db like shop*, or write shard_column: null in this row's options."));
    }
    if (columns.masks().containsValue(Mask.HASH) && columns.maskKey() == null) {
      problems.add(
          new Problem(
              "options.mask_key",
              null,
              "a hash needs a secret key, or anyone could try all values. Write mask_key: \"${env:NAME}\" or \"${file:PATH}\"."));
    }
    if (config.options().syncDeletes() && usesWatermarkVariables(config, transform)) {
      problems.add(
          new Problem(
              "options.sync_deletes",
              "true",
              "SQL with watermark variables cannot list all of the source's keys. Use ${source} or a plain condition."));
    }
    if (config.options().syncDeletes() && config.writeMode() == WriteMode.APPEND) {
      problems.add(syncDeletesWithoutKey());
    }
    return problems;
  }

  static Problem syncDeletesWithoutKey() {
    return new Problem(
        "options.sync_deletes",
        "true",
        "an append has no key to match rows by. Use write_mode upsert with key_fields, or remove the option.");
  }

  /** A sub-task that shares its target may delete only within a scope of its own. */
  static List<Problem> sharingProblems(
      EtlSubTaskConfig config, List<EtlSubTaskConfig> others, boolean fullRefresh) {
    if (others.isEmpty() || config.options().replaceWhere() != null) {
      return List.of();
    }
    String deletes;
    if (config.writeMode() == null ? config.incrField() == null : config.writeMode().replaces()) {
      deletes = "a replace";
    } else if (config.options().syncDeletes()) {
      deletes = "sync_deletes";
    } else if (fullRefresh) {
      deletes = "--full-refresh";
    } else {
      return List.of();
    }
    return List.of(needsScope(config, others, deletes));
  }

  static Problem needsScope(
      EtlSubTaskConfig config, List<EtlSubTaskConfig> others, String deletes) {
    return new Problem(
        "target_table",
        String.valueOf(config.target()),
        "also loaded by "
            + others.stream().limit(3).map(EtlSubTaskConfig::subCode).collect(joining(", "))
            + ", whose rows "
            + deletes
            + " would delete. Set the option replace_where to this sub-task's rows.");
  }

  static boolean isIncremental(EtlSubTaskConfig config) {
    return config.incrField() != null
        && (config.writeMode() == null || !config.writeMode().replaces());
  }

  private static boolean usesWatermarkVariables(EtlSubTaskConfig config, Transform transform) {
    Set<String> used = TransformSql.of(config, transform).variables();
    return used.contains(Variables.WATERMARK_FROM) || used.contains(Variables.WATERMARK_TO);
  }
}
