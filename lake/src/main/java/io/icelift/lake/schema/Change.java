package io.icelift.lake.schema;

import org.jspecify.annotations.Nullable;

/**
 * One difference between a table and its declaration.
 *
 * @param column the path of the column that it concerns, as the table has it until then; null if it
 *     concerns the table as a whole
 * @param description what would be done, without a full stop
 * @param reason why that is safe, or why it is refused and what to do instead
 */
public record Change(
    Kind kind, @Nullable String column, String description, boolean refused, String reason) {
  public enum Kind {
    CREATE_TABLE,
    ADD_COLUMN,
    RENAME_COLUMN,
    CHANGE_TYPE,
    MAKE_NULLABLE,
    MAKE_REQUIRED,
    SET_DOC,
    SET_DEFAULT,
    DEPRECATE_COLUMN,
    RESTORE_COLUMN,
    DROP_COLUMN,
    REORDER_COLUMNS,
    SET_KEY,
    SET_PARTITION_SPEC,
    SET_SORT_ORDER,
    SET_PROPERTY,
    REMOVE_PROPERTY,
    BACKFILL,
    /** The changes as a whole, where Iceberg refuses them. */
    ALTER_TABLE
  }

  static Change safe(Kind kind, @Nullable String column, String description, String reason) {
    return new Change(kind, column, description, false, reason);
  }

  static Change refused(Kind kind, @Nullable String column, String description, String reason) {
    return new Change(kind, column, description, true, reason);
  }

  Change refusedFor(String why) {
    return refused(kind, column, description, why);
  }

  @Override
  public String toString() {
    return description + (refused ? ": refused. " : ". ") + reason;
  }
}
