package io.icelift.store;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A row of {@code t_etl_v2_schema_apply}: what one apply or purge did to one table. */
public record SchemaApplyRow(
    String applyId,
    int step,
    String tableName,
    Instant appliedAt,
    String appliedBy,
    @Nullable String note,
    Outcome outcome,
    List<String> changes,
    String declaration,
    @Nullable String error) {
  public SchemaApplyRow {
    changes = List.copyOf(changes);
  }

  public enum Outcome {
    /** It has changes that nothing stands against, and they have not been made yet. */
    PENDING,
    APPLIED,
    UNCHANGED,
    REFUSED,
    FAILED,
    /** The catalog did not say whether the commit landed. */
    UNKNOWN,
    /** Not tried, because of another table in its batch. */
    SKIPPED
  }

  public SchemaApplyRow ended(Outcome how, @Nullable String why) {
    return new SchemaApplyRow(
        applyId, step, tableName, Instant.now(), appliedBy, note, how, changes, declaration, why);
  }

  public SchemaApplyRow withChanges(List<String> made) {
    return new SchemaApplyRow(
        applyId, step, tableName, appliedAt, appliedBy, note, outcome, made, declaration, error);
  }
}
