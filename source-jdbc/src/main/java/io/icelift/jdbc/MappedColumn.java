package io.icelift.jdbc;

import io.icelift.jdbc.dialect.ColumnInfo;
import io.icelift.jdbc.dialect.ColumnMapping;
import java.util.Optional;

/**
 * A column as one sub-task reads it.
 *
 * @param nullsInvalid whether its invalid values become NULL
 * @param retyped whether {@code column_types} names it, so that Spark may see other values
 */
record MappedColumn(ColumnInfo info, ColumnMapping mapping, boolean nullsInvalid, boolean retyped) {
  String name() {
    return info.name();
  }

  boolean required() {
    return info.notNull() && !nullsInvalid;
  }

  /** A test for the values that its type cannot hold, if the server can make one. */
  Optional<String> invalidTest() {
    return Optional.ofNullable(mapping.invalid()).map(ColumnMapping.Invalid::all);
  }
}
