package io.icelift.jdbc.dialect;

import org.jspecify.annotations.Nullable;

/**
 * A column as the catalog has it.
 *
 * @param sql its quoted name
 * @param typeName in the database's words
 * @param indexed whether an index is known to start with it
 * @param mapping null if its type has none
 * @param asText how to read the server's text instead
 * @param keyLiteral null if the table cannot be cut into ranges of this column
 */
public record ColumnInfo(
    String name,
    String sql,
    String typeName,
    boolean notNull,
    boolean indexed,
    @Nullable String comment,
    @Nullable ColumnMapping mapping,
    ColumnMapping asText,
    @Nullable KeyLiteral keyLiteral) {}
